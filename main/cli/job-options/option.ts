// An option of `add` and `edit`: the field of the job that it sets, and how its text is read.
import { t } from '../../../shared/messages/say'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { OptionType } from '../../../shared/options/option'
import type { PlacedOption } from '../../../shared/options/options'
import type { Schedule } from '../../../shared/schedule'
import { absolutePath, numberOf } from '../command'

/** Reads words in the job's own zone, as a typed line is read. */
export interface WordReader {
  schedule(text: string): Promise<Schedule>
  instant(text: string): Promise<number>
}

export interface JobOption {
  /** As commander writes them. With no `<value>`, the field becomes `value`, or else true. */
  flags: string
  help: Text
  /** The dotted path in the job. */
  path: string
  /** Giving the option makes the schedule, or the action, one of this kind. */
  kind?: string
  value?: unknown
  /** It may return a promise. */
  read?: (text: string, words: WordReader) => unknown
  /** The option may be repeated. The values replace a list, or are merged into a record. */
  many?: 'list' | 'record'
  /** The field's value as the texts that would set it. */
  show(value: unknown): string[]
}

export type OptionRules = Partial<Omit<JobOption, 'flags' | 'path' | 'help'>>

export function option(flags: string, path: string, help: Text, rules: OptionRules = {}): JobOption {
  const show = (value: unknown): string[] =>
    flags.includes('<') ? [value].flat().map(String) : value === (rules.value ?? true) ? [''] : []
  return { flags, path, help, show, ...rules }
}

export function flagOf({ flags }: JobOption): string {
  return flags.split(' ')[0] ?? flags
}

export const commaSeparated = (text: string): string[] => text.split(',').map((item) => item.trim())

export const asNumber: OptionRules = { read: numberOf }
export const asList: OptionRules = { many: 'list' }
export const asCommaList: OptionRules = { many: 'list', read: commaSeparated }
export const asPaths: OptionRules = { many: 'list', read: absolutePath }

/** A bare name takes this shell's value, which keeps a secret out of the process list and the shell's history. */
export function variable(text: string): [string, string] {
  const [name = '', ...parts] = text.split('=')
  const value = parts.length > 0 ? parts.join('=') : process.env[name]
  if (typeof value !== 'string')
    throw new InvalidInput(msg('{name} is not set here. Write {name}=VALUE, or export it first.', { name }))
  return [name, value]
}

const RULES: Record<OptionType, OptionRules> = {
  switch: {},
  choice: {},
  number: asNumber,
  numbers: { many: 'list', read: (text) => commaSeparated(text).map(numberOf) },
  duration: {},
  durations: asCommaList,
  word: {},
  words: asList,
  names: asList,
  secret: { show: () => [t('(secret)')] },
  text: {},
  command: {},
  input: {},
  values: asList,
  variables: {
    many: 'record',
    read: variable,
    show: (env: object) => Object.entries(env).map(([name, value]) => `${name}=${value ?? t('(secret)')}`),
  },
  // A bare name is a program that PATH finds.
  file: { read: (file) => (/[\\/]/.test(file) ? absolutePath(file) : file) },
  folder: { read: absolutePath },
  folders: asPaths,
}

/** The flags of these rows of the table of options. `ownRules`, by path, are for what a row's type does not settle. */
export function flagsFor(rows: PlacedOption[], ownRules: Record<string, OptionRules> = {}): JobOption[] {
  return rows.flatMap(({ flag, path, type }) => {
    if (!flag) return []
    const [flags, help] = flag
    return option(flags, path, help, { ...RULES[type], ...ownRules[path] })
  })
}
