// Decides, for each item of a file, what it is to the jobs that exist.
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { isRepeating, type ExclusionSet, type Schedule } from '../../../shared/schedule'
import type { SecretValues } from '../../../shared/secrets'
import type { ImportRequest } from '../../../shared/transfer'
import { checkJob } from '../../store/catalog/check-job'
import { mapSchedules, setsOf, type StoredJob } from '../../store/catalog/stored-job'
import { FORMATS } from '../formats'
import { withInlineSecretsOf } from '../inline-secrets'
import type { Installation } from '../installation'
import { linkChains } from './chains'
import { changesTo, withSecretMarksOf } from './compare'
import { mergeSets, type MergedSets } from './exclusion-sets'
import { matchJobs } from './match'
import type { PlannedJob } from './planned-job'
import type { FileReading } from './read'

export type ImportInput = ImportRequest &
  Installation & {
    /** Stored secrets by job id, for telling whether the file changes them. */
    secretValues?: [string, SecretValues][]
  }

function refuse(planned: PlannedJob, cause: Text): void {
  Object.assign(planned, { job: undefined, timetable: undefined, notes: [cause] })
}

/** Adds the job as it would be saved. */
function withJob(plan: PlannedJob): PlannedJob {
  const { item, match } = plan
  if (!item.job) return plan
  if (!match) return { ...plan, job: { ...item.job } }
  const merged = withSecretMarksOf(match.job, item.mergeInto?.(match.job) ?? item.job)
  return { ...plan, job: { ...withInlineSecretsOf(match.job, merged), id: match.job.id } }
}

/** Gives each job its timetable, or refuses it. */
function checkJobs(plan: PlannedJob[], exclusionSets: ExclusionSet[], { zone, nowMs }: Installation): void {
  const byId = new Map<string | undefined, PlannedJob>()
  for (const each of plan) {
    const { job, item } = each
    if (!job) continue
    const id = item.job?.id
    try {
      const twin = id === undefined ? undefined : byId.get(id)
      if (twin)
        throw new InvalidInput(
          twin.file === each.file
            ? msg('The id "{id}" is already used at line {line}.', { id, line: twin.item.line })
            : msg('Another file of this import holds the same job.'),
        )
      byId.set(id, each)
      each.timetable = checkJob(job, { zone, anchorMs: nowMs, ...item.progress, seed: job.id ?? '', exclusionSets })
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error
      refuse(each, item.explain?.(error) ?? error.text)
    }
  }
}

/**
 * The sets whose dates the file may replace: those that are in use, and only by jobs that the import replaces too.
 * A set that no job uses yet is the user's own work, and has nothing to do with the file.
 */
function replaceableSets(plan: PlannedJob[], existing: StoredJob[]): Set<string> {
  const replaced = new Set(
    plan.flatMap(({ job, match, choice }) => (job && match && choice === 'replace' ? match : [])),
  )
  const names = new Set([...replaced].flatMap(({ job }) => setsOf(job)))
  for (const stored of existing) if (!replaced.has(stored)) for (const name of setsOf(stored.job)) names.delete(name)
  return names
}

function useRenamedSets({ job }: PlannedJob, { renamed }: MergedSets): void {
  const inSchedule = (schedule: Schedule): Schedule =>
    isRepeating(schedule) && schedule.exclude
      ? { ...schedule, exclude: schedule.exclude.map((name) => renamed.get(name) ?? name) }
      : schedule
  if (job && renamed.size > 0) Object.assign(job, mapSchedules(job, inSchedule))
}

/** Pairs each item with the job here that it stands for, or else with one that it only resembles. */
function paired(readings: FileReading[], input: ImportInput, source: string | undefined): PlannedJob[] {
  const { choices, onConflict, jobs } = input
  const incoming = readings.flatMap(({ items, format, file }) =>
    items.map((item) => ({ item, file, reader: FORMATS[format].reader })),
  )
  const sure = matchJobs(
    incoming.map(({ item, reader }) => ({ job: item.job, keys: item.matchKeys ?? reader.matchKeys })),
    jobs,
  )
  const taken = new Set(sure)
  const likely = matchJobs(
    incoming.map(({ item, reader }, index) => ({
      job: item.job,
      keys: sure[index] ? [] : (reader.likenessKeys ?? []),
    })),
    jobs.filter((stored) => !taken.has(stored)),
  )
  const isAccepted = ({ sources = [] }: StoredJob): boolean =>
    onConflict !== undefined || (source !== undefined && sources.includes(source))

  return incoming.map(({ item, file }, index) => {
    const alike = likely[index]
    const match = alike && isAccepted(alike) ? alike : sure[index]
    const choice = choices?.[index] ?? (match && onConflict) ?? 'replace'
    return withJob({
      item,
      file,
      choice,
      match,
      similar: match ? undefined : alike,
      changes: [],
      notes: [...item.notes],
    })
  })
}

/** `source` is the file's real path, if it has one. */
export function planImport(
  readings: FileReading[],
  input: ImportInput,
  source: string | undefined,
): { plan: PlannedJob[]; sets: MergedSets } {
  const { choices, jobs, exclusionSets } = input
  const fileSets = readings.flatMap((reading) => reading.exclusionSets ?? [])
  const plan = paired(readings, input, source)
  checkJobs(plan, mergeSets(exclusionSets, fileSets, () => true).all, input)
  const existing = jobs.map(({ job }) => job)
  for (const [each, cause] of linkChains(plan, existing)) refuse(each, cause)

  const replaceable = replaceableSets(plan, jobs)
  const sets = mergeSets(exclusionSets, fileSets, (name) => replaceable.has(name))
  const secretValues = new Map(input.secretValues)
  for (const [index, each] of plan.entries()) {
    useRenamedSets(each, sets)
    const { job, match } = each
    if (!job || !match) continue
    const ofSets = setsOf(job).flatMap((name) => sets.changes.get(name) ?? [])
    each.changes = [...changesTo(match, job, input.home, secretValues.get(match.job.id)), ...ofSets]
    // With no difference there is no conflict, and the job can still be approved.
    if (each.changes.length === 0) each.choice = choices?.[index] ?? 'replace'
  }
  return { plan, sets }
}
