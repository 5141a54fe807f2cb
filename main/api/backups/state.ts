// How safe a job's files are, and the answers to its alerts.
import { markOf, schemeOf } from '../../../shared/actions/backup'
import type { BackupStatus, DriveStatus } from '../../../shared/backups'
import { printable } from '../../../shared/backups/reports'
import { LIMITS } from '../../../shared/limits'
import { list, msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { INCOMPLETE_KEY, lossKey, PREDECESSOR_KEY } from '../../actions/backup/alerts'
import { callEngine } from '../../actions/backup/call-engine'
import { overdueDrives, readNotes, standingHolds, updateNotes } from '../../actions/backup/notes'
import { drivesOf, findDrive } from '../../actions/drive'
import type { Context, Handlers } from '../context'
import { reviseJobs } from '../jobs/save'
import { knownSnapshots, wouldRemove } from './retention'
import { findBackup, isBackup, jobTarget, type BackupJob } from './target'

type Calls = 'status' | 'wouldRemove' | 'release' | 'leaveOut' | 'predecessors' | 'continue'

function latest(times: (number | undefined)[]): number | undefined {
  return Math.max(0, ...times.map((time) => time ?? 0)) || undefined
}

/** A job from Tickwheel 1.0 has no notes until its next run. Its drive and its history stand in for them. */
async function withoutNotes(
  context: Context,
  stored: BackupJob,
): Promise<Pick<DriveStatus, 'snapshots' | 'lastCompleteAt'>> {
  const [snapshots = []] = await knownSnapshots(context, stored)
  const succeededAt = context.engine.marks(stored.job.id).lastSuccessAt
  const isLastComplete = snapshots.length === 0 || snapshots[0]!.warnings === 0
  const complete = snapshots.find(({ warnings }) => warnings === 0)
  return {
    snapshots: snapshots.length,
    lastCompleteAt: latest([complete?.createdAt, isLastComplete ? succeededAt : undefined]),
  }
}

async function statusOf(context: Context, stored: BackupJob): Promise<BackupStatus> {
  const { home, clock } = context
  const { job, drives: marks } = stored
  const notes = await readNotes(home, job.id)
  const mark = markOf(job.action, marks)
  const overdue = overdueDrives(job, mark, notes, clock.wallMs())
  const drives = await Promise.all(
    (mark ? drivesOf(job.action.destination, mark) : []).map(async ({ id, label, path }): Promise<DriveStatus> => {
      const { lastRunAt, lastCompleteAt, verification, space, retained = [], damage } = notes.drives[id] ?? {}
      const connected = (await findDrive(path, { id, label, mayMove: mark?.mayMove })).drive !== undefined
      const counts = { snapshots: retained.length, damagedFiles: damage?.left ?? 0 }
      const times = { lastRunAt, lastCompleteAt, verifiedAt: verification?.completedAt }
      const earlier =
        id === mark?.id &&
        !schemeOf(path) &&
        Object.keys(notes.drives).length === 0 &&
        (await withoutNotes(context, stored))
      return {
        id,
        label,
        path,
        connected,
        ...times,
        space,
        ...counts,
        ...earlier,
        overdue: overdue.has(id),
        lacks: [],
        sharesDiskWith: [],
      }
    }),
  )
  return {
    jobId: job.id,
    jobName: job.name,
    lastCompleteAt: latest(drives.map((drive) => drive.lastCompleteAt)),
    verifiedAt: latest(drives.map((drive) => drive.verifiedAt)),
    unread: notes.unread.map(({ path, reason }) => ({ path, reason })),
    unreadCount: notes.unreadCount,
    hasGrown: false,
    holds: standingHolds(notes, mark),
    drives,
  }
}

export const stateHandlers: Handlers<`backups.${Calls}`> = {
  'backups.status'(context, { job }) {
    const jobs = job === undefined ? [...context.catalog.jobs.values()].filter(isBackup) : [findBackup(context, job)]
    return Promise.all(jobs.map((stored) => statusOf(context, stored)))
  },

  'backups.wouldRemove': (context, { job, keep }) => wouldRemove(context, findBackup(context, job), keep),

  async 'backups.release'(context, { job: name, snapshot }) {
    const { job, drives } = findBackup(context, name)
    const mark = markOf(job.action, drives)
    const held = standingHolds(await readNotes(context.home, job.id), mark).map((hold) => hold.snapshot)
    // An alert's own answer always counts, even if the notes were lost.
    const names = snapshot === undefined ? held : [snapshot]
    const hadAlert = names.map((each) => context.engine.clearAlert(job.id, lossKey(each))).some(Boolean)
    if (!hadAlert && !names.some((each) => held.includes(each)))
      throw new InvalidInput(msg('{job} has no such held snapshot.', { job: job.name }), 'snapshot')
    await updateNotes(context.home, job.id, (notes) => ({ ...notes, released: [...notes.released, ...names] }))
    context.emit({ type: 'changed', topics: ['jobs'] })
    return { summary: msg('{names} may now expire like any other snapshot', { names: list(names) }), notes: [] }
  },

  async 'backups.leaveOut'(context, { job: name, paths: given }) {
    const target = findBackup(context, name)
    const { job } = target
    const paths = given ?? (await readNotes(context.home, job.id)).unread.map(({ origin }) => origin)
    if (paths.length === 0)
      throw new InvalidInput(msg('The last run of {job} could read everything.', { job: job.name }))
    const what = paths.length === 1 ? printable(paths[0]!) : msg('{count, number} paths', { count: paths.length })
    const change = await reviseJobs(
      context,
      [target],
      msg('Left {what} out of {job}', { what, job: job.name }),
      (stored) => {
        if (!isBackup(stored)) return stored
        const exclude = [...new Set([...(stored.job.action.exclude ?? []), ...paths])]
        if (exclude.length > LIMITS.listItems)
          throw new InvalidInput(msg('These are too many paths to list. Exclude the folder that they are in.'), 'paths')
        return { ...stored, job: { ...stored.job, action: { ...stored.job.action, exclude } } }
      },
    )
    context.engine.clearAlert(job.id, INCOMPLETE_KEY)
    return { ...change, notes: [msg('Their last copies go when the snapshots that hold them expire.')] }
  },

  async 'backups.predecessors'(context, { job }) {
    const { engine, place } = await jobTarget(context, findBackup(context, job))
    return callEngine(engine, 'predecessors', place, { signal: context.closing })
  },

  async 'backups.continue'(context, { job: name, from }) {
    const stored = findBackup(context, name)
    const { engine, place } = await jobTarget(context, stored)
    const watchers = { signal: context.closing, key: stored.job.id }
    const found = (await callEngine(engine, 'predecessors', place, watchers)).filter(({ id }) => id === (from ?? id))
    const [predecessor] = found
    if (!predecessor)
      throw new InvalidInput(msg('The drive has no snapshots of this job from another installation.'), 'from')
    if (found.length > 1)
      throw new InvalidInput(
        msg('Several installations have snapshots here. Name one: {ids}.', {
          ids: list(
            found.map(({ id }) => `"${id}"`),
            'or',
          ),
        }),
        'from',
      )
    await callEngine(engine, 'continueFrom', { place, id: predecessor.id }, watchers)
    context.engine.clearAlert(stored.job.id, PREDECESSOR_KEY)
    const { snapshots, host } = predecessor
    const summary = msg('{job} now continues {snapshots, plural, one {# snapshot} other {# snapshots}} from {host}', {
      job: stored.job.name,
      snapshots,
      host,
    })
    return { summary, notes: [] }
  },
}
