import * as v from 'valibot'
import * as field from './fields'
import { LIMITS } from './limits'

const variableName = v.pipe(field.name, v.regex(/^[^=]*$/, 'A variable name cannot hold "=".'))
const kept = v.optional(field.wholeNumber(0, 10_000))

export const actionSchema = v.variant('kind', [
  v.strictObject({
    kind: v.literal('script'),
    command: field.command,
    /** The home folder by default. */
    cwd: v.optional(field.path),
    /** The user's own shell by default. */
    shell: v.optional(field.path),
    /** `null` stands for a secret value: saving it keeps the value that the job already has. */
    env: v.optional(v.record(variableName, v.nullable(field.text(LIMITS.commandLength)))),
    /** Overrides, either way, what a variable's name suggests. */
    secret: v.optional(v.record(variableName, v.boolean())),
    stdin: v.optional(field.text(LIMITS.stdinLength)),
    warningExitCodes: v.optional(field.list(field.wholeNumber(1, 255))),
    /** One run for each value, with TICKWHEEL_SHARD, TICKWHEEL_SHARD_INDEX and TICKWHEEL_SHARD_COUNT set. */
    shards: v.optional(field.list(field.text(LIMITS.pathLength))),
  }),
  v.strictObject({
    kind: v.literal('reminder'),
    message: v.optional(field.text(LIMITS.messageLength)),
    sound: v.optional(v.boolean()),
    /** Alerts again at this interval until it is answered. */
    nagEvery: v.optional(field.positiveDuration),
    link: v.optional(
      v.pipe(field.text(LIMITS.pathLength), v.regex(/^https?:\/\/\S+$/, 'A link must start with http:// or https://.')),
    ),
  }),
  v.strictObject({
    kind: v.literal('backup'),
    sources: v.pipe(field.list(field.path), v.minLength(1, 'Choose at least one folder to back up.')),
    destination: field.path,
    exclude: v.optional(field.list(field.path)),
    keep: v.optional(v.strictObject({ last: kept, daily: kept, weekly: kept, monthly: kept })),
  }),
])

export type Action = v.InferOutput<typeof actionSchema>
export type ActionOf<Kind extends Action['kind']> = Extract<Action, { kind: Kind }>

/** The retention of a backup that names none. */
export const DEFAULT_KEEP = { last: 3, daily: 7, weekly: 4, monthly: 12 } as const
