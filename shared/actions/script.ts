import * as v from 'valibot'
import * as field from '../fields'
import { LIMITS } from '../limits'
import { t } from '../messages/say'
import { msg } from '../messages/text'
import type { ActionKind } from './kind'

export const scriptSchema = v.strictObject({
  kind: v.literal('script'),
  command: field.command,
  /** The home folder by default. */
  cwd: v.optional(field.path),
  /** The user's own shell by default. */
  shell: v.optional(field.path),
  ...field.variables,
  /** Words in the command that look like a password and are none. */
  notSecret: v.optional(field.list(field.text(LIMITS.pathLength))),
  stdin: v.optional(field.text(LIMITS.stdinLength)),
  warningExitCodes: v.optional(field.list(field.wholeNumber(1, 255))),
  /** One run for each value, with TICKWHEEL_SHARD, TICKWHEEL_SHARD_INDEX and TICKWHEEL_SHARD_COUNT set. */
  shards: v.optional(field.list(field.text(LIMITS.pathLength))),
})

export const script: ActionKind<v.InferOutput<typeof scriptSchema>> = {
  label: msg('Script'),
  takesWorker: true,
  needsApproval: true,
  allowsOverlap: true,

  summary: ({ command }) => command,
  facts: ({ command, stdin, cwd, shell, env = {}, shards }) => [
    { label: msg('Command'), values: command },
    { label: msg('Input'), values: stdin?.replace(/\n$/, '') },
    { label: msg('Folder'), values: cwd === '~' ? undefined : cwd },
    { label: msg('Shell'), values: shell },
    {
      label: msg('Variables'),
      values: Object.entries(env).map(([name, value]) => `${name}=${value ?? t('(secret)')}`),
    },
    { label: msg('Shards'), values: shards },
  ],
  paths: ({ cwd }) => (cwd ? [{ path: cwd, field: 'cwd', is: 'folder' }] : []),
  variables: ({ env, secret, notSecret }) => ({ env, secret, notSecret }),
  shards: ({ shards = [] }) => shards,
}
