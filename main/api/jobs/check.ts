import { actionKind } from '../../../shared/action'
import type { ActionPath } from '../../../shared/actions/kind'
import { SECOND_MS } from '../../../shared/duration'
import { schedulesOf, type JobInput } from '../../../shared/job'
import { LIMITS } from '../../../shared/limits'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput, textOf } from '../../../shared/problem'
import type { ExclusionSet } from '../../../shared/schedule'
import { checkJob as checkAnywhere } from '../../store/catalog/check-job'
import { checkExclusionSet } from '../../schedule/exclusions'
import type { ScheduleStarts, Timetable } from '../../schedule/timetable'
import { leadersOf, setsOf, type StoredJob } from '../../store/catalog/stored-job'
import { hasCode } from '../../system/files'
import { HelperPool } from '../../system/helper-process'
import { isElsewhere } from '../../system/host'
import { expandPath } from '../../system/paths'
import { retentionLoss } from '../backups/retention'
import type { Context } from '../context'
import type { PathFunctions } from './saved-paths.helper'

const PATH_TIMEOUT_MS = 10 * SECOND_MS
const JOBS_NAMED = 10

const paths = new HelperPool<PathFunctions>('saved-paths')

/** Checks the job against this machine's zone and date sets. Returns its slots as of a save now. */
export function checkJob(
  { catalog, clock, platform }: Context,
  job: JobInput,
  options: {
    exclusionSets?: readonly ExclusionSet[]
    zone?: string
    nowMs?: number
    /** Where its schedules start, if not now. */
    starts?: ScheduleStarts
  } = {},
): Timetable {
  return checkAnywhere(job, {
    zone: options.zone ?? platform.zone(),
    anchorMs: options.nowMs ?? clock.wallMs(),
    ...options.starts,
    seed: job.id ?? '',
    exclusionSets: options.exclusionSets ?? catalog.exclusionSets,
  })
}

export function checkExclusionSets(sets: ExclusionSet[], jobs: Iterable<StoredJob>): void {
  const limit = LIMITS.listItems
  if (sets.length > limit)
    throw new InvalidInput(msg('There can be {limit, number} lists of days off at most.', { limit }))
  const names = new Set<string>()
  for (const set of sets) {
    checkExclusionSet(set)
    if (names.has(set.name))
      throw new InvalidInput(msg('Two lists of days off are named "{name}".', { name: set.name }), 'set.name')
    names.add(set.name)
  }
  for (const { job } of jobs) {
    const set = setsOf(job).find((name) => !names.has(name))
    if (set)
      throw new InvalidInput(msg('The list of days off "{set}" is still used by {name}.', { set, name: job.name }))
  }
}

function circleOf(chain: StoredJob[]): InvalidInput {
  const names = chain
    .slice(-JOBS_NAMED)
    .map(({ job }): Text => job.name)
    .reduceRight((leader, name) => msg('{name} after {leader}', { name, leader }))
  return new InvalidInput(msg('These jobs would start each other for ever: {names}.', { names }), 'schedule.job')
}

/** Refuses a chain of followers that leads back to where it began. The search is depth first, with a stack of its own. */
export function checkCycles(changed: StoredJob[], jobs: ReadonlyMap<string, StoredJob>): void {
  const states = new Map<StoredJob, 'on-path' | 'cleared'>()
  const path: StoredJob[] = []
  const toVisit = [changed.toReversed()]
  while (toVisit.length > 0) {
    const next = toVisit.at(-1)?.pop()
    if (!next) {
      toVisit.pop()
      const cleared = path.pop()
      if (cleared) states.set(cleared, 'cleared')
    } else if (states.get(next) === 'on-path') throw circleOf([...path, next])
    else if (!states.has(next)) {
      states.set(next, 'on-path')
      path.push(next)
      toVisit.push(leadersOf(next.job).flatMap((id) => jobs.get(id) ?? []))
    }
  }
}

function pathsOf(job: JobInput): ActionPath[] {
  if (isElsewhere(job)) return []
  const own = actionKind(job.action)
    .paths(job.action)
    // The command before a backup may be what makes its sources.
    .filter(({ is }) => is !== 'file-or-folder' || job.runBefore === undefined)
    .map((each) => ({ ...each, field: `action.${each.field}` }))
  const watched = schedulesOf(job).flatMap((schedule, place) =>
    ('folders' in schedule ? schedule.folders : []).map((path, index): ActionPath => ({
      path,
      field: `${place === 0 ? 'schedule' : `also.${place - 1}`}.folders.${index}`,
      is: 'file-or-folder',
    })),
  )
  return [...own, ...watched]
}

/** Refuses a path that is not there. One that the job already had may be on a drive that is unplugged just now. */
export async function checkPaths(job: JobInput, before: JobInput | undefined, signal: AbortSignal): Promise<void> {
  const known = new Set(before && pathsOf(before).map(({ path, is }) => `${is} ${path}`))
  for (const { path, field, is } of pathsOf(job)) {
    if (is === 'drive' || known.has(`${is} ${path}`)) continue
    const expanded = expandPath(path)
    const isFolder = await paths
      .call('isFolder', expanded, { timeoutMs: PATH_TIMEOUT_MS, key: expanded, signal })
      .catch((error) => {
        if (!hasCode(error, 'ENOENT', 'ENOTDIR'))
          throw new InvalidInput(msg('{path} cannot be reached. {cause}', { path, cause: textOf(error) }), field)
        if (path === path.trim()) throw new InvalidInput(msg('The folder {path} does not exist.', { path }), field)
        throw new InvalidInput(msg('"{path}" does not exist. It begins or ends with a space.', { path }), field)
      })
    if (is === 'folder' && !isFolder) throw new InvalidInput(msg('{path} is a file, not a folder.', { path }), field)
  }
}

/** What it would cost in snapshots to put these versions in place of the jobs as they are. */
export async function retentionLosses(context: Context, versions: StoredJob[] = []): Promise<Text[]> {
  const losses: Text[] = []
  for (const { job } of versions) {
    const before = context.catalog.jobs.get(job.id)
    const loss = before && (await retentionLoss(context, before, job))
    if (loss) losses.push(loss)
  }
  return losses
}
