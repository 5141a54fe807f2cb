import { distance } from 'fastest-levenshtein'
import { JOB_SET_VERSION, jobSchema, jobSetSchema, type JobSet } from '../../../shared/job'
import { InvalidInput } from '../../../shared/problem'
import { validate } from '../../../shared/validate'
import { shortened } from '../../../shared/words'
import { checkExclusionSet } from '../../schedule/exclusions'
import { checkItemCount, invalidEntry, type Entry, type Reading } from '../reading'
import { homeMover } from './home'
import { parseJson, type Document } from './json'

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Without its "kind", an object's other keys are never checked, so a misspelling of that key is looked for here. */
function misspelling(start: unknown, path: string[]): string | undefined {
  const parent = path.slice(0, -1).reduce((value, key) => (isObject(value) ? value[key] : undefined), start)
  if (path.at(-1) !== 'kind' || !isObject(parent) || 'kind' in parent) return undefined
  return Object.keys(parent).find((key) => key === 'type' || distance(key.toLowerCase(), 'kind') <= 2)
}

/** Runs the check, and puts the line and the field in front of its refusal. */
function placed<Value>(document: Document, start: unknown, check: () => Value): Value {
  try {
    return check()
  } catch (error) {
    if (!(error instanceof InvalidInput) || !error.field) throw error
    const path = error.field.split('.')
    const [line, wrong] = [document.lineAt(start, path), misspelling(start, path)]
    const cause = wrong ? `Unknown key "${wrong}". Write "kind".` : error.message
    throw new InvalidInput(`${shortened(error.field, 100)}${line ? ` (line ${line})` : ''}: ${cause}`)
  }
}

/** All but the jobs, which are checked one by one so that a bad one does not hide the rest. */
function readHeader(document: Document): Omit<JobSet, 'jobs'> & { jobs: unknown[] } {
  const set = document.value
  if (!isObject(set) || !('tickwheel' in set || 'jobs' in set))
    throw new InvalidInput(`This is JSON, but not a job set, which begins { "tickwheel": 1, "jobs": [`)
  if (typeof set.tickwheel === 'number' && set.tickwheel > JOB_SET_VERSION)
    throw new InvalidInput(
      `This job set has the newer format ${set.tickwheel}, and this version of Tickwheel reads format ${JOB_SET_VERSION}. Update Tickwheel to import it.`,
    )
  const header = placed(document, set, () =>
    validate(jobSetSchema, Array.isArray(set.jobs) ? { ...set, jobs: [] } : set),
  )
  const names = new Set<string>()
  for (const exclusionSet of header.exclusionSets ?? []) {
    const { name } = exclusionSet
    checkExclusionSet(exclusionSet)
    if (names.has(name)) throw new InvalidInput(`Two exclusion sets are named "${name}".`)
    names.add(name)
  }
  return { ...header, jobs: set.jobs as unknown[] }
}

export function readJobSet(text: string, home: string): Reading {
  const document = parseJson(text)
  const { jobs, exclusionSets, home: oldHome } = readHeader(document)
  checkItemCount(jobs.length)
  const move = oldHome && oldHome !== home ? homeMover(oldHome, home) : undefined

  const entries = jobs.map((raw, index): Entry => {
    const line = document.lineAt(jobs, [index]) ?? 1
    try {
      if (!isObject(raw)) throw new InvalidInput('A job is an object with "name", "schedule" and "action".')
      const job = placed(document, raw, () => validate(jobSchema, raw))
      return { line, name: job.name, job, notes: [], ...move?.(job) }
    } catch (error) {
      const name = isObject(raw) && typeof raw.name === 'string' && shortened(raw.name.trim(), 100)
      return invalidEntry(line, name || `Job ${index + 1}`, error)
    }
  })
  return { entries, exclusionSets, skipped: [], notes: [] }
}
