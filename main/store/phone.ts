// What channels.json remembers of a phone's server. Times named `at` are by the server's clock.
import * as v from 'valibot'
import { textSchema } from './catalog/stored-job'

const abilitiesSchema = v.object({
  canCancel: v.boolean(),
  /** A button carries no token, so it works only where anyone who knows the topic may write. */
  canAnswer: v.boolean(),
  canSnooze: v.boolean(),
  /** How far ahead it takes a message. */
  reachMs: v.number(),
  probedAt: v.number(),
})

/** A message that waits on the server until `at`. `forMs` is the time of the ring that it stands for. */
const waitingSchema = v.object({
  at: v.number(),
  forMs: v.number(),
  digest: v.string(),
  messageId: v.string(),
  /** A snooze that the desktop could not follow, since the reminder has not rung there yet. */
  isPhoneOnly: v.optional(v.boolean()),
})

const handedSchema = v.object({
  /** What its Done button says. It is dropped once that has been heard, so that no answer counts twice. */
  stamp: v.optional(v.string()),
  waiting: v.optional(waitingSchema),
  /** Written before a message is sent. After a crash, the server's list tells whether it arrived. */
  sending: v.optional(v.object({ at: v.number(), forMs: v.number() })),
  rang: v.optional(v.object({ at: v.number(), forMs: v.number() })),
  /** Its notification may be on the phone's screen. */
  isShown: v.optional(v.boolean()),
  /** When the reminder was found to be answered or gone. */
  closedAt: v.optional(v.number()),
})

export const phoneSchema = v.object({
  abilities: v.optional(abilitiesSchema),
  /** By the key of each ring. */
  handed: v.record(v.string(), handedSchema),
  /** When each message of the last day was sent. A cancellation counts as one. */
  sentAt: v.array(v.number()),
  /** The server's clock less this computer's. */
  skewMs: v.number(),
  problem: v.optional(textSchema),
  /** The user has removed the channel. It stays until all that is on the server is cancelled. */
  isLeaving: v.optional(v.boolean()),
})

export type Abilities = v.InferOutput<typeof abilitiesSchema>
export type Handed = v.InferOutput<typeof handedSchema>
export type PhoneState = v.InferOutput<typeof phoneSchema>
