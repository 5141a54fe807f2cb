// An import up to the point of saving: the report, and what to save. A preview is the same, with nothing saved.
import type { ExportedCalendar } from '../../../shared/calendars'
import { jobTraits, schedulesOf, type JobInput } from '../../../shared/job'
import { LIMITS } from '../../../shared/limits'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { hasTimes, type ExclusionSet } from '../../../shared/schedule'
import { secretValuesOf } from '../../../shared/secrets'
import type { ImportItem, ImportReport, ListedJob } from '../../../shared/transfer'
import { nextSlots } from '../../schedule/compile'
import { describeSchedule } from '../../schedule/describe'
import { setsOf, type StoredJob } from '../../store/catalog/stored-job'
import { jobTimetable } from '../../triggers/timetable'
import { masked, maskedMessage } from '../inline-secrets'
import { scheduleContextOf } from '../installation'
import { distinct } from '../reader'
import { arrivalOf, changesSchedule, type Arrival, type JobToSave } from './arrival'
import { calendarsToSave, noteOnCalendar } from './calendars'
import { checkLeadersAreChosen } from './chains'
import { noteOnSet, type MergedSets } from './exclusion-sets'
import { findMissing, unchecked } from './missing'
import { planImport, type ImportInput } from './plan'
import type { PlannedJob } from './planned-job'
import { readFiles } from './read'
import { leftFile, linkedToFile, sourceByName, sourceOf, type Leaving } from './sync'

const DEFAULT_COUNT = 3
/** Over all items, so that a long preview of a large file cannot fill the memory. */
const MAX_PREVIEWED_SLOTS = 10 * LIMITS.jobs

const NOTHING_LEFT: Leaving = { remove: [], save: [], notes: [] }

export interface PreparedImport extends Omit<ImportReport, 'written'> {
  /** `index` is the job's place in `items`, if it is in the file. */
  toSave: (JobToSave & { index?: number })[]
  /** All date sets, if any of them changes. */
  setsToSave?: ExclusionSet[]
  /** With their addresses, which the report leaves out. */
  calendarsToSave: ExportedCalendar[]
  /** The jobs whose stored secrets must be read to tell whether the file changes them. */
  secretsWanted: string[]
  /** Items whose interval goes on from the job's last run, which only the engine knows. */
  countingFromRuns: number[]
}

function invalidItemOf({ item, notes }: PlannedJob): ImportItem {
  return {
    status: 'invalid',
    line: item.line,
    name: maskedMessage(item.name),
    next: [],
    notes: notes.map(maskedMessage),
  }
}

function noteOnPast(job: JobInput): Text {
  return jobTraits(job).isSingle
    ? msg('Its time is in the past, so it will not run.')
    : msg('All its times are in the past, so it will not run.')
}

function itemOf(
  planned: PlannedJob & { job: JobInput },
  { save, approval, notes }: Arrival,
  slots: number[],
): ImportItem {
  const { item, match, similar, changes } = planned
  const { job } = masked(planned.job)
  const isOver = slots.length === 0 && schedulesOf(job).every(hasTimes)
  return {
    status: !match ? 'new' : changes.length > 0 ? 'changed' : 'same',
    line: item.line,
    name: job.name,
    job: { ...job, enabled: save ? save.job.enabled && !save.unapproved : (match?.job.enabled ?? false) },
    next: slots,
    notes: [...planned.notes, ...(isOver ? [noteOnPast(job)] : []), ...notes].map(maskedMessage),
    changes: changes.length > 0 ? changes : undefined,
    approval,
    similarTo: similar && masked(similar.job).job.name,
  }
}

/** The file's sets that are to be written. One that only jobs left out of the import would have used is not. */
function changedSets(
  plan: PlannedJob[],
  sets: MergedSets,
  saved: JobInput[],
  existing: ExclusionSet[],
): ExclusionSet[] {
  const used = new Set(saved.flatMap(setsOf))
  const named = new Set(
    plan.flatMap(({ item }) => (item.job ? setsOf(item.job) : [])).map((name) => sets.renamed.get(name) ?? name),
  )
  return sets.all.filter((set) => !existing.includes(set) && (used.has(set.name) || !named.has(set.name)))
}

function summaryOf(
  imported: number,
  removedJobs: StoredJob[],
  sets: number,
  calendars: number,
  isLinked: boolean,
): Text {
  const count = removedJobs.length
  const removed = removedJobs.every(({ job }) => job.action.kind === 'reminder')
    ? msg('{count, plural, one {# reminder} other {# reminders}}', { count })
    : msg('{count, plural, one {# job} other {# jobs}}', { count })
  if (imported > 0 && count > 0)
    return msg('Imported {imported, plural, one {# job} other {# jobs}} and removed {removed}', { imported, removed })
  if (imported > 0) return msg('Imported {imported, plural, one {# job} other {# jobs}}', { imported })
  if (count > 0) return msg('Removed {removed}', { removed })
  if (sets > 0) return msg('Imported {sets, plural, one {# list of days off} other {# lists of days off}}', { sets })
  if (calendars > 0) return msg('Imported {calendars, plural, one {# calendar} other {# calendars}}', { calendars })
  return isLinked ? msg('Noted which jobs the file holds') : msg('Nothing to import')
}

function wantsSecrets({ job, match }: PlannedJob): boolean {
  const stored = match?.secrets
  return Boolean(job && stored && Object.keys(secretValuesOf(job)).some((name) => name in stored))
}

/** The report's items, and for each the job to save, if any. */
async function arrivals(
  plan: PlannedJob[],
  sets: MergedSets,
  input: ImportInput,
): Promise<{ planned: PlannedJob; item: ImportItem; save?: JobToSave }[]> {
  const missing = await findMissing(plan)
  const jobs = [...input.jobs, ...plan].flatMap(({ job }) => job ?? [])
  const jobsById = new Map(jobs.map((job) => [job.id, job]))
  const nameOf = (id: string): string | undefined => {
    const job = jobsById.get(id)
    return job && masked(job).job.name
  }
  const options = { approve: input.enable === true, takenNames: new Set(jobs.map(({ name }) => name)) }
  const count = Math.min(input.count ?? DEFAULT_COUNT, Math.floor(MAX_PREVIEWED_SLOTS / plan.length))
  const describe = (job: JobInput): Text =>
    schedulesOf(job)
      .map((schedule) => describeSchedule(schedule, nameOf, input.zone))
      .reduce((first, further) => msg('{first}; also: {further}', { first, further }))
  const hasSeveralFiles = Boolean(input.more?.length) || new Set(plan.map(({ file }) => file)).size > 1

  return plan.map((planned) => {
    const { job, match, timetable } = planned
    const file = hasSeveralFiles ? planned.file.name : undefined
    if (!job || !timetable) return { planned, item: { ...invalidItemOf(planned), file } }
    const arrival = arrivalOf({ ...planned, job }, missing.get(planned) ?? unchecked(job), options)
    // An interval or a count that exists goes on from where it is.
    const context = match &&
      !changesSchedule(planned) && { ...scheduleContextOf(match, input), exclusionSets: sets.all }
    const slots = nextSlots(context ? jobTimetable(job, context) : timetable, input.nowMs, Math.max(count, 1))
    const item = {
      ...itemOf({ ...planned, job }, arrival, slots),
      file,
      description: describe(job),
      descriptionBefore: match && changesSchedule(planned) ? describe(match.job) : undefined,
      next: slots.slice(0, count),
    }
    return { planned, item, save: arrival.save }
  })
}

function hasTimesLeft(stored: StoredJob, input: ImportInput): boolean {
  if (!schedulesOf(stored.job).every(hasTimes)) return true
  return jobTimetable(stored.job, scheduleContextOf(stored, input)).next(input.nowMs) !== undefined
}

function listed({ job }: StoredJob): ListedJob {
  return { id: job.id, name: masked(job).job.name }
}

export async function prepareImport(input: ImportInput & { isPreview: boolean }): Promise<PreparedImport> {
  const isOneFile = !input.more?.length
  const path = isOneFile ? await sourceOf(input.path) : undefined
  if (input.sync && path === undefined)
    throw new InvalidInput(msg('To sync, give one file by its path. That is how its jobs are known the next time.'))
  const readings = readFiles(input, new Map(input.jobs.map((stored) => [stored.job.id, stored])))
  const { plan, sets } = planImport(readings, input, path)
  const arrived = await arrivals(plan, sets, input)
  const imported = arrived.flatMap(({ save }) => save?.job ?? [])
  if (!input.isPreview) checkLeadersAreChosen(plan, imported)

  const matched = new Set(plan.flatMap(({ match }) => match ?? []))
  const unmatched = input.jobs.filter((stored) => !matched.has(stored))
  // The file still has the events of these, and says itself that they are over or cancelled.
  const settled = new Set(unmatched.filter(({ job }) => readings.some((reading) => reading.supersedes?.(job))))
  const superseded = input.onConflict === 'keep' ? [] : [...settled].filter((stored) => hasTimesLeft(stored, input))

  const source = path ?? (isOneFile && input.name ? sourceByName(input.name, [...matched, ...settled]) : undefined)
  // An invalid item may be any of the absent jobs, with a typing error.
  const isWhole = plan.every(({ job }) => job)
  const absent = unmatched.filter((stored) => !settled.has(stored))
  const leaving = source && isWhole ? await leftFile(absent, plan, source) : NOTHING_LEFT
  const left = input.sync ? leaving : NOTHING_LEFT
  const offered = input.sync ? [] : leaving.remove.filter((stored) => hasTimesLeft(stored, input))
  const chosen = new Set(input.remove)
  const removed = [...superseded, ...left.remove, ...offered.filter(({ job }) => chosen.has(job.id))]
  const toSave = arrived.flatMap(({ planned, save }, index) => {
    const linked = source ? linkedToFile(planned, save, source, input.sync === true) : save
    return linked ? { ...linked, index } : []
  })
  const newSets = changedSets(plan, sets, imported, input.exclusionSets)
  const allSets = new Map([...input.exclusionSets, ...newSets].map((set) => [set.name, set]))
  const calendars = calendarsToSave(
    readings.flatMap((reading) => reading.calendars ?? []),
    input.calendars,
  )
  const indexesOf = (isWanted: (planned: PlannedJob) => unknown): number[] =>
    plan.flatMap((planned, index) => (isWanted(planned) ? index : []))

  return {
    format: readings[0]!.format,
    items: arrived.map(({ item }) => item),
    skipped: readings.flatMap(({ skipped }) => skipped).map((each) => ({ ...each, name: maskedMessage(each.name) })),
    removed: removed.map(listed),
    left: offered.filter(({ job }) => !chosen.has(job.id)).map(listed),
    exclusionSets: newSets.map(({ name }) => name),
    calendars: calendars.map(({ name }) => name),
    calendarsToSave: calendars,
    notes: [
      ...distinct(readings.flatMap(({ notes }) => notes)),
      ...newSets.map(({ name }) => noteOnSet(name, sets)),
      ...calendars.map(noteOnCalendar),
      ...left.notes,
      ...(input.sync && !isWhole ? [msg('No job is removed while the file has an invalid one.')] : []),
    ],
    summary: summaryOf(
      imported.length,
      removed,
      newSets.length,
      calendars.length,
      toSave.length + left.save.length > 0,
    ),
    toSave: input.isPreview ? [] : [...toSave, ...left.save],
    setsToSave: newSets.length > 0 ? [...allSets.values()] : undefined,
    secretsWanted: plan.filter(wantsSecrets).flatMap(({ match }) => match?.job.id ?? []),
    countingFromRuns: indexesOf(
      (each) => each.job && each.match && !changesSchedule(each) && jobTraits(each.job).countsFrom,
    ),
  }
}
