// How safe a job's files are, and the answers to its alerts.
import { markOf } from '../../../shared/actions/backup'
import { printable } from '../../../shared/backups/reports'
import { LIMITS } from '../../../shared/limits'
import { list, msg } from '../../../shared/messages/text'
import { Conflict, InvalidInput } from '../../../shared/problem'
import { INCOMPLETE_KEY, lossKey, PREDECESSOR_KEY, vanishedKey } from '../../actions/backup/alerts'
import { callEngine } from '../../actions/backup/call-engine'
import { readNotes, standingHolds, updateNotes, withDrive } from '../../actions/backup/notes'
import { isElsewhere } from '../../system/host'
import type { Handlers } from '../context'
import { reviseJobs } from '../jobs/save'
import { predecessorsOf } from './predecessors'
import { continuingLoss, wouldRemove } from './retention'
import { statusOf } from './status'
import { findBackup, fromFirst, isBackup, jobStores } from './target'
import { measureJob, tryDestination } from './trial'

type Calls = 'status' | 'try' | 'measure' | 'wouldRemove' | 'release' | 'leaveOut' | 'predecessors' | 'continue'

export const stateHandlers: Handlers<`backups.${Calls}`> = {
  'backups.status'(context, { job }) {
    const jobs = job === undefined ? [...context.catalog.jobs.values()].filter(isBackup) : [findBackup(context, job)]
    // Another computer's backup has its drives, and its history, over there.
    const shown = jobs.filter((stored) => job !== undefined || !isElsewhere(stored.job))
    return Promise.all(shown.map((stored) => statusOf(context, stored)))
  },

  'backups.wouldRemove': (context, { job, keep }) => wouldRemove(context, findBackup(context, job), keep),

  'backups.try': tryDestination,
  'backups.measure': measureJob,

  async 'backups.release'(context, { job: name, snapshot, drive }) {
    const { engine, home } = context
    const { job, drives } = findBackup(context, name)
    const notes = await readNotes(home, job.id)
    const held = standingHolds(notes, markOf(job.action, drives)).map((hold) => hold.snapshot)
    const emptied = Object.keys(notes.drives).filter((id) => notes.drives[id]?.vanished?.length)
    const isAll = snapshot === undefined && drive === undefined
    const names = isAll ? held : [snapshot ?? []].flat()
    const ids = isAll ? emptied : [drive ?? []].flat()
    // An alert's own answer always counts, even if the notes were lost.
    const cleared = [...names.map(lossKey), ...ids.map(vanishedKey)].filter((key) => engine.clearAlert(job.id, key))
    if (cleared.length === 0 && !names.some((each) => held.includes(each)) && !ids.some((id) => emptied.includes(id)))
      throw new InvalidInput(msg('{job} has no such held snapshot.', { job: job.name }), 'snapshot')
    await updateNotes(home, job.id, (before) =>
      ids.reduce((each, id) => withDrive(each, id, () => ({ vanished: [] })), {
        ...before,
        released: [...before.released, ...names],
      }),
    )
    context.emit({ type: 'changed', topics: ['jobs'] })
    const summary =
      names.length > 0
        ? msg('{names} may now expire like any other snapshot', { names: list(names) })
        : msg('{job} goes on without the snapshots that are gone', { job: job.name })
    return { summary, notes: [] }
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

  'backups.predecessors': (context, { job }) => predecessorsOf(context, findBackup(context, job), context.closing),

  async 'backups.continue'(context, { job: name, from, agreed }) {
    const stored = findBackup(context, name)
    const ids =
      from === undefined ? (await predecessorsOf(context, stored, context.closing)).map(({ id }) => id) : [from]
    const [id] = ids
    if (id === undefined)
      throw new InvalidInput(msg('The drive has no earlier snapshots that this backup could continue.'), 'from')
    const quoted = list(
      [...new Set(ids)].map((each) => `"${each}"`),
      'or',
    )
    if (ids.some((other) => other !== id))
      throw new InvalidInput(
        msg('Several installations have snapshots here. Name one: {ids}.', { ids: quoted }),
        'from',
      )
    const loss = agreed ? undefined : await continuingLoss(context, stored, id)
    if (loss) throw new Conflict(loss)
    const watchers = { signal: context.closing, key: stored.job.id }
    await fromFirst(await jobStores(context, stored), ({ engine, place }) =>
      callEngine(engine, 'continueFrom', { place, id }, watchers),
    )
    context.engine.clearAlert(stored.job.id, PREDECESSOR_KEY)
    context.emit({ type: 'changed', topics: ['jobs'] })
    return { summary: msg('{job} now continues the earlier snapshots', { job: stored.job.name }), notes: [] }
  },
}
