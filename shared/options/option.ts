// One option of a job, as the command line, the editor, exports and the preview of an import all see it.
import type { JobInput } from '../job'
import type { Text } from '../messages/text'

/**
 * What the value is. That decides its control, how a flag's text is read, and whether an export looks for paths and
 * passwords in it. `values`, `input` and `variables` go to a program as they are. A `word`, `names` or a `text` go to none.
 */
export type OptionType =
  | 'switch'
  | 'choice'
  | 'number'
  | 'numbers'
  | 'duration'
  | 'durations'
  | 'word'
  | 'words'
  | 'names'
  | 'secret'
  | 'text'
  | 'command'
  | 'input'
  | 'values'
  | 'variables'
  | 'file'
  | 'folder'
  | 'folders'

export interface Option {
  type: OptionType
  label: Text
  /** As commander writes it, with its help. `false` where no single flag of `add` and `edit` stands for the option. */
  flag: [flags: string, help: Text] | false
  /** For a `choice`: the label of each value. */
  choices?: Record<string, Text>
  isChoiceOffered?(value: string, job: JobInput): boolean
  /** What applies while the job does not say. */
  fallback?: string | number
  placeholder?: Text
  hint?: Text
  /** The editor's error when the option is refused for being empty. */
  missing?: Text
  /** The editor shows an option that is not set only where this holds. */
  isOffered?(job: JobInput): boolean
}

/** The dotted path of each field. Those named in `Groups` stand for the fields inside them. */
export type Paths<Fields, Groups = never> = {
  [Key in keyof Fields & string]-?: Key extends Groups ? `${Key}.${keyof NonNullable<Fields[Key]> & string}` : Key
}[keyof Fields & string]
