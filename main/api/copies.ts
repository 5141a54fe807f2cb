// The daily copies of the job list. Each is the list as it was before that day's first edit.
import { day, list, msg, type Text } from '../../shared/messages/text'
import { Failure, InvalidInput } from '../../shared/problem'
import type { ExclusionSet } from '../../shared/schedule'
import type { CopyPreview, Named } from '../../shared/views'
import { fromCopy } from '../engine/edits/reverse'
import { copyDates, copyPath, countJobs } from '../store/catalog/daily-copies'
import type { CatalogData } from '../store/catalog/format'
import { readDailyCopy } from '../store/catalog/reader'
import { isSame, type StoredJob } from '../store/catalog/stored-job'
import { setChanges, unionOfSets } from '../store/catalog/undo-steps'
import { retentionLosses } from './jobs/check'
import type { Handlers } from './context'

const NAMED = 10

type JobList = { jobs: ReadonlyMap<string, StoredJob>; exclusionSets: ExclusionSet[] }

async function readCopy(home: string, date: string): Promise<JobList> {
  const copy = (await copyDates(home)).includes(date) ? await readDailyCopy(home, date) : undefined
  if (!copy) throw new InvalidInput(msg('There is no copy of the job list from {date}.', { date }), 'date')
  const [fault] = copy.faults
  if (fault) throw new Failure(msg('The copy from {date} is damaged: {fault}.', { date, fault }))
  return copy.parts as CatalogData
}

/** Going back leaves alone the reminders that a calendar keeps, and those that are finished. */
function isLeftAlone({ calendar, finishedAt }: StoredJob): boolean {
  return calendar !== undefined || finishedAt !== undefined
}

/** The jobs that going back would bring back, change and remove. The first two are given as the copy has them. */
function differences(copy: JobList, now: JobList): Record<'broughtBack' | 'changed' | 'removed', StoredJob[]> {
  const earlier = [...copy.jobs.values()].filter((stored) => !isLeftAlone(stored))
  const isChanged = ({ job }: StoredJob): boolean => !isSame(job, now.jobs.get(job.id)?.job ?? job)
  return {
    broughtBack: earlier.filter(({ job }) => !now.jobs.has(job.id)),
    changed: earlier.filter(isChanged),
    removed: [...now.jobs.values()].filter((stored) => !copy.jobs.has(stored.job.id) && !isLeftAlone(stored)),
  }
}

function named(things: { name: string }[]): Named {
  return { count: things.length, names: things.slice(0, NAMED).map(({ name }) => name) }
}

function compare(copy: JobList, now: JobList): CopyPreview {
  const { broughtBack, changed, removed } = differences(copy, now)
  const present = (stored: StoredJob): { name: string } => (now.jobs.get(stored.job.id) ?? stored).job
  const sets = setChanges(now.exclusionSets, copy.exclusionSets)
  return {
    broughtBack: named(broughtBack.map(present)),
    changed: named(changed.map(present)),
    removed: named(removed.map(present)),
    setsChanged: named(sets.flatMap(({ after }) => after ?? [])),
  }
}

function namesIn({ count, names }: Named): Text {
  const more = count - names.length
  return list(more > 0 ? [...names, msg('{more, number} more', { more })] : names)
}

export const copyHandlers: Handlers<`copies.${'list' | 'preview' | 'restore'}`> = {
  async 'copies.list'({ home }) {
    const copies = []
    for (const date of await copyDates(home)) copies.push({ date, jobCount: await countJobs(copyPath(home, date)) })
    return copies
  },

  'copies.preview': async ({ catalog, home }, { date }) => compare(await readCopy(home, date), catalog),

  async 'copies.restore'(context, { date }) {
    const { edit, engine, home, secrets } = context
    const copy = await readCopy(home, date)
    return edit(async (draft) => {
      const { removed, setsChanged } = compare(copy, draft)
      const jobs = differences(copy, draft)
      const put = [...jobs.broughtBack, ...jobs.changed].map((earlier) => {
        const current = draft.jobs.get(earlier.job.id)
        // A copy keeps no secret value alive, so the one that the job has now is used where there is one.
        const ids = (earlier.secrets ?? current?.secrets) && { ...earlier.secrets, ...current?.secrets }
        return { ...fromCopy(earlier, current, engine.moment()), secrets: ids }
      })
      return {
        summary: msg('Went back to the job list from before the changes of {date}', { date: day(date) }),
        notes: [
          ...(await retentionLosses(context, put)),
          ...(removed.count > 0 ? [msg('Removed {names}.', { names: namesIn(removed) })] : []),
          ...(setsChanged.count > 0
            ? [msg('Put back the earlier dates of {names}.', { names: namesIn(setsChanged) })]
            : []),
        ],
        put: await secrets.seal(put),
        remove: jobs.removed.map(({ job }) => job.id),
        // Date sets that were made since stay.
        exclusionSets: unionOfSets(draft.exclusionSets, copy.exclusionSets),
      }
    })
  },
}
