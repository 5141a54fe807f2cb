import type { Job, JobInput } from '../../shared/job'
import { isSecret, withStoredSecrets } from '../../shared/secrets'
import type { FieldChange } from '../../shared/transfer'
import { withPortablePaths } from './job-set/home'

const VARIABLES = 'action.env.'

/** Each value under its dotted path. A list counts as one value, and an empty one as none. */
function flatten(value: unknown, path: string, into: Map<string, unknown>): Map<string, unknown> {
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    for (const [key, item] of Object.entries(value)) flatten(item, path ? `${path}.${key}` : key, into)
  else if (value !== undefined && !(Array.isArray(value) && value.length === 0)) into.set(path, value)
  return into
}

function fieldsOf(job: JobInput, home: string): Map<string, unknown> {
  return flatten({ ...withPortablePaths(job, home), id: undefined, enabled: undefined }, '', new Map())
}

function inWords(value: unknown): string | undefined {
  if (value === null) return '(secret, not set)'
  return value === undefined ? undefined : Array.isArray(value) ? value.join(', ') : String(value)
}

/** A file that leaves a value out cannot uncover it by dropping the variable's secret mark. */
export function withSecretMarks(job: JobInput, existing: Job): JobInput {
  const [action, stored] = [job.action, existing.action]
  if (action.kind !== 'script' || stored.kind !== 'script') return job
  const uncovered = Object.keys(action.env ?? {}).filter(
    (name) => action.env?.[name] === null && isSecret(stored, name) && !isSecret(action, name),
  )
  if (uncovered.length === 0) return job
  const marks = Object.fromEntries(uncovered.map((name) => [name, true]))
  return { ...job, action: { ...action, secret: { ...action.secret, ...marks } } }
}

/** What importing `job` over `existing` would change. */
export function changesTo(existing: Job, job: JobInput, home: string): FieldChange[] {
  const before = fieldsOf(existing, home)
  const after = fieldsOf({ ...job, action: withStoredSecrets(job.action, existing.action) }, home)
  const isHidden = (field: string): boolean =>
    field.startsWith(VARIABLES) &&
    typeof before.get(field) === 'string' &&
    existing.action.kind === 'script' &&
    isSecret(existing.action, field.slice(VARIABLES.length))
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((field) => JSON.stringify(before.get(field)) !== JSON.stringify(after.get(field)))
    .map((field) => ({
      field,
      before: isHidden(field) ? '(secret)' : inWords(before.get(field)),
      after: inWords(after.get(field)),
    }))
}
