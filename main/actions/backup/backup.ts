// A backup job's run: the order for its engine, and the engine's report as an outcome with alerts.
import { hostname } from 'node:os'
import { deletedMs, engineOf, keepOf, markOf, schemeOf, type BackupAction } from '../../../shared/actions/backup'
import type { DriveMark, Predecessor } from '../../../shared/backups'
import { holdText, problemText, vanishedText } from '../../../shared/backups/reports'
import { givenUpText, roomQuestionText, together, type Removal, type RoomQuestion } from '../../../shared/backups/room'
import type { Job } from '../../../shared/job'
import { say } from '../../../shared/messages/say'
import { list, msg, sentences, size, type Text } from '../../../shared/messages/text'
import { Failure, textOf } from '../../../shared/problem'
import { unsetSecrets } from '../../../shared/secrets'
import { secretsFolder } from '../../store/secrets/secrets-file'
import { errorCode, hasCode } from '../../system/files'
import { expandPath, pipeFile, redirectFile } from '../../system/paths'
import { system } from '../../system/system'
import type { ActionAlert, ActionRequest, ActionResult, Perform } from '../action'
import { drivesOf, findDrive } from '../drive'
import type { Drive } from '../drive-identity'
import * as alerts from './alerts'
import { callEngine } from './call-engine'
import type { BackupOrder, BackupReport, OwnPlace, RoomNews } from './engines/engine'
import { causeOf, isOutOfRoom, REFUSED } from './errors'
import {
  coverageOf,
  notesFor,
  overdueDrives,
  readNotes,
  recordsFolder,
  standingHolds,
  updateNotes,
  vanishedOf,
  withDrive,
  withFound,
  withoutSnapshots,
  withRoom,
  type Notes,
} from './notes'
import { withReading } from './trusted-time'

const LOST_DRIVE = ['EIO', 'ENODEV', 'ENXIO', 'ENOTCONN', 'ESTALE', 'EHOSTDOWN', 'ETIMEDOUT']
const NAMED_TROUBLES = 3

/** What one run had to do about a full drive. */
interface Shortage {
  givenUp?: Removal
  question?: RoomQuestion
}

/** As for a script, the PATH is the login shell's. */
export function withPath(env: Record<string, string>): Promise<Record<string, string>> {
  return system.shells.environment({ PATH: process.env.PATH ?? '' }, env)
}

/** The job must have its secret values. */
export async function placeOf(
  { job, home, installationId }: Pick<ActionRequest, 'job' | 'home' | 'installationId'>,
  location: string,
  notes: Notes,
): Promise<OwnPlace> {
  const { env, uploadLimit } = job.action as BackupAction
  const [unset] = unsetSecrets(job.action)
  if (unset)
    throw new Failure(msg('The secret {unset} has no value on this computer. Edit the job to give it one.', { unset }))
  return {
    location,
    owner: { installationId, jobId: job.id, jobName: job.name, host: hostname() },
    env: env && (await withPath(env as Record<string, string>)),
    uploadLimit,
    cache: recordsFolder(home),
    isKnown: schemeOf(location) !== undefined && location in notes.drives,
  }
}

/** Which files the job takes in. */
export function selectionOf(
  { sources, exclude = [], excludeCaches }: BackupAction,
  home: string,
): Pick<BackupOrder, 'sources' | 'exclude' | 'excludeCaches' | 'neverCopy'> {
  return {
    sources: sources.map(expandPath),
    exclude: exclude.map((pattern) => pattern.replace(/^~(?=[\\/])/, () => expandPath('~'))),
    excludeCaches,
    neverCopy: [secretsFolder(home), redirectFile(home), pipeFile(home)],
  }
}

async function failureReason(error: unknown, drive: Drive, hasHolds: boolean): Promise<Text> {
  const { label } = drive
  const cause = causeOf(error)
  const whole = msg('Earlier snapshots are whole.')
  if (hasCode(error, 'STOPPED', 'HUNG')) return sentences(cause, whole)
  if (!(await findDrive(drive.path, drive)).drive)
    return sentences(msg('{label} was disconnected during the backup.', { label }), whole)
  if (isOutOfRoom(error))
    return sentences(
      msg('{label} is full: {cause}. Free some space, or leave some files out.', { label, cause }),
      hasHolds && msg('Snapshots that are held after a loss cannot make room until you have answered.'),
    )
  if (errorCode(error) === undefined || hasCode(error, REFUSED)) return textOf(error)
  return sentences(
    hasCode(error, ...LOST_DRIVE)
      ? msg('{label} stopped answering ({cause}), as if disconnected.', { label, cause })
      : msg('The backup could not be written to {label}: {cause}.', { label, cause }),
    whole,
  )
}

function summary({ snapshot: { name, files, bytes, isNew }, copied }: BackupReport): Text {
  const amount = (count: number, total: number): Text =>
    msg('{files, plural, one {# file} other {# files}} ({bytes})', { files: count, bytes: size(total) })
  if (!isNew) return msg('Nothing has changed since snapshot {name}.', { name })
  const all = amount(files, bytes)
  if (!copied) return msg('Snapshot {name} holds {all}.', { name, all })
  return msg('Snapshot {name} holds {all}; {copied} had to be copied.', {
    name,
    all,
    copied: amount(copied.files, copied.bytes),
  })
}

function unmatchedText(patterns: string[]): Text {
  return msg(
    '{count, plural, one {The exclusion {patterns} matches} other {The exclusions {patterns} match}} nothing.',
    {
      count: patterns.length,
      patterns: list(patterns.map((pattern) => `"${pattern}"`)),
    },
  )
}

function withReport(earlier: Notes, report: BackupReport, action: BackupAction, driveId: string): Notes {
  const { unread, unreadCount, unmatched, space, verification, retained, remnants, holds, damage } = report
  const notes = withFound(notesFor(action, earlier), driveId, report.found)
  const { vanished, lastCompleteAt } = notes.drives[driveId] ?? {}
  const times = { lastRunAt: Date.now(), lastCompleteAt: unreadCount === 0 ? Date.now() : lastCompleteAt }
  const drive = {
    ...times,
    covered: coverageOf(action),
    space,
    verification,
    retained,
    remnants,
    holds,
    damage,
    vanished,
  }
  const drives = { ...notes.drives, [driveId]: drive }
  const held = Object.values(drives).flatMap((each) => each.holds.map(({ snapshot }) => snapshot))
  const released = notes.released.filter((name) => held.includes(name))
  const incompleteRuns = unreadCount && notes.incompleteRuns + 1
  return {
    drives,
    unread,
    unreadCount,
    unmatched,
    released,
    incompleteRuns,
    room: notes.room,
    readings: notes.readings,
  }
}

/** Those of the job's other drives stand too. */
function standingAlerts(
  job: Job,
  notes: Notes,
  mark: DriveMark,
  current: Drive,
  predecessor?: Predecessor,
): ActionAlert[] {
  const nowMs = Date.now()
  const overdue = overdueDrives(job, mark, notes, nowMs)
  const ofDrives = drivesOf(current.path, mark).flatMap((drive) => {
    const { damage, lastCompleteAt } = notes.drives[drive.id] ?? {}
    const vanished = vanishedOf(notes.drives[drive.id])
    const overdueMs = drive.id === current.id ? undefined : overdue.get(drive.id)
    const failure = notes.failures?.[drive.id]
    const { givenUp, question } = notes.room?.[drive.id] ?? {}
    return [
      question && alerts.fullAlert(job, question, drive),
      givenUp && alerts.givenUpAlert(job, givenUp, drive),
      vanished && alerts.vanishedAlert(job, vanished, drive),
      failure && alerts.failedDriveAlert(job, failure, drive),
      damage && damage.found + damage.left > 0 && alerts.damageAlert(job, damage, drive),
      overdueMs &&
        alerts.overdueDriveAlert(job, drive, { ageMs: lastCompleteAt && Math.abs(nowMs - lastCompleteAt), overdueMs }),
    ]
  })
  return [
    ...standingHolds(notes, mark).map((hold) => alerts.lossAlert(job, hold)),
    notes.incompleteRuns > 1 && alerts.incompleteAlert(job, notes),
    predecessor && alerts.predecessorAlert(job, predecessor),
    ...ofDrives,
  ].filter((alert): alert is ActionAlert => Boolean(alert))
}

async function conclude(
  request: ActionRequest,
  report: BackupReport & Shortage,
  mark: DriveMark,
  drive: Drive,
  /** Why other connected drives could not be used, by their ids. */
  failures: Record<string, Text>,
): Promise<ActionResult> {
  const { job, home } = request
  const troubles = [...Object.values(failures), ...report.troubles.slice(0, NAMED_TROUBLES)]
  const before = await readNotes(home, job.id)
  const change = (notes: Notes): Notes => ({
    ...withReport(notes, report, job.action as BackupAction, drive.id),
    failures,
  })
  const notes = await updateNotes(home, job.id, change).catch((error: unknown) => {
    troubles.push(
      msg('The state of the backup could not be saved in {home}: {cause}.', { home, cause: causeOf(error) }),
    )
    return change(before)
  })

  for (const problem of report.unread)
    request.write(`${say(msg('Warning: {problem}.', { problem: problemText(problem) }))}\n`)
  if (report.unmatched.length > 0) request.write(`${say(unmatchedText(report.unmatched))}\n`)
  const newlyUnmatched = report.unmatched.filter((pattern) => !before.unmatched.includes(pattern))
  const vanished = vanishedOf(notes.drives[drive.id])
  const warnings = sentences(
    vanished && vanishedText(vanished, drive.label),
    ...standingHolds(notes, mark).slice(0, 1).map(holdText),
    report.unreadCount > 0 && alerts.unreadText(report),
    report.damage.found > 0 && alerts.damageText(report.damage, drive.label),
    report.givenUp && givenUpText(report.givenUp, drive.label),
    ...troubles,
  )
  return {
    outcome: warnings ? 'warning' : 'succeeded',
    reason: sentences(
      warnings,
      summary(report),
      Boolean(mark.also?.length) && msg('It is on {label}.', { label: drive.label }),
      ...(report.remarks ?? []),
      newlyUnmatched.length > 0 && unmatchedText(newlyUnmatched),
    ),
    incomplete: report.unreadCount > 0,
    alerts: standingAlerts(job, notes, mark, drive, report.predecessors[0]),
  }
}

/** Fills in `shortage`, and notes it, also where the run fails. */
async function backUpTo(drive: Drive, request: ActionRequest, notes: Notes, shortage: Shortage): Promise<BackupReport> {
  const { job, home, signal } = request
  const action = job.action as BackupAction
  const order: BackupOrder = {
    place: await placeOf(request, drive.path, notes),
    driveId: drive.id,
    ...selectionOf(action, home),
    keep: keepOf(action),
    readings: notes.readings,
    released: notes.released,
    verification: notes.drives[drive.id]?.verification,
  }
  const removed: string[] = []
  const onRoom = (news: RoomNews): void => {
    if ('question' in news) return void (shortage.question = news.question)
    shortage.givenUp = together(shortage.givenUp, news.givenUp)
    removed.push(...news.names)
  }
  const withShortage = (now: Notes): Notes => {
    const earlier = now.room?.[drive.id]?.givenUp
    const givenUp = shortage.givenUp ? together(earlier, shortage.givenUp) : earlier
    return withRoom(withoutSnapshots(now, drive.id, removed), drive.id, { givenUp, question: shortage.question })
  }
  let report: BackupReport | undefined
  try {
    report = await callEngine(engineOf(action), 'backUp', order, {
      signal,
      key: job.id,
      onProgress: (progress) => request.onProgress(progress),
      onLog: (line) => request.write(`${say(line)}\n`),
      onRoom,
    })
    return report
  } finally {
    const isAnswered = report !== undefined && notes.room?.[drive.id]?.question !== undefined
    // The run's own reason matters more than a data folder that cannot be written.
    if (isAnswered || Object.keys(shortage).length > 0) await updateNotes(home, job.id, withShortage).catch(() => {})
  }
}

function shortageText({ givenUp, question }: Shortage, { label }: Drive): Text {
  return sentences(
    givenUp && givenUpText(givenUp, label),
    question && roomQuestionText(question),
    question && msg('Nothing of that is removed until you agree, in its alert or with "tickwheel make-room".'),
  )
}

/** The clock is noted before the run, since one that is cut off may have dated a snapshot by it all the same. */
async function notesForRun({ job, home }: ActionRequest): Promise<Notes> {
  const action = job.action as BackupAction
  const notes = notesFor(action, await readNotes(home, job.id))
  const readings = withReading(notes.readings ?? [], Date.now(), deletedMs(keepOf(action)))
  // A data folder that cannot be written is reported once the snapshot is safe.
  if (readings !== notes.readings) await updateNotes(home, job.id, (now) => ({ ...now, readings })).catch(() => {})
  return { ...notes, readings }
}

/** Of several connected drives, the one that was used longest ago is tried first. If it fails, the next one is. */
export const performBackup: Perform = async (request) => {
  const { job, home, signal } = request
  const action = job.action as BackupAction
  const { destination } = action
  const fail = (reason: Text): ActionResult => ({ outcome: 'failed', reason })
  const mark = markOf(action, request.drives)
  if (!mark)
    return fail(
      msg('{destination} was never approved for this job. Connect it and save the job again.', { destination }),
    )
  const notes = await notesForRun(request)
  // A drive that was last used by a clock that was far ahead must not wait for that day.
  const found = await findDrive(destination, mark, (id) => -Math.abs(Date.now() - (notes.drives[id]?.lastRunAt ?? 0)))
  if (!found.drive) return fail(found.absence.reason)

  const failures: Record<string, Text> = {}
  let hasNews = false
  for (const drive of found.connected) {
    const shortage: Shortage = {}
    try {
      const report = await backUpTo(drive, request, notes, shortage)
      return await conclude(request, { ...report, ...shortage }, mark, drive, failures)
    } catch (error) {
      const hasHolds = standingHolds(notes, drive).length > 0
      failures[drive.id] = sentences(await failureReason(error, drive, hasHolds), shortageText(shortage, drive))
      hasNews ||= Object.keys(shortage).length > 0
      const markStale = (notes: Notes): Notes => withDrive(notes, drive.id, () => ({ isStale: true }))
      // The run's own reason matters more than a data folder that cannot be written.
      await updateNotes(home, job.id, markStale).catch(() => {})
      if (signal.aborted) break
    }
  }
  // A fault of a source is the same on every drive, and is told once.
  const reasons = new Map(Object.values(failures).map((reason) => [say(reason), reason]))
  const standing = hasNews ? standingAlerts(job, await readNotes(home, job.id), mark, found.drive) : undefined
  return { ...fail(sentences(...reasons.values())), alerts: standing }
}
