// What the readers of systemd, launchd and Task Scheduler share: each finds triggers and a command, and says what it drops.
import { createHash } from 'node:crypto'
import { durationText, SECOND_MS } from '../../../shared/duration'
import { jobSchema, type Job, type JobInput } from '../../../shared/job'
import { LIMITS } from '../../../shared/limits'
import { list, msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { Schedule } from '../../../shared/schedule'
import { unsetSecrets, variablesOf } from '../../../shared/secrets'
import { validate } from '../../../shared/validate'
import { shortened } from '../../../shared/words'
import { alikeIn } from '../likeness'
import { byId, distinct, type FileItem, type Reader, type Reading } from '../reader'

/** Real files of these formats have a few kilobytes, and their parsers need many times a file's size. */
const MAX_BYTES = 5 * 1024 * 1024

export function checkServiceFileSize(bytes: Buffer): void {
  if (bytes.length > MAX_BYTES)
    throw new InvalidInput(
      msg('This is larger than the limit of {megabytes} MB for its format.', { megabytes: MAX_BYTES / 1024 / 1024 }),
    )
}

/** Pasted text may lack the name that the id comes from, so a job that does the same at the same times is found too. */
export const SERVICE_MATCHING: Pick<Reader, 'matchKeys' | 'likenessKeys'> = {
  matchKeys: [byId, alikeIn('times', 'work')],
  likenessKeys: [alikeIn('name', 'work')],
}

interface ServiceJob {
  /** Names the job in its own scheduler, and so finds it again in a later import. */
  key: string
  schedules: Schedule[]
  /** A key that is given as `undefined` is cleared when the job is imported again. Others keep what was set here. */
  fields: Omit<JobInput, 'schedule'>
  programs?: string[]
  /** The names of the settings that are not carried over. */
  dropped: string[]
  notes: Text[]
}

/** Less than a second counts as one. */
export function intervalText(ms: number): string {
  return durationText(Math.max(ms, SECOND_MS))
}

/** A duration for a job, or nothing for no time at all. */
export function durationOf(ms: number | undefined): string | undefined {
  return ms && ms < Infinity ? intervalText(ms) : undefined
}

/** The group of fields, or nothing if none of them is set. */
export function unlessEmpty<Group extends object>(group: Group): Group | undefined {
  return Object.values(group).some((value) => value !== undefined) ? group : undefined
}

export function runsAsOther(user: string): Text {
  return msg('It ran as {user}. Here it runs as you.', { user: shortened(user, 100) })
}

export function switchOffWith(command: string): Text {
  return msg('To switch the original off: {command}', { command })
}

/** The reading of a file with these items. `scheduler` is the name of the one that it comes from. */
export function serviceReading(scheduler: Text, items: FileItem[]): Reading {
  const note = msg(
    'Nothing in {scheduler} is changed. Switch the originals off when you approve the jobs, or each will run twice.',
    { scheduler },
  )
  return { items, skipped: [], notes: items.some(({ job }) => job) ? [note] : [] }
}

export const INTERVAL_KEEPS_COUNTING = msg(
  'It runs when Tickwheel starts, and at an interval. Unlike the original, the interval does not begin anew at each start.',
)

export const WATCHES_CHANGES = msg(
  'It runs when files are added, changed or deleted, also in subfolders, and not because they are merely there.',
)

function updated(existing: Job, job: JobInput, { fields }: ServiceJob): JobInput {
  const isSameKind = existing.action.kind === job.action.kind
  const secrets = Object.fromEntries(unsetSecrets(existing.action).map((name) => [name, null]))
  const env = unlessEmpty({ ...secrets, ...variablesOf(job.action).env })
  const action = isSameKind ? { ...existing.action, ...fields.action, ...(env && { env }) } : job.action
  return { ...existing, ...fields, name: job.name, schedule: job.schedule, also: job.also, action }
}

export function serviceItem(line: number, found: ServiceJob): FileItem {
  const { key, schedules, fields, programs, dropped, notes } = found
  const [schedule = { kind: 'manual' }, ...also] = distinct(schedules)
  const job = validate(jobSchema, {
    ...fields,
    id: `os-${createHash('sha256').update(key).digest('hex').slice(0, 20)}`,
    name: shortened(fields.name, LIMITS.nameLength),
    schedule,
    also: also.length > 0 ? also : undefined,
  })
  const settings = list(
    [...new Set(dropped)].map((name) => shortened(name, 60)),
    'commas',
  )
  return {
    line,
    name: job.name,
    job,
    programs,
    notes: [...distinct(notes), ...(dropped.length > 0 ? [msg('Not carried over: {settings}.', { settings })] : [])],
    mergeInto: (existing) => updated(existing, job, found),
  }
}
