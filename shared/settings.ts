import * as v from 'valibot'
import * as field from './fields'
import { LIMITS } from './limits'
import { LANGUAGE_SETTINGS } from './messages/languages'
import { msg } from './messages/text'
import { because } from './validate'

const morning = v.pipe(
  v.string(),
  v.regex(/^(?:0?\d|1[01]):[0-5]\d$/, because(msg('Give a time before noon, such as 08:30.'))),
)
const evening = v.pipe(
  v.string(),
  v.regex(/^(?:1[2-9]|2[0-3]):[0-5]\d$/, because(msg('Give a time after noon, such as 19:30.'))),
)

export const settingsSchema = v.strictObject({
  /** How many scripts and backups run at once. */
  poolSize: field.wholeNumber(1, LIMITS.poolSize),
  /** An Electron accelerator that opens quick entry; empty for none. */
  shortcut: field.text(100),
  /** `null` until the user has been asked. */
  startAtLogin: v.nullable(v.boolean()),
  theme: v.picklist(['system', 'light', 'dark']),
  language: v.picklist(LANGUAGE_SETTINGS),
  /** What a new reminder starts with. Those that exist keep their own. */
  sound: v.boolean(),
  nagEvery: v.nullable(field.positiveDuration),
  /** The times of day that these words stand for, in a typed line and in a snooze. */
  morning,
  evening,
  /** Each day, reminders that are not urgent wait between these times. With `off`, the times are only remembered. */
  quietHours: v.nullable(
    v.strictObject({ from: field.timeOfDay, to: field.timeOfDay, off: v.optional(v.literal(true)) }),
  ),
  /** They also wait until this instant. */
  quietUntil: v.nullable(field.instant),
  keepHistoryFor: field.positiveDuration,
  maxHistoryMb: field.wholeNumber(1, 100_000),
  maxLogsMb: field.wholeNumber(1, 1_000_000),
})

export type Settings = v.InferOutput<typeof settingsSchema>

export const DEFAULT_SETTINGS: Settings = {
  poolSize: 4,
  shortcut: 'CommandOrControl+Shift+Space',
  startAtLogin: null,
  theme: 'system',
  language: 'system',
  sound: false,
  nagEvery: null,
  morning: '09:00',
  evening: '18:00',
  quietHours: null,
  quietUntil: null,
  keepHistoryFor: '365d',
  maxHistoryMb: 500,
  maxLogsMb: 500,
}
