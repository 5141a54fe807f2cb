// What the verdict is made from: the job as it is now, and its drives as they were last seen.
import { hostname } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { engineOf, markOf, schemeOf } from '../../../shared/actions/backup'
import type { BackupStatus, DriveStatus } from '../../../shared/backups'
import { selectionOf } from '../../actions/backup/backup'
import { callEngine } from '../../actions/backup/call-engine'
import type { Place } from '../../actions/backup/engines/engine'
import type { Glance } from '../../actions/backup/glance'
import { helpers } from '../../actions/backup/helpers'
import { coverageOf, latest, notesFor, overdueDrives, readNotes, standingHolds } from '../../actions/backup/notes'
import { updateNotes, vanishedOf, withFound, type DriveNotes, type Notes } from '../../actions/backup/notes'
import { drivesOf, findDrive } from '../../actions/drive'
import type { Drive } from '../../actions/drive-identity'
import { overdueAtMs } from '../../engine/alerts/overdue'
import type { Context } from '../context'
import { GLANCE_WAIT_MS, glanceAt, jobStores, ownerOf, type BackupJob } from './target'

/** A repository is opened only where it has too few snapshots to hold all that were noted. */
async function ownNames(
  context: Context,
  stored: BackupJob,
  drive: Drive,
  noted: DriveNotes,
  seen: Glance,
): Promise<string[] | undefined> {
  if (engineOf(stored.job.action) === 'folders') return seen.plain?.names
  if (!seen.inRepository) return []
  if (seen.inRepository >= noted.retained.length && !noted.vanished?.length) return undefined
  const store = (await jobStores(context, stored)).find(({ driveId }) => driveId === drive.id)
  const listed = store && (await callEngine(store.engine, 'snapshots', store.place, { signal: context.closing }))
  return listed?.filter(({ foreign }) => !foreign).map(({ name }) => name)
}

/** Where no run has left notes, as for snapshots that were just continued, the drive stands in for them. */
async function withoutNotes(context: Context, place: Place, sources: string[]): Promise<Partial<DriveStatus>> {
  const listed = await callEngine('folders', 'snapshots', place, { signal: context.closing })
  const own = listed.filter(({ foreign }) => !foreign)
  return {
    snapshots: own.length,
    lastCompleteAt: own.find(({ warnings }) => warnings === 0)?.createdAt,
    lacks: sources.filter((source) => !own[0]?.sources.includes(source)),
  }
}

/** Looks at a connected drive, and notes any snapshots that are gone from it, so that this is known once it is away. */
async function lookOver(
  context: Context,
  stored: BackupJob,
  drive: Drive,
  notes: Notes,
): Promise<Partial<DriveStatus>> {
  const { home, engine } = context
  const { id, action } = stored.job
  const { path: folder } = drive
  const place = { location: folder, owner: { ...ownerOf(context, stored), host: hostname() } }
  const seen = await glanceAt(place)
  const noted = notes.drives[drive.id]
  const found = noted && (await ownNames(context, stored, drive, noted, seen).catch(() => undefined))
  // A run removes snapshots before it has noted that.
  const isRunning = engine.openRuns(id).some(({ outcome }) => outcome === 'running')
  const vanishedIn = (each: Notes): unknown => vanishedOf(each.drives[drive.id])
  if (found && !isRunning && !isDeepStrictEqual(vanishedIn(notes), vanishedIn(withFound(notes, drive.id, found))))
    await updateNotes(home, id, (now) =>
      isDeepStrictEqual(now.drives[drive.id], noted) ? withFound(now, drive.id, found) : now,
    )

  const { sources } = coverageOf(action)
  const hasPlain = seen.plain !== undefined && seen.plain.names.length > 0
  const isPlain = engineOf(action) === 'folders'
  return {
    ...(!noted && isPlain && hasPlain && (await withoutNotes(context, place, sources))),
    sharesDiskWith: await helpers.call(
      'onSameDisk',
      { folder, sources },
      { timeoutMs: GLANCE_WAIT_MS, key: `disks ${id}` },
    ),
    unencryptedIn: hasPlain && !isPlain ? seen.plain?.folder : undefined,
  }
}

/** Without the paths that have been taken out of the job since the last run. */
async function stillUnread(
  { home }: Context,
  { job }: BackupJob,
  notes: Notes,
): Promise<Pick<BackupStatus, 'unread' | 'unreadCount'>> {
  const origins = notes.unread.map(({ origin }) => origin)
  const input = { ...selectionOf(job.action, home), paths: origins }
  const options = { timeoutMs: GLANCE_WAIT_MS, key: `unread ${job.id}` }
  const wanted = new Set(origins.length > 0 ? await helpers.call('takenIn', input, options).catch(() => origins) : [])
  const unread = notes.unread.filter(({ origin }) => wanted.has(origin)).map(({ path, reason }) => ({ path, reason }))
  return { unread, unreadCount: notes.unreadCount - origins.length + unread.length }
}

export async function statusOf(context: Context, stored: BackupJob): Promise<BackupStatus> {
  const { home, clock } = context
  const { job } = stored
  const { destination } = job.action
  const mark = markOf(job.action, stored.drives)
  const connected = mark ? (await findDrive(destination, mark)).connected : []
  const earlier = notesFor(job.action, await readNotes(home, job.id))
  const sights = new Map<string, Partial<DriveStatus> | undefined>()
  for (const drive of connected.filter(({ path }) => !schemeOf(path)))
    sights.set(drive.id, await lookOver(context, stored, drive, earlier).catch(() => undefined))

  const allNotes = await readNotes(home, job.id)
  const notes = notesFor(job.action, allNotes)
  // The first release kept no notes. While the drive is away, the job's history is all that there is.
  const isUnknown = Object.keys(allNotes.drives).length === 0 && sights.size === 0
  const succeededAt = isUnknown ? context.engine.marks(job.id).lastSuccessAt : undefined
  const unread = await stillUnread(context, stored, notes)
  const overdue = overdueDrives(job, mark, notes, clock.wallMs())
  const wanted = coverageOf(job.action)
  const known = mark ? drivesOf(destination, mark) : []
  const lastRunAt = latest(known.map(({ id }) => notes.drives[id]?.lastRunAt))
  const last = Object.values(notes.drives).find((each) => each.lastRunAt === lastRunAt)
  const drives = known.map(({ id, label, path }): DriveStatus => {
    const noted = notes.drives[id]
    const { retained = [], covered = wanted } = noted ?? {}
    const isNowComplete = noted === last && retained.length > 0 && notes.unreadCount > 0 && unread.unreadCount === 0
    return {
      id,
      label,
      path: connected.find((drive) => drive.id === id)?.path ?? path,
      connected: connected.some((drive) => drive.id === id),
      lastRunAt: noted?.lastRunAt,
      lastCompleteAt: isNowComplete ? lastRunAt : noted?.lastCompleteAt,
      verifiedAt: noted?.verification?.completedAt,
      space: noted?.space,
      snapshots: retained.length,
      damagedFiles: noted?.damage.left ?? 0,
      vanished: vanishedOf(noted),
      roomQuestion: notes.room?.[id]?.question,
      failure: notes.failures?.[id],
      lacks: wanted.sources.filter((source) => retained.length === 0 || !covered.sources.includes(source)),
      sharesDiskWith: [],
      overdue: overdue.has(id),
      ...(id === mark?.id && succeededAt !== undefined && { lastCompleteAt: succeededAt, lacks: [] }),
      ...sights.get(id),
    }
  })

  const { exclude, excludeCaches } = last?.covered ?? wanted
  const lastCompleteAt = latest(drives.map((drive) => drive.lastCompleteAt))
  const sinceMs = lastCompleteAt ?? clock.wallMs()
  return {
    jobId: job.id,
    jobName: job.name,
    lastCompleteAt,
    isOverdue: overdueAtMs(job, sinceMs, () => context.engine.timetable(stored).next(sinceMs)) <= clock.wallMs(),
    verifiedAt: latest(drives.map((drive) => drive.verifiedAt)),
    ...unread,
    hasGrown: exclude.some((pattern) => !wanted.exclude.includes(pattern)) || (excludeCaches && !wanted.excludeCaches),
    holds: standingHolds(notes, mark),
    drives,
  }
}
