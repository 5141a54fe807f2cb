import * as v from 'valibot'
import * as field from '../fields'
import { LIMITS } from '../limits'
import { msg } from '../messages/text'
import { because } from '../validate'
import type { ActionKind } from './kind'

const MAX_WARNINGS = 20

const link = v.pipe(
  field.text(LIMITS.pathLength),
  v.regex(/^https?:\/\/\S+$/, because(msg('A link must start with http:// or https://.'))),
)

export const reminderSchema = v.strictObject({
  kind: v.literal('reminder'),
  message: v.optional(field.text(LIMITS.messageLength)),
  sound: v.optional(v.boolean()),
  /** Alerts again at this interval until it is answered. */
  nagEvery: v.optional(field.positiveDuration),
  link: v.optional(link),
  /** Earlier notices, each this long before a slot. Whole days keep the time of day. */
  warnBefore: v.optional(field.list(field.positiveDuration, MAX_WARNINGS)),
  /** Their hours are counted on the clock too, so "the night before" keeps its time of day when the clocks change. */
  warnByClock: v.optional(v.boolean()),
  /** It rings during quiet hours too. */
  urgent: v.optional(v.boolean()),
  /** No channel gets it, so it never leaves this computer. */
  keepOffPhone: v.optional(v.boolean()),
  /** It is a timer of this length, which can be paused and restarted. Its schedule says when it ends. */
  timer: v.optional(field.positiveDuration),
})

export type Reminder = v.InferOutput<typeof reminderSchema>

/** The action as a reminder, if it is one. */
export function asReminder(action: { kind: string } | undefined): Reminder | undefined {
  return action?.kind === 'reminder' ? (action as Reminder) : undefined
}

export const reminder: ActionKind<Reminder> = {
  label: msg('Reminder'),
  takesWorker: false,
  needsApproval: false,
  allowsOverlap: true,

  summary: ({ message }) => message,
  facts: ({ message, link }) => [
    { label: msg('Message'), values: message, isProse: true },
    { label: msg('Link'), values: link },
  ],
  ringing: (action) => action,
  paths: () => [],
  variables: () => ({}),
  shards: () => [],
}
