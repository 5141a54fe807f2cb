import * as v from 'valibot'
import { optional, strictObject as object } from 'valibot'
import * as field from '../fields'
import type { Text } from '../messages/text'
import { typedLineSchema, type PhrasePreview, type Question } from '../phrase'
import { scheduleSchema, type ExclusionSet, type Schedule, type SchedulePreview } from '../schedule'
import type * as view from '../views'
import { call, job, preview } from './call'

/** A reminder's "at 2:30" is in the afternoon, and a script's at night. */
const words = {
  ...v.pick(typedLineSchema, ['text', 'answers']).entries,
  forReminder: optional(v.boolean()),
  ...preview,
}
const phrase = { ...typedLineSchema.entries, ...preview }

export const SCHEDULE_CALLS = {
  'schedule.preview': call(
    'read',
    object({ schedule: scheduleSchema, job: optional(job), ...preview }),
  )<SchedulePreview>(),
  /** Words that are a schedule and nothing else. A fortnightly one stays in the weeks of the one that it has `replaced`. */
  'schedule.read': call('read', object({ ...words, replaced: optional(scheduleSchema) }))<
    SchedulePreview & { schedule: Schedule; lateLimit?: string; notes: Text[]; questions: Question[] }
  >(),
  /**
   * One time that is still to come: "20m", "in 2 hours", "3pm", "fri 9", "2027-02-01T10:00". For a reminder by default.
   * Words that name only a day get the time of day of `keepTimeOf`.
   */
  'time.read': call('read', object({ ...words, keepTimeOf: optional(field.instant) }))<{
    at: number
    notes: Text[]
    questions: Question[]
  }>(),
  /**
   * China's holidays and make-up days as a date set, ready for `exclusions.put`. Where the user has such a set, which is
   * `opened`, they are added to its dates. `note` says when the data ends.
   */
  'schedule.chinaDays': call('read', object({}))<{ set: ExclusionSet; opened?: ExclusionSet; note: Text }>(),
  'phrase.preview': call('read', object(phrase))<PhrasePreview>(),
  /** Refuses a line that has a question. With `takeLikelier`, it lists those that have a likelier answer instead. */
  'phrase.add': call('edit', object({ ...phrase, takeLikelier: optional(v.boolean()) }))<
    view.Change & { job: view.JobView; next: number[]; questions: Text[] }
  >(),
}
