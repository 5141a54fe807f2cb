import { LIMITS } from '../../../shared/limits'
import { msg, type Text } from '../../../shared/messages/text'
import { Failure, InvalidInput } from '../../../shared/problem'
import { jobTraits } from '../../../shared/job'
import type { Change } from '../../../shared/views'
import type { Catalog } from '../../store/catalog/catalog'
import { applyPatch, type CatalogData, type Patch } from '../../store/catalog/format'
import { hasSameTriggers, isRescheduled, type StoredJob } from '../../store/catalog/stored-job'
import {
  calendarChanges,
  newId,
  setChanges,
  withStep,
  type JobChange,
  type UndoStep,
} from '../../store/catalog/undo-steps'
import type { JournalChange } from '../../store/journal/entries'
import type { Clock } from '../../system/clock'
import { withDeletedLeaders } from './deleted-leaders'
import type { EditEffects } from './effects'

interface Edit extends Patch {
  summary: Text
  notes?: Text[]
  /** The step that this edit takes back. */
  reverses?: UndoStep
  /** Answers that are in the journal already. The edit only makes them a step that can be undone. */
  answers?: JournalChange[]
  /** False for a change that the user did not make. */
  isUndoable?: boolean
}

/** Sees the catalog as every earlier edit has left it, and may throw to refuse. */
export type Plan = (draft: Readonly<CatalogData>) => Edit | Promise<Edit>

interface Request {
  plan: Plan
  resolve(change: Change): void
  reject(error: unknown): void
}

/** Makes edits one after another. Each takes effect, and is answered, only once it is on disk. */
export class EditQueue {
  private readonly waiting: Request[] = []
  private work: Promise<void> = Promise.resolve()
  private isClosed = false

  constructor(
    private readonly catalog: Catalog,
    private readonly clock: Clock,
    private readonly effects: EditEffects,
    /** Applies a patch, which is on disk by now, and settles once what it did to the journal is too. */
    private readonly putInForce: (patch: Patch) => Promise<Text | undefined>,
  ) {}

  /** Edits that arrive during a write share the next one. */
  edit(plan: Plan): Promise<Change> {
    return new Promise((resolve, reject) => {
      if (this.isClosed) throw new Failure(msg('Tickwheel is closing.'))
      if (this.waiting.push({ plan, resolve, reject }) === 1) this.work = this.work.then(() => this.commit())
    })
  }

  /** The lock is about to be given up. Edits that have been asked for are still made. */
  close(): void {
    this.isClosed = true
  }

  settled(): Promise<void> {
    return this.work
  }

  private async commit(): Promise<void> {
    const requests = this.waiting.splice(0)
    const accepted: (Request & { patch: Patch; change: Change })[] = []
    try {
      const draft = await this.catalog.draft()
      for (const request of requests) {
        try {
          accepted.push({ ...request, ...(await this.prepare(draft, request.plan)) })
        } catch (error) {
          request.reject(error)
        }
      }
      if (accepted.length === 0) return
      const notes = await this.catalog.write(draft)
      const applied = accepted.map(async ({ patch, change, resolve }) => {
        const problem = await this.putInForce(patch)
        const unsaved = problem
          ? [msg('This holds until Tickwheel closes, but is not saved yet: {problem}.', { problem })]
          : []
        resolve({ ...change, notes: [...change.notes, ...notes, ...unsaved] })
      })
      await Promise.all(applied)
    } catch (error) {
      for (const { reject } of requests) reject(error)
    }
  }

  private async prepare(draft: CatalogData, plan: Plan): Promise<{ patch: Patch; change: Change }> {
    const { summary, notes = [], reverses, answers, isUndoable = true, ...planned } = await plan(draft)
    const jobs = this.jobChanges(draft, planned)
    const growth = jobs.reduce((sum, { before, after }) => sum + Number(!before) - Number(!after), 0)
    if (draft.jobs.size + growth > LIMITS.jobs)
      throw new InvalidInput(msg('That would pass the limit of {limit, number} jobs.', { limit: LIMITS.jobs }))

    const { settings, exclusionSets, scriptsPause, calendars } = planned
    if (calendars && calendars.length > LIMITS.calendars)
      throw new InvalidInput(msg('There can be {limit, number} calendars at most.', { limit: LIMITS.calendars }))
    const sets = exclusionSets && setChanges(draft.exclusionSets, exclusionSets)
    const journal = [...(planned.journal ?? []), ...this.effects.withdrawnBy(planned)]
    const undoable = [...(answers ?? []), ...journal]
    const patch = { ...planned, journal, put: withDeletedLeaders(draft.jobs, planned) }
    const step: UndoStep = {
      id: newId(),
      summary: reverses?.summary ?? summary,
      at: this.clock.wallMs(),
      isUndo: reverses && !reverses.isUndo,
      isAnswer: reverses ? reverses.isAnswer : answers && true,
      jobs,
      journal: undoable.length > 0 ? undoable : undefined,
      sets,
      calendars: calendars && calendarChanges(draft.calendars ?? [], calendars),
      settings: settings && { before: draft.settings, after: settings },
      scriptsPause:
        scriptsPause === undefined ? undefined : { before: draft.scriptsPause, after: scriptsPause ?? undefined },
    }
    const otherSteps = draft.undo.filter((each) => each !== reverses)
    if (isUndoable) draft.undo = withStep(otherSteps, step)
    applyPatch(draft, patch)
    return { patch, change: { summary, notes, undoId: isUndoable ? step.id : undefined } }
  }

  private jobChanges({ jobs }: CatalogData, { put = [], remove = [] }: Patch): JobChange[] {
    const changes: JobChange[] = []
    const add = (before: StoredJob | undefined, after?: StoredJob): void => {
      const stops = before?.job.enabled && (!after?.job.enabled || movesOneOff(before, after))
      const endedWait = (stops && this.effects.isWaiting(before)) || undefined
      const delays = before && !(after && hasSameTriggers(after, before)) ? this.effects.delayedEvents(before) : []
      changes.push({ before, after, endedWait, endedDelays: delays.length > 0 ? delays : undefined })
    }
    for (const id of remove) if (jobs.has(id)) add(jobs.get(id))
    for (const after of put) add(jobs.get(after.job.id), after)
    return changes
  }
}

function movesOneOff(before: StoredJob, after: StoredJob): boolean {
  return jobTraits(before.job).isSingle === true && isRescheduled(after.job, before)
}
