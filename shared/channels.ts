// Alert channels: where alerts go besides the desktop. channel-formats.ts says what each is sent.
import * as v from 'valibot'
import * as field from './fields'
import { LIMITS } from './limits'
import { msg, type Text } from './messages/text'
import { because } from './validate'

export const CHANNEL_FORMAT_NAMES = [
  'json',
  'ntfy',
  'slack',
  'discord',
  'telegram',
  'wecom',
  'dingtalk',
  'feishu',
  'bark',
  'command',
] as const
export type ChannelFormatName = (typeof CHANNEL_FORMAT_NAMES)[number]

export const channelSchema = v.strictObject({
  name: field.name,
  format: v.picklist(CHANNEL_FORMAT_NAMES),
  /** The address, or the command. It is a secret, as the token is. */
  target: field.requiredText(msg('This'), LIMITS.pathLength),
  token: v.optional(
    v.pipe(
      field.text(LIMITS.pathLength),
      v.regex(/^[!-~]+$/, because(msg('A token is one word of ASCII characters.'))),
    ),
  ),
  /** Whether it gets reminders too. */
  reminders: v.optional(v.boolean()),
  /** It is a phone: its ntfy server is handed the reminders ahead, and they can be answered there. */
  ahead: v.optional(v.boolean()),
})
export type ChannelInput = v.InferOutput<typeof channelSchema>

export interface PhoneView {
  /** How many reminders wait on the server. */
  ahead: number
  /** Absent where nothing can be handed over ahead. */
  coveredUntil?: number
  /** What this server cannot do, and why. */
  notes: Text[]
  isLeaving?: boolean
}

export interface ChannelView extends Pick<ChannelInput, 'name' | 'format' | 'reminders'> {
  /** How many alerts are in its outbox. */
  waiting: number
  /** How many it refused for good. A good test sends them again. */
  setAside: number
  deliveredAt?: number
  /** Why the last try failed, and when the next is due. */
  problem?: Text
  retryAt?: number
  phone?: PhoneView
}

/** What one delivery says: an alert, or a summary of the several in `alerts`. */
export interface Alert {
  event: 'failure' | 'overdue' | 'overrun' | 'alert' | 'notice' | 'reminder' | 'recovery' | 'summary' | 'test'
  title: string
  message: string
  /** The last lines that the run printed, with secrets masked. */
  output?: string
  job?: string
  /** The computer's name. */
  host: string
  /** ISO 8601. */
  time: string
  alerts?: Alert[]
}
