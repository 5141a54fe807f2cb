import { InvalidInput } from '../../shared/problem'
import { readCatalogFile } from '../store/catalog-reader'
import { copyDates, copyPath } from '../store/daily-copies'
import type { StoredJob } from '../store/stored-job'
import type { Handlers } from './context'
import { revised } from './save'

/** An earlier version of a job, which owes nothing from before `sinceMs` unless its schedule has been in force all along. */
function broughtBack(earlier: StoredJob, current: StoredJob | undefined, sinceMs: number): StoredJob {
  const { activeAt } = revised(earlier.job, current, sinceMs)
  const extras = earlier.extras?.filter((due) => due > sinceMs)
  return { ...earlier, activeAt, extras }
}

export const undoHandlers: Handlers<'undo' | 'copies.list' | 'copies.restore'> = {
  async undo({ catalog, clock }) {
    let summary = ''
    await catalog.edit(({ undo: [step], jobs }) => {
      if (!step) throw new InvalidInput('There is nothing to undo.')
      summary = `Undid: ${step.summary}`
      // A deleted one-off whose time came before the undo has no later slot, so it is still owed.
      const sinceMs = ({ job }: StoredJob): number =>
        job.schedule.kind === 'once' && !jobs.has(job.id) ? step.at : clock.wallMs()
      const put = step.reverse.put?.map((earlier) => broughtBack(earlier, jobs.get(earlier.job.id), sinceMs(earlier)))
      return { ...step.reverse, put, undoes: true }
    })
    return { summary, notes: [] }
  },

  async 'copies.list'({ home }) {
    const copies = []
    for (const date of await copyDates(home))
      copies.push({ date, jobCount: (await readCatalogFile(copyPath(home, date)))?.parts.jobs?.size ?? 0 })
    return copies
  },

  async 'copies.restore'({ catalog, clock, home }, { date }) {
    const copy = (await copyDates(home)).includes(date) ? await readCatalogFile(copyPath(home, date)) : undefined
    if (!copy) throw new InvalidInput(`There is no copy of the job list from ${date}.`, 'date')
    if (copy.faults.length > 0) throw new Error(`The copy from ${date} is damaged: ${copy.faults[0]}.`)
    const { jobs: earlier = new Map<string, StoredJob>(), exclusionSets } = copy.parts
    const summary = `Went back to the job list of ${date}`
    await catalog.edit(({ jobs }) => ({
      summary,
      exclusionSets,
      put: Array.from(earlier.values(), (stored) => broughtBack(stored, jobs.get(stored.job.id), clock.wallMs())),
      remove: [...jobs.keys()].filter((id) => !earlier.has(id)),
    }))
    return { summary, notes: [] }
  },
}
