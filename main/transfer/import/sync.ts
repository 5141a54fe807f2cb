// Which files each job came from, so that a later import can remove the jobs that have left a file, and no others.
//
// A source is a file's real path. The window knows only a file's name, and many files share one, so there the source is
// a made-up folder and that name.
import { realpath, stat } from 'node:fs/promises'
import { basename, isAbsolute } from 'node:path'
import { msg, type Text } from '../../../shared/messages/text'
import type { StoredJob } from '../../store/catalog/stored-job'
import { newId } from '../../store/catalog/undo-steps'
import { hasCode } from '../../system/files'
import { isMeantToRun } from '../installation'
import type { JobToSave } from './arrival'
import type { PlannedJob } from './planned-job'

/** A dotfile is often reached through a link, so a file is known by its real path. */
export function sourceOf(path: string | undefined): Promise<string | undefined> {
  return path === undefined ? Promise.resolve(undefined) : realpath(path).catch(() => path)
}

/** "work.ics" for "work (2).ics", which is what a browser calls a later download. */
function firstName(source: string): string {
  return basename(source).replace(/ ?\(\d+\)(?=\.\w+$)/, '')
}

/** For a file with no path: the source of that name that some of its jobs came from, or else a new one. */
export function sourceByName(name: string, held: StoredJob[]): string {
  const earlier = held.flatMap(({ sources = [] }) => sources).find((source) => firstName(source) === firstName(name))
  return earlier ?? `${newId()}/${firstName(name)}`
}

/** Saves the job as it is, but for the files that it came from. */
function withSources(stored: StoredJob, sources: string[]): JobToSave {
  return { job: { ...stored.job, enabled: isMeantToRun(stored) }, unapproved: stored.unapproved === true, sources }
}

/** What to save for an item of the file. A sync also links a job that it leaves unchanged. A copy belongs to no file. */
export function linkedToFile(
  { job, match, choice }: PlannedJob,
  save: JobToSave | undefined,
  source: string,
  isSync: boolean,
): JobToSave | undefined {
  const sources = [...new Set([...(match?.sources ?? []), source])]
  if (save) return save.copyOf === undefined ? { ...save, sources } : save
  const isNewLink = isSync && job && match && choice === 'replace' && !match.sources?.includes(source)
  return isNewLink ? withSources(match, sources) : undefined
}

/** The files of these jobs that were moved or deleted since. One that cannot be looked at may still be there. */
async function goneFiles(jobs: StoredJob[]): Promise<Set<string>> {
  const gone = new Set<string>()
  for (const path of new Set(jobs.flatMap(({ sources = [] }) => sources))) {
    const isGone = await stat(path).then(
      () => false,
      (error: unknown) => hasCode(error, 'ENOENT', 'ENOTDIR'),
    )
    if (isGone && isAbsolute(path)) gone.add(path)
  }
  return gone
}

export interface Leaving {
  remove: StoredJob[]
  save: JobToSave[]
  notes: Text[]
}

/** Of the jobs that the file no longer has, those that no other file holds are removed. The others only forget it. */
export async function leftFile(absent: StoredJob[], plan: PlannedJob[], source: string): Promise<Leaving> {
  const gone = await goneFiles(absent)
  const left = absent.filter(({ sources }) => sources?.includes(source))
  const others = ({ sources = [] }: StoredJob): string[] =>
    sources.filter((each) => each !== source && isAbsolute(each) && !gone.has(each))
  // A file that is gone, and held jobs of this one, is probably this one under its old name. That is too little to remove by.
  const oldNames = new Set(plan.flatMap(({ match }) => match?.sources ?? []).filter((each) => gone.has(each)))
  const notes = [...oldNames].flatMap((file) => {
    const count = absent.filter(({ sources = [] }) => sources.includes(file) && !sources.includes(source)).length
    return count === 0
      ? []
      : msg(
          '{file} is gone. {count, plural, one {# job} other {# jobs}} from it, which this file never held, will stay until you remove {count, plural, one {it} other {them}}.',
          { file, count },
        )
  })
  return {
    remove: left.filter((stored) => others(stored).length === 0),
    save: left.filter((stored) => others(stored).length > 0).map((stored) => withSources(stored, others(stored))),
    notes,
  }
}
