import * as v from 'valibot'
import { msg, type Text } from '../messages/text'
import { delay } from './delay'
import type { TriggerTraits } from './traits'

const schema = v.strictObject({ kind: v.literal('wake'), delay })

export const wake = {
  schema,
  traits: (): TriggerTraits => ({ startedBy: 'event', event: 'wake' }),
  describe: (): Text => msg('When the computer wakes'),
}
