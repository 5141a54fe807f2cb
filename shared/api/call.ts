// How a call is declared, and the inputs that several areas take.
import * as v from 'valibot'
import { optional, strictObject as object } from 'valibot'
import * as field from '../fields'
import { LIMITS } from '../limits'
import { msg } from '../messages/text'
import { because } from '../validate'

/** `read` needs no lock, `edit` needs it briefly, and `live` needs a running engine. */
export type Access = 'read' | 'edit' | 'live'

interface CallSpec<Schema, Result> {
  access: Access
  input: Schema
  /** Never set: it only carries the type. */
  result?: Result
}

export function call<Schema extends v.GenericSchema>(
  access: Access,
  input: Schema,
): <Result>() => CallSpec<Schema, Result> {
  return () => ({ access, input })
}

export const nothing = object({})
/** A job's name or id. */
export const job = field.id
export const jobs = field.list(job, LIMITS.jobs)
export const search = optional(field.text(LIMITS.nameLength))
export const limit = optional(field.wholeNumber(0, LIMITS.jobs))
export const page = { offset: optional(field.wholeNumber(0, Number.MAX_SAFE_INTEGER)), limit }
export const cursor = optional(field.text(LIMITS.pathLength))
export const range = { from: optional(field.instant), until: optional(field.instant) }
export const preview = {
  zone: optional(field.name),
  from: optional(field.instant),
  count: optional(field.wholeNumber(0, LIMITS.previewCount)),
}
export const run = {
  jobId: field.id,
  runId: v.pipe(v.string(), v.regex(/^[\w-]{1,64}$/, because(msg('This is not the id of a run.')))),
}
/** Goes ahead in spite of a conflict. */
export const overwrite = v.optional(v.boolean())
