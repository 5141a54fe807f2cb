import * as v from 'valibot'
import { msg } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import { validate } from '../../shared/validate'

type Schema = v.GenericSchema & { entries?: Record<string, Schema>; wrapped?: Schema; pipe?: v.GenericPipeItem[] }

/** No system could start a script with variables this large. */
const MAX_JOB_LENGTH = 5_000_000

/** Valibot checks a list's length only after each of its items, which is too late for a list of millions. */
function refuseLongList(key: string, schema: Schema, items: unknown[]): void {
  const [, ...checks] = (schema.wrapped ?? schema).pipe ?? []
  validate(v.object({ [key]: v.pipe(v.unknown(), ...checks.filter(({ type }) => type === 'max_length')) }), {
    [key]: items,
  })
}

function refuseLargeJob(key: string, value: unknown): void {
  if (JSON.stringify(value).length <= MAX_JOB_LENGTH) return
  throw new InvalidInput(msg('A job can hold {limit, number} characters in all.', { limit: MAX_JOB_LENGTH }), key)
}

export function validateInput(schema: v.GenericSchema, input: unknown): unknown {
  for (const [key, entry] of Object.entries((schema as Schema).entries ?? {})) {
    const value = (input as Record<string, unknown>)[key]
    if (Array.isArray(value)) refuseLongList(key, entry, value)
    if (typeof value === 'object' && ['job', 'opened', 'action'].includes(key)) refuseLargeJob(key, value)
  }
  return validate(schema, input)
}
