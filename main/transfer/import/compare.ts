import type { JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { isSecret, PING_SECRET, variablesOf, withSecrets, type SecretValues } from '../../../shared/secrets'
import type { FieldChange } from '../../../shared/transfer'
import type { StoredJob } from '../../store/catalog/stored-job'
import { masked } from '../inline-secrets'
import { withPortablePaths } from '../job-set/home'

/** Each value under its dotted path. A list of plain values counts as one, and an empty list as none. */
function flatten(value: unknown, path: string, into: Map<string, unknown>): Map<string, unknown> {
  if (typeof value === 'object' && value !== null && !(Array.isArray(value) && typeof value[0] !== 'object'))
    for (const [key, item] of Object.entries(value)) flatten(item, path ? `${path}.${key}` : key, into)
  else if (value !== undefined && !(Array.isArray(value) && value.length === 0)) into.set(path, value)
  return into
}

function fieldsOf(job: JobInput, home: string): Map<string, unknown> {
  return flatten({ ...withPortablePaths(job, home), id: undefined, enabled: undefined }, '', new Map())
}

function inWords(value: unknown): Text | undefined {
  if (value === null) return msg('(secret)')
  return value === undefined ? undefined : Array.isArray(value) ? value.join(', ') : String(value)
}

/** A variable that is secret here stays so, unless the file both gives it a value and says that it is no secret. */
export function withSecretMarksOf(existing: JobInput, job: JobInput): JobInput {
  const { env = {}, secret } = variablesOf(job.action)
  const stored = variablesOf(existing.action)
  const marks = new Map(Object.entries(secret ?? {}))
  for (const [name, value] of Object.entries(env)) {
    if (value === null && marks.get(name) === false && isSecret(stored, name)) marks.delete(name)
    if (stored.secret?.[name] === true && !marks.has(name)) marks.set(name, true)
  }
  if (!secret && marks.size === 0) return job
  return { ...job, action: Object.assign({ ...job.action }, { secret: Object.fromEntries(marks) }) }
}

/** What importing `job` over the stored one would change. `values` are the stored job's secrets, where they are known. */
export function changesTo(stored: StoredJob, job: JobInput, home: string, values: SecretValues = {}): FieldChange[] {
  const ping = values[PING_SECRET] ?? stored.job.ping
  const existing = { ...stored.job, ping, action: withSecrets(stored.job.action, values) }
  const before = fieldsOf(existing, home)
  // A `null` in the file keeps the value that the job has.
  const action = withSecrets(job.action, variablesOf(existing.action).env)
  const after = fieldsOf({ ...job, action, ping: job.ping === null ? (ping ?? null) : job.ping }, home)
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (field) => JSON.stringify(before.get(field)) !== JSON.stringify(after.get(field)),
  )
  if (changed.length === 0) return []
  const shownBefore = fieldsOf(masked(stored.job).job, home)
  const shownAfter = fieldsOf(masked(job).job, home)
  return changed.map((field) => {
    const was = shownBefore.get(field)
    const is = shownAfter.get(field)
    // The old value of a variable that the file makes secret may well be the same secret.
    const wasShown = is === null && was !== undefined ? null : was
    return {
      field,
      before: inWords(wasShown),
      after: wasShown === null && is === null ? msg('(another secret)') : inWords(is),
    }
  })
}
