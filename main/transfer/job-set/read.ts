import { distance } from 'fastest-levenshtein'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { valueAt } from '../../../shared/tree'
import { validate } from '../../../shared/validate'
import { shortened } from '../../../shared/words'
import { instantOf, readDateTime } from '../../schedule/date-time'
import { checkExclusionSet } from '../../schedule/exclusions'
import type { ScheduleStart } from '../../schedule/timetable'
import { zoneNamed } from '../../schedule/zones/zone'
import { decoded } from '../file'
import { alikeIn } from '../likeness'
import {
  byId,
  checkItemCount,
  invalidItem,
  type FileItem,
  type Reader,
  type Reading,
  type ReadOptions,
} from '../reader'
import { homeMover } from './home'
import { parseJson, type Document } from './json'
import {
  exportedJobSchema,
  JOB_SET_VERSION,
  jobSetSchema,
  type ExportedJob,
  type ExportedProgress,
  type JobSet,
} from './schema'

const byName = alikeIn('name')

type JsonObject = Record<string, unknown>

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function causeOf(refusal: InvalidInput, start: JsonObject, path: string[]): Text {
  // The usual message quotes a value of the wrong type, which here may be a secret.
  if (refusal.hint && path[1] === 'env') return msg('Give each variable its value in quotes, or null.')
  if (refusal.hint && path[1] === 'secret') return msg('Give each variable true or false. Values belong in "env".')
  // Without its "kind", an object's other keys are never checked, so a misspelling of that key is looked for here.
  const parent = valueAt(start, path.slice(0, -1))
  const keys = path.at(-1) === 'kind' && isObject(parent) && !('kind' in parent) ? Object.keys(parent) : []
  const key = keys.find((each) => each === 'type' || distance(each.toLowerCase(), 'kind') <= 2)
  return key ? msg('Unknown key "{key}". Write "kind".', { key }) : refusal.text
}

/** Runs the check, and puts the field and its line in front of a refusal. */
function withPlace<Value>(document: Document, start: JsonObject, check: () => Value): Value {
  try {
    return check()
  } catch (error) {
    if (!(error instanceof InvalidInput) || !error.field) throw error
    const path = error.field.split('.')
    const line = document.lineAt(start, path)
    const cause = causeOf(error, start, path)
    // A key such as "NAME=value" is cut before its value.
    const field = shortened(error.field.replace(/=[^]*/, '=…'), 100)
    throw new InvalidInput(
      line ? msg('{field} (line {line}): {cause}', { field, line, cause }) : msg('{field}: {cause}', { field, cause }),
    )
  }
}

function explain({ field, text: cause }: InvalidInput): Text {
  return field ? msg('{field}: {cause}', { field, cause }) : cause
}

/** All but the jobs, which are checked one by one so that a bad one does not hide the rest. */
function readHeader(document: Document): Omit<JobSet, 'jobs'> & { jobs: unknown[] } {
  const set = document.value
  if (!isObject(set) || !('tickwheel' in set || 'jobs' in set))
    throw new InvalidInput(
      msg('This is JSON, but not a job set, which begins {start}', { start: '{ "tickwheel": 1, "jobs": [' }),
    )
  if (typeof set.tickwheel === 'number' && set.tickwheel > JOB_SET_VERSION)
    throw new InvalidInput(
      msg(
        'This job set has the newer format {found}, and this version of Tickwheel reads format {known}. Update Tickwheel to import it.',
        { found: set.tickwheel, known: JOB_SET_VERSION },
      ),
    )
  const header = withPlace(document, set, () =>
    validate(jobSetSchema, Array.isArray(set.jobs) ? { ...set, jobs: [] } : set),
  )
  const names = new Set<string>()
  for (const exclusionSet of header.exclusionSets ?? []) {
    const { name } = exclusionSet
    checkExclusionSet(exclusionSet)
    if (names.has(name)) throw new InvalidInput(msg('Two lists of days off are named "{name}".', { name }))
    names.add(name)
  }
  return { ...header, jobs: set.jobs as unknown[] }
}

function progressOf(progress: ExportedJob['progress'], zone: string): FileItem['progress'] {
  if (!progress) return undefined
  const instant = (text: string): number => Math.max(0, instantOf(readDateTime(text, 'progress'), zoneNamed(zone)))
  const startOf = ({ since, used }: ExportedProgress): ScheduleStart => ({
    anchorMs: instant(since),
    counted: used && { slots: used.slots, through: instant(used.until) },
  })
  return { ...startOf(progress), also: progress.also?.map(startOf) }
}

function read(bytes: Buffer, { home, zone }: ReadOptions): Reading {
  const document = parseJson(decoded(bytes))
  const { jobs, exclusionSets, calendars, home: oldHome } = readHeader(document)
  checkItemCount(jobs.length)
  const move = oldHome && oldHome !== home ? homeMover(oldHome, home) : undefined

  const items = jobs.map((raw, index): FileItem => {
    const line = document.lineAt(jobs, [index]) ?? 1
    try {
      if (!isObject(raw)) throw new InvalidInput(msg('A job is an object with "name", "schedule" and "action".'))
      return withPlace(document, raw, () => {
        const { progress, ...job } = validate(exportedJobSchema, raw)
        // A job that is written with no id is known by its name.
        const matchKeys = job.id === undefined ? [byId, byName] : undefined
        const item = { line, name: job.name, job, notes: [], progress: progressOf(progress, zone), matchKeys, explain }
        return { ...item, ...move?.(job) }
      })
    } catch (error) {
      const name = isObject(raw) && typeof raw.name === 'string' && shortened(raw.name.trim(), 100)
      return invalidItem(line, name || msg('Job {number}', { number: index + 1 }), error)
    }
  })
  return { items, exclusionSets, calendars, skipped: [], notes: [] }
}

export const jobSetReader: Reader = {
  recognises: (start) => /^(?:\{|\[(?!\w+\])|\/[/*])/.test(start),
  read,
  matchKeys: [byId, alikeIn('name', 'times', 'work')],
  likenessKeys: [byName],
}
