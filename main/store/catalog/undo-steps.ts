// An undo step holds each thing that an edit touched, as it was before and after. That is enough to reverse it later.
import * as v from 'valibot'
import type { Text } from '../../../shared/messages/text'
import { exclusionSetSchema, type ExclusionSet } from '../../../shared/schedule'
import { DEFAULT_SETTINGS, settingsSchema, type Settings } from '../../../shared/settings'
import type { JournalChange } from '../journal/entries'
import { storedCalendarSchema, type StoredCalendar } from './stored-calendar'
import { isSame, pauseSchema, textSchema, type Pause, type StoredJob } from './stored-job'

const STEPS_KEPT = 20
/** Steps before the newest are dropped past this many jobs, since every write carries them. */
const JOBS_KEPT = 1000
/** This many dates of a date set count as one job there. */
const DATES_PER_JOB = 1000

/** One side is absent for something that was added or removed. */
interface Versions<Thing> {
  before?: Thing
  after?: Thing
}

export interface JobChange extends Versions<StoredJob> {
  /** The edit cancelled a run that was waiting to start. */
  endedWait?: boolean
  /** When the runs were due that events had set for later, and that the edit cancelled. */
  endedDelays?: number[]
}

export interface UndoStep {
  id: string
  summary: Text
  at: number
  /** The step undid the change that `summary` names, so reversing it is redo. */
  isUndo?: boolean
  /** The step is an answer to the inbox, such as Done. */
  isAnswer?: boolean
  jobs: JobChange[]
  journal?: JournalChange[]
  sets?: Versions<ExclusionSet>[]
  calendars?: Versions<StoredCalendar>[]
  settings?: Required<Versions<Settings>>
  scriptsPause?: Versions<Pause>
}

/** Settings that a later version added have their defaults. */
export const storedSettingsSchema = v.pipe(
  v.partial(settingsSchema),
  v.transform((given) => ({ ...DEFAULT_SETTINGS, ...given }) as Settings),
)

function versions<Schema extends v.GenericSchema>(schema: Schema) {
  return { before: v.optional(schema), after: v.optional(schema) }
}

const journalChangeSchema = v.object({ before: v.object({}), after: v.object({}) })

/** A step's `after` may be the id of one of `jobs`. */
export function undoSchema(
  jobs: ReadonlyMap<string, StoredJob>,
  jobSchema: v.GenericSchema<unknown, StoredJob>,
): v.GenericSchema<unknown, UndoStep[]> {
  const current = v.pipe(
    v.string(),
    v.transform((id) => jobs.get(id)),
  )
  const jobChange = v.object({
    before: v.optional(jobSchema),
    after: v.optional(v.union([current, jobSchema])),
    endedWait: v.optional(v.boolean()),
    endedDelays: v.optional(v.array(v.number())),
  })
  return v.array(
    v.object({
      id: v.string(),
      summary: textSchema,
      at: v.number(),
      isUndo: v.optional(v.boolean()),
      isAnswer: v.optional(v.boolean()),
      jobs: v.pipe(
        v.array(jobChange),
        v.filterItems(({ before, after }) => Boolean(before ?? after)),
      ),
      journal: v.optional(v.array(v.custom<JournalChange>((change) => v.is(journalChangeSchema, change)))),
      sets: v.optional(v.array(v.object(versions(exclusionSetSchema)))),
      calendars: v.optional(v.array(v.object(versions(storedCalendarSchema)))),
      settings: v.optional(v.object({ before: storedSettingsSchema, after: storedSettingsSchema })),
      scriptsPause: v.optional(v.object(versions(pauseSchema))),
    }),
  )
}

/** For a job or an undo step. */
export function newId(): string {
  return Math.floor(Math.random() * 36 ** 10)
    .toString(36)
    .padStart(10, '0')
}

/** Whether an undo that names no step may take this one. Settings and undos are reached only by their ids. */
export function isInUndoOrder(step: UndoStep): boolean {
  return !step.isUndo && !step.settings
}

/** The newest version of a job that undo can bring back. */
export function lastUndoable(steps: readonly UndoStep[], jobId: string): StoredJob | undefined {
  return steps.flatMap(({ jobs }) => jobs).find(({ before }) => before?.job.id === jobId)?.before
}

function sizeOf({ jobs, sets = [] }: UndoStep): number {
  const dates = sets.reduce((sum, { before, after }) => sum + ((before ?? after)?.dates.length ?? 0), 0)
  return jobs.length + Math.floor(dates / DATES_PER_JOB)
}

/** The steps, newest first, with a new one. Settings, answers and undos never push out a change to the jobs. */
export function withStep(steps: UndoStep[], step: UndoStep): UndoStep[] {
  let changes = 0
  let jobs = 0
  return [step, ...steps].filter((each, index) => {
    if (!isInUndoOrder(each) || each.isAnswer) return index === 0 || (index < STEPS_KEPT && sizeOf(each) <= JOBS_KEPT)
    if (changes++ > 0) jobs += sizeOf(each)
    return changes <= STEPS_KEPT && jobs <= JOBS_KEPT
  })
}

/** Each thing of either list, as it is in each. */
function paired<Thing>(before: Thing[], after: Thing[], keyOf: (thing: Thing) => string): Versions<Thing>[] {
  const pairs = new Map<string, Versions<Thing>>(before.map((thing) => [keyOf(thing), { before: thing }]))
  for (const thing of after) pairs.set(keyOf(thing), { ...pairs.get(keyOf(thing)), after: thing })
  return [...pairs.values()]
}

export function pairSets(before: ExclusionSet[], after: ExclusionSet[]): Versions<ExclusionSet>[] {
  return paired(before, after, ({ name }) => name)
}

export function calendarChanges(before: StoredCalendar[], after: StoredCalendar[]): Versions<StoredCalendar>[] {
  return paired(before, after, ({ id }) => id).filter((pair) => !isSame(pair.before, pair.after))
}

/** The sets of both lists. Where a name is in both, the second list's set is taken. */
export function unionOfSets(first: ExclusionSet[], second: ExclusionSet[]): ExclusionSet[] {
  return pairSets(first, second).flatMap(({ before, after }) => after ?? before ?? [])
}

export function setChanges(before: ExclusionSet[], after: ExclusionSet[]): Versions<ExclusionSet>[] {
  return pairSets(before, after).filter((pair) => !isSame(pair.before, pair.after))
}
