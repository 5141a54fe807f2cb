import * as v from 'valibot'
import { durationMs } from '../duration'
import * as field from '../fields'
import { duration, msg, type Text } from '../messages/text'
import type { TriggerTraits } from './traits'

const schema = v.strictObject({
  kind: v.literal('manual'),
  /** For a reminder: it has no time yet, and stays on Today until it is done or given one. */
  untilDone: v.optional(v.boolean()),
  /** For a paused timer: how long it will run once it is resumed. */
  timeLeft: v.optional(field.positiveDuration),
})

type Manual = v.InferOutput<typeof schema>

export const manual = {
  schema,
  traits: ({ untilDone }: Manual): TriggerTraits =>
    untilDone ? { startedBy: 'user', isOneOff: true, isUndated: true } : { startedBy: 'user' },
  describe({ untilDone, timeLeft }: Manual): Text {
    if (timeLeft) return msg('Paused with {length} left', { length: duration(durationMs(timeLeft)) })
    return untilDone ? msg('No time yet') : msg('On demand')
  },
}
