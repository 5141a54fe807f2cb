import * as v from 'valibot'
import { looseObject as object, number, optional, string } from 'valibot'
import { ACTIONS } from '../../../shared/action'
import type { InboxItem } from '../../../shared/inbox'
import { FINAL_OUTCOMES, isOpen, OUTCOMES, type Gap, type Run } from '../../../shared/run'
import { textSchema } from '../catalog/stored-job'
import type { Done, Entry, JobMarks } from './entries'
import type { JournalPosition } from './journal'
import { chainSchema, occurrenceSchema, progressSchema } from './occurrence'

export const STATE_VERSION = 3
const RECENT_OUTCOMES = 12
const RECENT_GAPS = 50
/** History keeps each job's last few records however old they are, so this many answers are kept whatever their age. */
const KEPT_ANSWERS = 5000

const runSchema = object({
  id: string(),
  jobId: string(),
  kind: v.picklist(Object.keys(ACTIONS)),
  due: number(),
  attempt: number(),
  outcome: v.picklist(OUTCOMES),
})
const itemSchema = object({ id: string(), title: textSchema, message: textSchema, due: number() })
const doneSchema = object({ runId: string(), jobId: string(), at: number() })
const gapSchema = object({ from: number(), until: number() })
const marksSchema = object({
  handled: optional(number()),
  progress: optional(progressSchema),
  progressBeforeCorrection: optional(progressSchema),
  occurrences: optional(v.array(occurrenceSchema)),
  chain: v.nullish(chainSchema),
  corrected: optional(v.record(string(), number())),
  extrasDone: optional(v.array(number())),
  warned: optional(number()),
  delayed: optional(v.array(object({ due: number() }))),
  remembered: optional(v.record(string(), object({ value: number(), schedule: object({}) }))),
  owedChanges: v.nullish(object({ name: string() })),
  alerts: optional(v.array(string())),
  lastSuccessAt: optional(number()),
  recent: optional(string()),
})

// These check what the engine computes with; the rest is only ever shown.
const entrySchema = object({
  at: number(),
  run: optional(runSchema),
  gap: optional(gapSchema),
  inbox: optional(itemSchema),
  done: optional(doneSchema),
  occurrence: optional(object({ jobId: string(), key: string(), entry: optional(occurrenceSchema) })),
  marks: optional(marksSchema),
  zone: optional(string()),
  closed: optional(number()),
  closedBy: optional(number()),
  reached: optional(number()),
})

const checkpointSchema = object({
  position: object({ segment: number(), offset: number() }),
  seenAt: number(),
  closedAt: optional(number()),
  closedBy: optional(number()),
  zone: optional(string()),
  marks: v.array(v.tuple([string(), marksSchema])),
  open: v.array(runSchema),
  cutOff: v.array(runSchema),
  inbox: v.array(itemSchema),
  gaps: v.array(gapSchema),
  done: optional(v.array(doneSchema)),
})

/** The content of state.json: the state as of a position in the journal. */
export interface Checkpoint {
  version: number
  position: JournalPosition
  seenAt: number
  closedAt?: number
  closedBy?: number
  zone?: string
  marks: [string, JobMarks][]
  open: Run[]
  cutOff: Run[]
  inbox: InboxItem[]
  gaps: Gap[]
  done?: Done[]
}

export function isEntry(value: unknown): value is Entry {
  return v.is(entrySchema, value)
}

export function isCheckpoint(value: unknown): value is Checkpoint {
  return v.is(checkpointSchema, value)
}

function byId<Item extends { id: string }>(items: Item[] = []): Map<string, Item> {
  return new Map(items.map((item) => [item.id, item]))
}

/** What the journal's entries add up to. Values are replaced, never changed, so a checkpoint is a shallow copy. */
export class RunState {
  readonly marks: Map<string, JobMarks>
  readonly open: Map<string, Run>
  /** Interrupted runs whose processes have not yet been seen to be gone. */
  readonly cutOff: Map<string, Run>
  /** Oldest first. */
  readonly inbox = new Map<string, InboxItem>()
  /** By the id of the reminder's record, oldest first. */
  readonly done: Map<string, Done>
  gaps: Gap[]
  zone?: string
  /** The latest time that any entry has seen. */
  seenAt: number
  /** When the engine stopped, if it has not started since. After a crash it stopped between these two times. */
  closedAt?: number
  closedBy?: number
  private readonly itemsByJob = new Map<string | undefined, readonly InboxItem[]>()

  constructor(checkpoint?: Checkpoint) {
    this.marks = new Map(checkpoint?.marks)
    this.open = byId(checkpoint?.open)
    this.cutOff = byId(checkpoint?.cutOff)
    this.done = new Map(checkpoint?.done?.map((done) => [done.runId, done]))
    this.gaps = checkpoint?.gaps ?? []
    this.zone = checkpoint?.zone
    this.seenAt = checkpoint?.seenAt ?? 0
    this.closedAt = checkpoint?.closedAt
    this.closedBy = checkpoint?.closedBy
    for (const item of checkpoint?.inbox ?? []) this.putItem(item)
  }

  itemsOf(jobId: string | undefined): readonly InboxItem[] {
    return this.itemsByJob.get(jobId) ?? []
  }

  apply(entry: Entry): void {
    const { run, gap, inbox, done, marks, jobId = run?.jobId } = entry
    this.seenAt = entry.reached ?? Math.max(this.seenAt, entry.at)
    if (run) this.applyRun(run, entry.cutOff)
    if (marks && jobId !== undefined) this.mark(jobId, marks)
    if (inbox) this.putItem(inbox)
    if (entry.answered !== undefined) this.removeItem(entry.answered)
    if (done) this.applyDone(done)
    if (entry.occurrence) this.applyOccurrence(entry.occurrence)
    if (entry.gone !== undefined) this.cutOff.delete(entry.gone)
    if (gap) this.gaps = [...this.gaps.slice(1 - RECENT_GAPS), gap]
    if (gap?.cause === 'closed' || entry.closed !== undefined) {
      this.closedAt = entry.closed
      this.closedBy = entry.closedBy
    }
    this.zone = entry.zone ?? this.zone
  }

  /** Drops the answers to records that history no longer holds. */
  forgetAnswersBefore(ms: number): void {
    for (const { runId, at } of [...this.done.values()].slice(0, -KEPT_ANSWERS)) if (at < ms) this.done.delete(runId)
  }

  checkpoint(position: JournalPosition, keptJobIds: Set<string>): Checkpoint {
    for (const jobId of this.marks.keys()) if (!keptJobIds.has(jobId)) this.marks.delete(jobId)
    const { seenAt, closedAt, closedBy, zone, gaps } = this
    return {
      version: STATE_VERSION,
      position,
      seenAt,
      closedAt,
      closedBy,
      zone,
      gaps,
      marks: [...this.marks],
      open: [...this.open.values()],
      cutOff: [...this.cutOff.values()],
      inbox: [...this.inbox.values()],
      done: [...this.done.values()],
    }
  }

  private mark(jobId: string, marks: JobMarks): void {
    this.marks.set(jobId, Object.assign({}, this.marks.get(jobId), marks))
  }

  private applyRun(run: Run, isCutOff?: boolean): void {
    if (isOpen(run.outcome)) {
      this.open.set(run.id, run)
      return
    }
    this.open.delete(run.id)
    if (isCutOff) this.cutOff.set(run.id, run)
    // An early Done can be taken back, and a slot that was ruled out says nothing of how the job is doing.
    if (run.isAhead || run.isRuledOut) return
    const recent = (this.marks.get(run.jobId)?.recent ?? '') + FINAL_OUTCOMES.indexOf(run.outcome)
    this.mark(run.jobId, { recent: recent.slice(-RECENT_OUTCOMES) })
  }

  private applyDone(done: Done): void {
    const { runId, jobId, at } = done
    this.done.delete(runId)
    this.done.set(runId, done)
    const latest = at ? done : [...this.done.values()].findLast((each) => each.jobId === jobId && each.at > 0)
    this.mark(jobId, { doneAt: latest?.at, doneRunId: latest?.runId })
  }

  private applyOccurrence({ jobId, key, entry }: NonNullable<Entry['occurrence']>): void {
    const others = this.marks.get(jobId)?.occurrences?.filter((each) => each.key !== key) ?? []
    const occurrences = entry ? [...others, entry] : others
    this.mark(jobId, { occurrences: occurrences.length > 0 ? occurrences : undefined })
  }

  private putItem(item: InboxItem): void {
    this.removeItem(item.id)
    this.inbox.set(item.id, item)
    this.itemsByJob.set(item.jobId, this.itemsOf(item.jobId).concat(item))
  }

  private removeItem(id: string): void {
    const item = this.inbox.get(id)
    if (!item) return
    const others = this.itemsOf(item.jobId).filter((each) => each !== item)
    this.inbox.delete(id)
    if (others.length > 0) this.itemsByJob.set(item.jobId, others)
    else this.itemsByJob.delete(item.jobId)
  }
}
