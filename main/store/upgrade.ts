// Brings a data folder of format 1 or 2 to format 3, in memory. What was known of an occurrence lay partly in the job
// and partly in its marks, and now goes to the journal.
//
// The journal is written before the job list. A crash between the two leads here again, and a job that has its progress
// in the journal by then is not moved a second time.
import { win32 } from 'node:path'
import { jobTraits } from '../../shared/job'
import { CHANGES_VARIABLE, type Run } from '../../shared/run'
import { toLocal } from '../schedule/zones/zone'
import { hasSlot } from '../triggers/timetable'
import type { TriggerSlots } from '../triggers/trigger-slots'
import { compileTriggers } from './catalog/compile-triggers'
import type { CatalogData } from './catalog/format'
import type { Format2Job } from './catalog/format-2'
import { isSame, triggersOf, type StoredJob } from './catalog/stored-job'
import { newId, type UndoStep } from './catalog/undo-steps'
import type { AnswerState, JobMarks, JournalChange } from './journal/entries'
import type { Ledger } from './journal/ledger'
import type { Chain, Occurrence, OccurrenceState } from './journal/occurrence'

/** Each pair holds a value in the job list, and the one that a change of clock or zone had put in its place. */
interface Format2Marks extends JobMarks {
  movedActive?: [stored: number, moved: number]
  movedAnchor?: [stored: number, moved: number]
  /** For the job's skips, and then its moves. */
  movedSlots?: [stored: number[], moved: number[]]
  doneAhead?: number[]
  delay?: Chain | null
  /** What the watchers remembered, by the place of each schedule, for as long as the job had this `activeAt`. */
  watched?: { activeAt: number; values: Record<string, number> }
}

interface Format2Answer extends AnswerState {
  progress?: Pick<Format2Marks, 'doneAhead' | 'delay'>
}

function inForce(storedMs: number, pair: Format2Marks['movedActive']): number {
  return pair?.[0] === storedMs ? pair[1] : storedMs
}

function blank({ key, triggerId, time }: Occurrence): Occurrence {
  return { key, triggerId, time }
}

class Upgrade {
  private readonly upgraded = new Map<Format2Job, StoredJob>()
  /** By job id. */
  private readonly openRuns = new Map<string, Run[]>()

  constructor(
    private readonly data: CatalogData,
    private readonly ledger: Ledger,
    private readonly zone: string,
  ) {}

  run(): void {
    for (const run of this.ledger.state.open.values())
      this.openRuns.set(run.jobId, [...(this.openRuns.get(run.jobId) ?? []), run])
    for (const old of this.data.jobs.values()) this.moveToJournal(old)
    this.data.undo = this.data.undo.map((step) => this.stepOf(step))
    for (const [id, old] of this.data.jobs) this.data.jobs.set(id, this.jobOf(old))
  }

  private marksOf({ job }: StoredJob): Format2Marks {
    return this.ledger.marks(job.id)
  }

  private jobOf(old: Format2Job): StoredJob {
    const { leftovers, ...stored } = old
    if (!leftovers) return old
    const { movedActive, movedAnchor } = this.marksOf(old)
    const activeAt = inForce(stored.activeAt, movedActive)
    const triggers = stored.triggers.map((each) => ({ ...each, anchorAt: inForce(each.anchorAt, movedAnchor) }))
    const activeOffsetMs = toLocal(this.zone, activeAt) - activeAt
    // The list and its undo steps share a version that is the same in both.
    const upgraded = this.upgraded.get(old) ?? { ...stored, triggers, activeAt, activeOffsetMs }
    this.upgraded.set(old, upgraded)
    return upgraded
  }

  private chainOf(old: Format2Job, chain: Chain | null | undefined): Chain | null | undefined {
    return chain && { ...chain, anchorAt: inForce(chain.anchorAt, this.marksOf(old).movedAnchor) }
  }

  private triggersOf(old: Format2Job): TriggerSlots[] {
    const stored = this.jobOf(old)
    const chain = this.chainOf(old, this.marksOf(old).delay)
    const previous = chain?.anchorAt === stored.triggers[0]?.anchorAt ? (chain ?? undefined) : undefined
    return usableTriggers(stored, { zone: this.zone, exclusionSets: this.data.exclusionSets, previous })
  }

  /** The occurrences of one version of a job that are still of use, by key. */
  private occurrencesOf(old: Format2Job | undefined, doneAhead: number[] = []): Map<string, Occurrence> {
    const found = new Map<string, Occurrence>()
    const { skips = [], moves = [] } = old?.leftovers ?? {}
    if (!old || skips.length + moves.length + doneAhead.length === 0) return found
    const { handled = 0, movedSlots: [storedSlots = [], zonedSlots = []] = [] } = this.marksOf(old)
    const isZoned = isSame(storedSlots, [...skips, ...moves.map(({ from }) => from)])
    const zoned = (ms: number): number => (isZoned ? (zonedSlots[storedSlots.indexOf(ms)] ?? ms) : ms)
    const handledMs = Math.max(handled, this.jobOf(old).activeAt)
    const triggers = this.triggersOf(old)

    const add = (storedMs: number, slotMs: number, state: OccurrenceState): void => {
      const isOver = Math.max(slotMs, state.movedTo ?? 0) <= handledMs
      if (isOver && state.doneFor === undefined) return
      const owners = triggers.filter(({ slots }) => hasSlot(slots, slotMs))
      // A move held also where its slot had gone from the schedule.
      for (const trigger of owners.length === 0 && state.movedTo ? triggers.slice(0, 1) : owners) {
        const key = `${trigger.id}@2:${storedMs}`
        const hasCome = (state.movedTo ?? Infinity) <= handledMs || undefined
        const time = trigger.originalTimeOf(slotMs)
        found.set(key, { ...found.get(key), key, triggerId: trigger.id, time, hasCome, ...state })
      }
    }
    const mark = (dueMs: number, slotMs: number, state: OccurrenceState): void => {
      const move = moves.find(({ to }) => to === dueMs)
      if (move) add(move.from, zoned(move.from), { ...state, movedTo: move.to })
      else add(dueMs, slotMs, state)
    }
    for (const { from, to } of moves) add(from, zoned(from), { movedTo: to })
    for (const dueMs of skips) mark(dueMs, zoned(dueMs), { isSkipped: true })
    for (const dueMs of doneAhead) mark(dueMs, dueMs, { doneFor: dueMs })
    return found
  }

  private moveToJournal(old: Format2Job): void {
    const { id: jobId, name: jobName, action } = old.job
    const { progress, doneAhead, delay } = this.marksOf(old)
    if (!old.leftovers || progress) return
    for (const [key, entry] of this.occurrencesOf(old, doneAhead))
      this.ledger.record({ occurrence: { jobId, key, entry } })

    const { through, slots = [] } = old.leftovers.ruledOut ?? {}
    for (const each of slots) {
      const id = `${each.due.toString(36).padStart(9, '0')}-${newId()}`
      const run: Run = {
        id,
        jobId,
        jobName,
        kind: action.kind,
        trigger: 'schedule',
        outcome: 'skipped',
        attempt: 1,
        ...each,
      }
      this.ledger.record({ run: { ...run, isRuledOut: true } })
    }
    const entries = this.triggersOf(old).map((trigger) => [
      trigger.id,
      { explained: through && trigger.wallTime(through) },
    ])
    this.ledger.record({
      jobId,
      marks: { progress: Object.fromEntries(entries), chain: this.chainOf(old, delay), ...this.watchingOf(old) },
    })
  }

  /** A list of changes went with its run, and was owed only for as long as that was open or set for later. */
  private watchingOf(old: Format2Job): Pick<JobMarks, 'remembered' | 'owedChanges'> {
    const { watched, delayed = [] } = this.marksOf(old)
    const values = watched?.activeAt === old.activeAt ? watched.values : {}
    const remembered = triggersOf(old).flatMap(({ id, schedule }) =>
      id in values ? [[id, { value: values[id], schedule }]] : [],
    )
    const carriers = [...delayed, ...(this.openRuns.get(old.job.id) ?? [])]
    const file = carriers.map(({ variables }) => variables?.[CHANGES_VARIABLE]).find(Boolean)
    return {
      remembered: remembered.length > 0 ? Object.fromEntries(remembered) : undefined,
      // Windows' rules take either slash, so this also holds for a folder that was moved to another system.
      owedChanges: file === undefined ? undefined : { name: win32.basename(file) },
    }
  }

  private stepOf(step: UndoStep): UndoStep {
    const slotChanges = step.jobs.flatMap(({ before, after }) =>
      before ? changesBetween(before.job.id, this.occurrencesOf(before), this.occurrencesOf(after)) : [],
    )
    const answers = (step.journal ?? []).map((change) => this.answerOf(change, step))
    const journal = [...slotChanges, ...answers]
    const jobs = step.jobs.map(({ before, after, ...rest }) => ({
      before: before && this.jobOf(before),
      after: after && this.jobOf(after),
      ...rest,
    }))
    return { ...step, jobs, journal: journal.length > 0 ? journal : undefined }
  }

  /** An early Done held the job's marks as they were before and after it. */
  private answerOf(change: JournalChange, step: UndoStep): JournalChange {
    const { jobId = '' } = change
    const { progress: was, ...before }: Format2Answer = change.before
    const { progress: is, ...after }: Format2Answer = change.after
    const versions = step.jobs.flatMap((each) => each.before ?? each.after ?? [])
    const old = this.data.jobs.get(jobId) ?? versions.find(({ job }) => job.id === jobId)
    if (!old || !was || !is) return change
    if (jobTraits(old.job).countsFrom) {
      before.chain = this.chainOf(old, was.delay)
      after.chain = this.chainOf(old, is.delay)
      return { jobId, before, after }
    }
    const changes = changesBetween(jobId, this.occurrencesOf(old, was.doneAhead), this.occurrencesOf(old, is.doneAhead))
    before.occurrences = changes.flatMap((each) => each.before.occurrences ?? [])
    after.occurrences = changes.flatMap((each) => each.after.occurrences ?? [])
    return { jobId, before, after }
  }
}

function changesBetween(jobId: string, was: Map<string, Occurrence>, is: Map<string, Occurrence>): JournalChange[] {
  return [...new Map([...was, ...is])].flatMap(([key, either]) => {
    const before = was.get(key) ?? blank(either)
    const after = is.get(key) ?? blank(either)
    return isSame(before, after) ? [] : { jobId, before: { occurrences: [before] }, after: { occurrences: [after] } }
  })
}

/**
 * Gives each trigger the mark that stood for its whole job. Formats 1 and 2 had only that one, and it is also all that
 * can be read from old records when state.json is lost.
 */
function shareOutHandledMark(stored: StoredJob, data: CatalogData, ledger: Ledger, zone: string): void {
  const { id: jobId } = stored.job
  const { handled, progress = {} } = ledger.marks(jobId)
  if (!handled) return
  const shared = { ...progress }
  for (const trigger of usableTriggers(stored, { zone, exclusionSets: data.exclusionSets })) {
    // A one-off that had run was used up, wherever a change of zone had put its time since.
    const isUsedUp = jobTraits(stored.job).isSingle && handled > stored.activeAt
    const handledMs = isUsedUp ? Math.max(handled, trigger.slots.next(0) ?? 0) : handled
    const own = progress[trigger.id]
    const time = trigger.slots.fixedTimeOfDay ? trigger.timeOf(handledMs) : trigger.wallTime(handledMs)
    if (handledMs > (own?.handled?.at ?? 0)) shared[trigger.id] = { ...own, handled: time }
  }
  ledger.record({ jobId, marks: { progress: shared, handled: 0 } })
}

/** The engine tells the user of a schedule that cannot be used. It has no occurrences. */
function usableTriggers(...input: Parameters<typeof compileTriggers>): TriggerSlots[] {
  try {
    return compileTriggers(...input)
  } catch {
    return []
  }
}

/** Changes `data`, and records in the ledger. `zone` is the one that the engine last saw. */
export function upgradeFolder(data: CatalogData, ledger: Ledger, zone: string, isOld: boolean): void {
  if (isOld) new Upgrade(data, ledger, zone).run()
  for (const stored of data.jobs.values()) shareOutHandledMark(stored, data, ledger, zone)
}
