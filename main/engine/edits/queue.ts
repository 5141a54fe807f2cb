import { LIMITS } from '../../../shared/limits'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { jobTraits } from '../../../shared/job'
import type { Change } from '../../../shared/views'
import type { Catalog } from '../../store/catalog/catalog'
import { applyPatch, type CatalogData, type Patch } from '../../store/catalog/format'
import { hasSameTriggers, isRescheduled, type StoredJob } from '../../store/catalog/stored-job'
import { newId, setChanges, withStep, type JobChange, type UndoStep } from '../../store/catalog/undo-steps'
import type { InboxChange } from '../../store/journal/entries'
import type { Timetables } from '../slots/timetables'
import type { Moment } from './revise'
import { withSideNotes } from './side-notes'

interface Edit extends Patch {
  summary: Text
  notes?: Text[]
  /** The step that this edit takes back. */
  reverses?: UndoStep
}

/** Sees the catalog as every earlier edit has left it, and may throw to refuse. */
export type Plan = (draft: Readonly<CatalogData>) => Edit | Promise<Edit>

export interface EditedEngine {
  moment(): Moment
  /** Whether a run of the job has come due and not yet started. */
  isWaiting(stored: StoredJob): boolean
  readonly timetables: Pick<Timetables, 'delayedEvents'>
  /** The inbox items that go with the jobs that a patch deletes or disables. */
  withdrawnBy(patch: Patch): InboxChange[]
  /** Applies a patch, which is on disk by now, to the catalog and to what is scheduled. */
  applyEdit(patch: Patch): void
}

interface Request {
  plan: Plan
  resolve(change: Change): void
  reject(error: unknown): void
}

/** Makes edits one after another. Each takes effect, and is answered, only once it is on disk. */
export class EditQueue {
  private readonly waiting: Request[] = []
  private work: Promise<void> = Promise.resolve()

  constructor(
    private readonly catalog: Catalog,
    private readonly engine: EditedEngine,
  ) {}

  /** Edits that arrive during a write share the next one. */
  edit(plan: Plan): Promise<Change> {
    return new Promise((resolve, reject) => {
      if (this.waiting.push({ plan, resolve, reject }) === 1) this.work = this.work.then(() => this.commit())
    })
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
      for (const { patch, change, resolve } of accepted) {
        this.engine.applyEdit(patch)
        resolve({ ...change, notes: [...change.notes, ...notes] })
      }
    } catch (error) {
      for (const { reject } of requests) reject(error)
    }
  }

  private async prepare(draft: CatalogData, plan: Plan): Promise<{ patch: Patch; change: Change }> {
    const { summary, notes = [], reverses, ...planned } = await plan(draft)
    const moment = this.engine.moment()
    const jobs = this.jobChanges(draft, planned)
    const growth = jobs.reduce((sum, { before, after }) => sum + Number(!before) - Number(!after), 0)
    if (draft.jobs.size + growth > LIMITS.jobs)
      throw new InvalidInput(msg('That would pass the limit of {limit, number} jobs.', { limit: LIMITS.jobs }))

    const { settings, exclusionSets, scriptsPause } = planned
    const sets = exclusionSets && setChanges(draft.exclusionSets, exclusionSets)
    const inbox = this.inboxChanges(planned)
    const patch = { ...planned, inbox, put: withSideNotes(draft, planned, sets, moment) }
    const step: UndoStep = {
      id: newId(),
      summary: reverses?.summary ?? summary,
      at: moment.nowMs,
      isUndo: reverses && !reverses.isUndo,
      isAnswer: reverses ? reverses.isAnswer : planned.inbox && true,
      jobs,
      inbox,
      sets,
      settings: settings && { before: draft.settings, after: settings },
      scriptsPause:
        scriptsPause === undefined ? undefined : { before: draft.scriptsPause, after: scriptsPause ?? undefined },
    }
    const otherSteps = draft.undo.filter((each) => each !== reverses)
    draft.undo = withStep(otherSteps, step)
    applyPatch(draft, patch)
    return { patch, change: { summary, notes, undoId: step.id } }
  }

  private inboxChanges(patch: Patch): Patch['inbox'] {
    const all = [...(patch.inbox ?? []), ...this.engine.withdrawnBy(patch)]
    return all.length > 0 ? all : undefined
  }

  private jobChanges({ jobs }: CatalogData, { put = [], remove = [] }: Patch): JobChange[] {
    const changes: JobChange[] = []
    const add = (before: StoredJob | undefined, after?: StoredJob): void => {
      const stops = before?.job.enabled && (!after?.job.enabled || movesOneOff(before, after))
      const endedWait = (stops && this.engine.isWaiting(before)) || undefined
      const delays =
        before && !(after && hasSameTriggers(after, before)) ? this.engine.timetables.delayedEvents(before) : []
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
