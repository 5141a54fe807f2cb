// Decides, for each entry of a file, what it is to the jobs that exist. It is pure: a preview and an import share it.
import type { Job, JobInput } from '../../shared/job'
import { InvalidInput } from '../../shared/problem'
import type { ExclusionSet } from '../../shared/schedule'
import type { FieldChange, ImportChoice, ImportFormat, ImportRequest } from '../../shared/transfer'
import type { Timetable } from '../schedule/timetable'
import { linkChains } from './chains'
import { changesTo, withSecretMarks } from './compare'
import { mergeSets, setsUsedBy, type MergedSets } from './exclusion-sets'
import { matchJobs } from './match'
import type { Entry, Reading } from './reading'

export interface Step {
  entry: Entry
  choice: ImportChoice
  existing?: Job
  /** As it would be stored, but for the secret values that it keeps. Absent when the entry is invalid. */
  job?: JobInput
  timetable?: Timetable
  changes: FieldChange[]
  notes: string[]
}

export interface Plan {
  steps: Step[]
  sets: MergedSets
}

export interface Machine {
  jobs: Job[]
  exclusionSets: readonly ExclusionSet[]
  home: string
  newId(): string
  /** Throws InvalidInput for a job that can never be right. */
  check(job: JobInput, exclusionSets: ExclusionSet[]): Timetable
}

function refuse(step: Step, cause: string): void {
  Object.assign(step, { job: undefined, timetable: undefined, notes: [cause] })
}

function firstStep(entry: Entry, existing: Job | undefined, choice: ImportChoice): Step {
  const step: Step = { entry, choice, existing, changes: [], notes: [...entry.notes] }
  if (!entry.job) return step
  if (!existing) return { ...step, job: { ...entry.job } }
  return { ...step, job: { ...withSecretMarks(entry.onto?.(existing) ?? entry.job, existing), id: existing.id } }
}

function useRenamedSets(step: Step, { renamed }: MergedSets): void {
  const { job } = step
  if (!job || !('exclude' in job.schedule) || !job.schedule.exclude) return
  for (const name of job.schedule.exclude.filter((each) => renamed.has(each)))
    step.notes.push(`Other jobs here use a different "${name}", so this one's dates arrive as "${renamed.get(name)}".`)
  job.schedule = { ...job.schedule, exclude: job.schedule.exclude.map((name) => renamed.get(name) ?? name) }
}

export function planImport(
  reading: Reading & { format: ImportFormat },
  machine: Machine,
  { choices, onConflict }: Pick<ImportRequest, 'choices' | 'onConflict'>,
): Plan {
  const incoming = reading.entries.map((entry) => entry.job)
  const matches = matchJobs(reading.format, incoming, machine.jobs)
  const steps = reading.entries.map((entry, index) =>
    firstStep(entry, matches[index], choices?.[index] ?? (matches[index] && onConflict) ?? 'replace'),
  )

  const fileSets = reading.exclusionSets ?? []
  const visibleSets = mergeSets(machine.exclusionSets, fileSets, new Set()).all
  const linesById = new Map<string | undefined, number>()
  for (const step of steps) {
    if (!step.job) continue
    const { line, job } = step.entry
    try {
      if (job?.id !== undefined && linesById.has(job.id))
        throw new InvalidInput(`The id "${job.id}" is already used at line ${linesById.get(job.id)}.`)
      linesById.set(job?.id, line)
      step.timetable = machine.check(step.job, visibleSets)
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error
      refuse(step, reading.format === 'tickwheel' && error.field ? `${error.field}: ${error.message}` : error.message)
    }
  }
  for (const [step, cause] of linkChains(steps, machine)) refuse(step, cause)

  const replaced = new Set(steps.filter((step) => step.job && step.choice === 'replace').map((step) => step.existing))
  const pinned = new Set(machine.jobs.filter((job) => !replaced.has(job)).flatMap(setsUsedBy))
  const sets = mergeSets(machine.exclusionSets, fileSets, pinned)
  for (const [index, step] of steps.entries()) {
    useRenamedSets(step, sets)
    if (!step.job || !step.existing) continue
    const ofSets = setsUsedBy(step.job).flatMap((name) => sets.changes.get(name) ?? [])
    step.changes = [...changesTo(step.existing, step.job, machine.home), ...ofSets]
    // With no difference there is no conflict, and the job can still be approved.
    if (step.changes.length === 0) step.choice = choices?.[index] ?? 'replace'
  }
  return { steps, sets }
}
