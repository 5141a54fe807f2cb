// What the last runs of a job found, kept in the data folder so that it is known while the drives are unplugged.
// The snapshots themselves never depend on it.
import { createHash } from 'node:crypto'
import { mkdir, readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import * as v from 'valibot'
import { engineOf, type BackupAction } from '../../../shared/actions/backup'
import { lossSchema, type DriveMark, type Hold, type Vanished, type VerifyReport } from '../../../shared/backups'
import { removalSchema, roomQuestionSchema } from '../../../shared/backups/room'
import { DAY_MS, durationMs } from '../../../shared/duration'
import type { Job } from '../../../shared/job'
import { isMessage, type Text } from '../../../shared/messages/text'
import { OWNER_FOLDER, replaceFile } from '../../system/files'
import { expandPath, notesFolder } from '../../system/paths'

/** Drives that take turns are often swapped weekly. */
const DRIVE_OVERDUE_MS = 10 * DAY_MS

const [number, string, boolean] = [v.number(), v.string(), v.boolean()]
const text = v.custom<Text>((value) => typeof value === 'string' || isMessage(value))

const retainedSchema = v.object({
  name: string,
  createdAt: number,
  warnings: number,
  held: boolean,
  damaged: boolean,
  isRemnant: v.optional(boolean),
  gone: v.optional(v.object({ at: number, files: number, lost: number })),
})

const snapshots = v.array(retainedSchema)

/** The question of the last run that found the drive full, and all that the drive has given up by itself. */
const roomSchema = v.object({ question: v.optional(roomQuestionSchema), givenUp: v.optional(removalSchema) })

const driveSchema = v.object({
  lastRunAt: number,
  lastCompleteAt: v.optional(number),
  space: v.optional(v.object({ freeBytes: number, totalBytes: number })),
  verification: v.optional(
    v.object({ checkedAt: number, completedAt: v.optional(number), cursor: string, owed: number }),
  ),
  retained: snapshots,
  remnants: v.optional(snapshots),
  holds: v.array(v.object({ snapshot: string, loss: lossSchema })),
  damage: v.object({ found: number, mended: number, left: number, examples: v.array(string) }),
  /** The snapshots that the user has had verified since the last run, and that were sound. */
  verified: v.optional(v.array(string)),
  /** The job as it was at that run. Without it, the job has not been edited since. */
  covered: v.optional(
    v.object({ engine: string, sources: v.array(string), exclude: v.array(string), excludeCaches: boolean }),
  ),
  /** A run has failed on it since, which may have removed snapshots. */
  isStale: v.optional(boolean),
  /** Those that something else has removed. They are listed until the user answers, or they are back. */
  vanished: v.optional(snapshots),
})

const notesSchema = v.object({
  /** By the drive's id. */
  drives: v.record(string, driveSchema),
  /** By the drive's id: why the last run passed it over for another. */
  failures: v.optional(v.record(string, text)),
  /** By the drive's id. */
  room: v.optional(v.record(string, roomSchema)),
  unread: v.array(v.object({ path: string, origin: string, reason: text })),
  unreadCount: number,
  /** How many runs in a row were incomplete. */
  incompleteRuns: number,
  /** The exclusions that the user has been told match nothing. */
  unmatched: v.array(string),
  /** Held snapshots that the user has let go. A drive hears of it at its next run. */
  released: v.array(string),
  /** What the clock said at the job's runs, the oldest first. */
  readings: v.optional(v.array(number)),
})

export type Notes = v.InferOutput<typeof notesSchema>
export type DriveNotes = Notes['drives'][string]

let lastUpdate: Promise<unknown> = Promise.resolve()

function notesPath(home: string, jobId: string): string {
  return join(notesFolder(home), `${createHash('sha256').update(jobId).digest('hex').slice(0, 16)}.json`)
}

export function recordsFolder(home: string): string {
  return join(notesFolder(home), 'records')
}

/** Missing or damaged notes read as empty ones. The next run writes them anew. */
export async function readNotes(home: string, jobId: string): Promise<Notes> {
  const json = await readFile(notesPath(home, jobId), 'utf8').catch(() => '')
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), notesSchema), json)
  return success ? output : { drives: {}, unread: [], unreadCount: 0, incompleteRuns: 0, unmatched: [], released: [] }
}

export function updateNotes(home: string, jobId: string, change: (notes: Notes) => Notes): Promise<Notes> {
  const update = lastUpdate.then(async () => {
    const path = notesPath(home, jobId)
    const notes = change(await readNotes(home, jobId))
    await mkdir(dirname(path), { recursive: true, mode: OWNER_FOLDER })
    await replaceFile(path, JSON.stringify(notes))
    return notes
  })
  lastUpdate = update.catch(() => {})
  return update
}

export function coverageOf(action: BackupAction): NonNullable<DriveNotes['covered']> {
  const { sources, exclude = [], excludeCaches = false } = action
  return { engine: engineOf(action), sources: sources.map(expandPath), exclude, excludeCaches }
}

/** Without the notes that another engine left, which tell of snapshots that the job no longer makes. */
export function notesFor(action: BackupAction, notes: Notes): Notes {
  const isCurrent = ({ covered }: DriveNotes): boolean => !covered || covered.engine === engineOf(action)
  return { ...notes, drives: Object.fromEntries(Object.entries(notes.drives).filter(([, each]) => isCurrent(each))) }
}

/**
 * Takes the noted snapshots that are not among those `found` on the drive as vanished. A run that failed or was killed
 * may have pruned without leaving a note, so after one only the loss of the newest tells, which pruning never removes.
 */
export function withFound(notes: Notes, driveId: string, found: string[]): Notes {
  const before = notes.drives[driveId]
  if (!before) return notes
  const isFound = ({ name }: { name: string }): boolean => found.includes(name)
  const known = [...before.retained, ...(before.vanished ?? [])].sort((a, b) => b.createdAt - a.createdAt)
  const retained = known.filter(isFound)
  const isUpToDate = !before.isStale && found.length === retained.length
  const isNewestThere = before.retained.slice(0, 1).every(isFound)
  if (isNewestThere && !isUpToDate) return notes

  const completeAt = retained.find(({ warnings }) => warnings === 0)?.createdAt
  return withDrive(notes, driveId, () => ({
    retained,
    vanished: known.filter((each) => !isFound(each)),
    holds: before.holds.filter(({ snapshot }) => found.includes(snapshot)),
    lastCompleteAt: isNewestThere ? latest([before.lastCompleteAt, completeAt]) : completeAt,
  }))
}

export function latest(times: (number | undefined)[]): number | undefined {
  return Math.max(0, ...times.map((time) => time ?? 0)) || undefined
}

export function vanishedOf(drive: DriveNotes | undefined): Vanished | undefined {
  const times = drive?.vanished?.map(({ createdAt }) => createdAt) ?? []
  return times.length > 0
    ? { count: times.length, oldestAt: Math.min(...times), newestAt: Math.max(...times) }
    : undefined
}

export function withDrive(notes: Notes, driveId: string, change: (drive: DriveNotes) => Partial<DriveNotes>): Notes {
  const before = notes.drives[driveId]
  return before ? { ...notes, drives: { ...notes.drives, [driveId]: { ...before, ...change(before) } } } : notes
}

export function withRoom(notes: Notes, driveId: string, change: v.InferOutput<typeof roomSchema>): Notes {
  return { ...notes, room: { ...notes.room, [driveId]: { ...notes.room?.[driveId], ...change } } }
}

/** These snapshots were removed on purpose, and have not vanished. */
export function withoutSnapshots(notes: Notes, driveId: string, names: string[]): Notes {
  const remains = ({ name }: { name: string }): boolean => !names.includes(name)
  return withDrive(notes, driveId, ({ retained, remnants }) => ({
    retained: retained.filter(remains),
    remnants: remnants?.filter(remains),
  }))
}

/** A restore has met so many damaged copies on the drive. */
export function withDamage(notes: Notes, driveId: string, count: number): Notes {
  return withDrive(notes, driveId, ({ damage }) => ({
    damage: { ...damage, left: Math.max(damage.left, count) },
    verified: [],
  }))
}

/** A drive's notes after the user has had one of its snapshots verified. */
export function withVerdict(notes: Notes, driveId: string, report: VerifyReport, nowMs: number): Notes {
  const before = notes.drives[driveId]
  if (!before?.retained.some(({ name }) => name === report.snapshot)) return notes
  const others = (before.verified ?? []).filter((name) => name !== report.snapshot)
  const verified = report.damagedCount > 0 ? others : [...others, report.snapshot]
  const isAllSound = before.retained.every(({ name }) => verified.includes(name))
  const { damage, verification } = before
  const drive = isAllSound
    ? {
        ...before,
        verified: [],
        damage: { ...damage, left: 0 },
        verification: verification && { ...verification, completedAt: nowMs },
      }
    : { ...before, verified, damage: { ...damage, left: Math.max(damage.left, report.damagedCount) } }
  return withDrive(notes, driveId, () => drive)
}

/** On any of the job's drives, each with the drive's label if there are several. */
export function standingHolds({ drives, released }: Notes, mark: DriveMark | undefined): Hold[] {
  const marks = mark ? [mark, ...(mark.also ?? [])] : []
  return marks
    .flatMap(({ id, label }) =>
      (drives[id]?.holds ?? []).map((hold) => (marks.length > 1 ? { ...hold, drive: label } : hold)),
    )
    .filter(({ snapshot }) => !released.includes(snapshot))
}

/** Where drives take turns, those that have gone too long without a complete backup: by their ids, for how long. */
export function overdueDrives(job: Job, mark: DriveMark | undefined, notes: Notes, nowMs: number): Map<string, number> {
  const overdue = new Map<string, number>()
  const [second] = mark?.also ?? []
  if (!mark?.also || !second || job.overdueAfter === false) return overdue
  const limitMs = job.overdueAfter ? durationMs(job.overdueAfter) : DRIVE_OVERDUE_MS
  for (const { id, addedAt } of [{ id: mark.id, addedAt: second.addedAt }, ...mark.also]) {
    // A time from a clock that was far ahead must not vouch for the drive until it comes.
    const overdueMs = Math.abs(nowMs - (notes.drives[id]?.lastCompleteAt ?? addedAt)) - limitMs
    if (overdueMs > 0) overdue.set(id, overdueMs)
  }
  return overdue
}
