import { actionKind } from '../../../shared/action'
import type { Input } from '../../../shared/api'
import { schedulesOf, type Job } from '../../../shared/job'
import { currentLanguage, say } from '../../../shared/messages/say'
import { traitsOf } from '../../../shared/schedule'
import { searchable } from '../../../shared/words'
import type { StoredJob } from '../../store/catalog/stored-job'
import { isElsewhere } from '../../system/host'
import type { Context } from '../context'

function searchTextOf({ name, tags = [], action }: Job): string {
  const kind = actionKind(action)
  const paths = kind.paths(action).map(({ path }) => path)
  return searchable([name, ...tags, say(kind.summary(action) ?? ''), ...paths].join('\n'))
}

function hasWords(job: Job, words: string[]): boolean {
  const text = searchTextOf(job)
  return words.every((word) => text.includes(word))
}

export function allTags({ catalog }: Context): string[] {
  const tags = [...catalog.jobs.values()].flatMap(({ job, finishedAt }) => (finishedAt ? [] : (job.tags ?? [])))
  return [...new Set(tags)].sort()
}

/** The jobs that have the tag and every word of the search, oldest first unless sorted by name. */
export function matchingJobs(
  { catalog, engine }: Context,
  { search = '', tag, startedBy, troubled, finished = false, sort, language = currentLanguage() }: Input<'jobs.list'>,
): StoredJob[] {
  const words = searchable(search).split(/\s+/).filter(Boolean)
  const own = [...catalog.jobs.values()].filter((stored) => !catalog.calendarOf(stored))
  const found = own.filter(
    ({ job, finishedAt }) =>
      (finishedAt !== undefined) === finished &&
      (tag === undefined || job.tags?.includes(tag)) &&
      (!troubled || engine.marks(job.id).failing || engine.marks(job.id).overdue) &&
      (!startedBy ||
        (job.enabled &&
          !isElsewhere(job) &&
          schedulesOf(job).some((each) => traitsOf(each).startedBy === startedBy))) &&
      (words.length === 0 || hasWords(job, words)),
  )
  if (sort !== 'name') return found
  // English stands in for every language that has no catalogue, and those keep the system's order.
  const { compare } = new Intl.Collator(language === 'en' ? undefined : language, { numeric: true })
  return found.sort((a, b) => compare(a.job.name, b.job.name))
}
