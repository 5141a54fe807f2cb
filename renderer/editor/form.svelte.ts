// The editor changes a copy of the job in place, one path at a time, so whatever it does not touch is saved as it came.
import { dequal } from 'dequal'
import { createContext } from 'svelte'
import { actionKind, type Action } from '../../shared/action'
import { schedulesOf, type JobInput } from '../../shared/job'
import { say } from '../../shared/messages/say'
import { RUN_GROUPS } from '../../shared/options/job'
import { optionsIn } from '../../shared/options/options'
import type { Problem } from '../../shared/problem'
import { traitsOf } from '../../shared/schedule'
import { setAt, valueAt } from '../../shared/tree'

const RUN_PATHS = optionsIn(...RUN_GROUPS).map(({ path }) => path)

/** The first problem that is about the value at `path`, or about a part of it. `item` is its place in a list. */
export function errorIn(
  problems: (Problem | undefined)[],
  path: string,
): { message: string; item?: number } | undefined {
  for (const problem of problems) {
    const field = `${problem?.field?.replace(/^job\./, '')}.`
    if (problem && field.startsWith(`${path}.`))
      return {
        message: say(problem.hint ?? problem.message),
        item: parseInt(field.slice(path.length + 1)) || undefined,
      }
  }
  return undefined
}

function hasEvents(job: JobInput): boolean {
  return schedulesOf(job).some((schedule) => traitsOf(schedule).startedBy === 'event')
}

export class JobForm {
  job: JobInput
  /** Why the last save was refused, until that field is changed. */
  refusal = $state.raw<Problem>()
  /** What the preview finds wrong with the schedule as it is typed. */
  scheduleProblem = $state.raw<Problem>()

  /** What was typed for the other kinds of action, in case the user goes back to one. */
  private readonly otherActions: Partial<Record<Action['kind'], Action>> = {}

  /** `secretsOf` is the id of the job that holds the values of this one's secrets. */
  constructor(
    readonly opened: JobInput,
    readonly secretsOf?: string,
  ) {
    this.job = $state(structuredClone(opened))
  }

  get isChanged(): boolean {
    return !dequal($state.snapshot(this.job), this.opened)
  }

  /** A job set can give these options to a reminder. They are then shown, so that none is dropped unseen. */
  get hasRunOptions(): boolean {
    const { job, opened } = this
    const cameWithThem =
      job.action.kind === opened.action.kind && RUN_PATHS.some((path) => valueAt(opened, path) !== undefined)
    return actionKind(job.action).takesWorker || cameWithThem
  }

  /** Likewise for a job that no event starts. */
  get hasEventOptions(): boolean {
    return hasEvents(this.job) || ('atMostEvery' in this.opened && !hasEvents(this.opened))
  }

  /** The job as it is to be saved: without the options that its kinds of action and trigger hide. */
  get result(): JobInput {
    const job = $state.snapshot(this.job)
    if (!this.hasRunOptions) for (const path of RUN_PATHS) setAt(job, path, undefined)
    if (!actionKind(job.action).takesWorker) delete job.conditions
    if (!this.hasEventOptions) delete job.atMostEvery
    return job
  }

  get<Value>(path: string): Value | undefined {
    return valueAt(this.job, path) as Value | undefined
  }

  set(path: string, value: unknown): void {
    setAt(this.job, path, value)
    // The fields of a group, such as the schedule, depend on each other, so a change to one can mend another.
    const group = path.split('.').slice(0, -1).join('.')
    if (errorIn([this.refusal], group === '' || group === 'action' ? path : group)) this.refusal = undefined
  }

  setKind(blank: Action): void {
    this.otherActions[this.job.action.kind] = $state.snapshot(this.job.action)
    this.set('action', this.otherActions[blank.kind] ?? blank)
  }

  errorAt(path: string): string | undefined {
    return errorIn([this.refusal, this.scheduleProblem], path)?.message
  }

  /** Which item of the list at this path the error is about. */
  wrongItemAt(path: string): number | undefined {
    return errorIn([this.refusal, this.scheduleProblem], path)?.item
  }
}

/** What the fields see of the form. */
export type Form = Pick<
  JobForm,
  'job' | 'opened' | 'secretsOf' | 'scheduleProblem' | 'get' | 'set' | 'errorAt' | 'wrongItemAt'
>

export const [getForm, setForm] = createContext<Form>()

/** A kind's component is shown once for each part of the editor: in plain view, as its own folds, and in Advanced. */
export interface KindProps {
  part: 'fields' | 'folds' | 'options'
}

/** Something that Save asks before it goes ahead. */
export interface Question {
  title: string
  message: string
  confirmLabel: string
}
