// What a typed line was read as. Offsets count UTF-16 units of the text.
import * as v from 'valibot'
import * as field from './fields'
import type { JobInput } from './job'
import { LIMITS } from './limits'
import type { Text } from './messages/text'
import type { SchedulePreview } from './schedule'

const offset = field.wholeNumber(0, LIMITS.phraseLength)

/** The user's decision that some words are title or time. `meaning` says which, where they can mean several times. */
const wordChoiceSchema = v.strictObject({
  start: offset,
  end: offset,
  role: v.picklist(['title', 'time']),
  meaning: v.optional(field.wholeNumber(0, LIMITS.listItems)),
})
export type WordChoice = v.InferOutput<typeof wordChoiceSchema>

/** A line, with what the user has decided about it. The decisions hold only for the text they were made on. */
export const typedLineSchema = v.strictObject({
  text: field.text(LIMITS.phraseLength),
  /** Which of the two readings of `run NAME` to take. By default, the run. */
  reading: v.optional(v.picklist(['reminder', 'run'])),
  choices: v.optional(field.list(wordChoiceSchema)),
  answers: v.optional(field.list(field.text(LIMITS.nameLength))),
})
export type TypedLine = v.InferOutput<typeof typedLineSchema>

export interface Mark {
  start: number
  end: number
  /** `title` looks like time and is plainly part of the title. `doubt` could be either. */
  role: 'time' | 'title' | 'doubt' | 'command'
  /** The choices that move these words between title and time. Absent where the line would then make no sense. */
  moved?: WordChoice[]
}

/** One answer to a question. */
export interface OfferedReading {
  /** "In the evening", or the title that the answer leads to. */
  label: Text
  /** Its schedule in words, and the instant of one that is due once. */
  description?: Text
  at?: number
  /** What to send in place of the line that raised the question. */
  line: TypedLine
}

export interface Question {
  message: Text
  /** The likeliest comes first. */
  readings: OfferedReading[]
  /** Present where no reading may be taken without asking. It says how to write the line instead. */
  refusal?: Text
}

export interface PhrasePreview extends SchedulePreview {
  job: JobInput
  /** In order, and never overlapping. */
  marks: Mark[]
  /** How gaps were filled: "Read “3” as 15:00". */
  notes: Text[]
  /** To be asked in this order. The rest of the preview takes the likelier readings, and doubtful words as title. */
  questions: Question[]
  /** `run` adds one extra run of `target` and creates no job. */
  reading: 'reminder' | 'command' | 'run'
  target?: { id: string; name: string }
  /** The other reading of `run NAME`. */
  alternative?: { reading: 'reminder' | 'run'; label: Text }
}

/** For a caller with nobody to ask: why the line cannot be saved, if it cannot. */
export function refusalAmong(questions: Question[]): Text | undefined {
  return questions.find(({ refusal }) => refusal)?.refusal
}
