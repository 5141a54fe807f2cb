// The editor changes a copy of the job in place, one path at a time, so whatever it does not touch is saved as it came.
import { createContext } from 'svelte'
import type { Action } from '../../shared/action'
import type { JobInput } from '../../shared/job'
import type { Problem } from '../../shared/problem'

type Tree = Record<string, unknown>

const EMPTY_ACTIONS: Record<Action['kind'], Action> = {
  reminder: { kind: 'reminder' },
  script: { kind: 'script', command: '' },
  backup: { kind: 'backup', sources: [], destination: '' },
}

/** Options of scripts and backups that mean nothing for a reminder. */
const RUN_OPTIONS = ['overlap', 'priority', 'timeout', 'retry', 'keepAwake', 'overdueAfter'] as const

/** Sets a value, or removes it along with any group of options that is then empty. */
function assign(tree: Tree, [key = '', ...rest]: string[], value: unknown): void {
  if (rest.length > 0) {
    tree[key] ??= {}
    assign(tree[key] as Tree, rest, value)
    if (Object.keys(tree[key] as Tree).length === 0) delete tree[key]
  } else if (value === undefined) delete tree[key]
  else tree[key] = value
}

function fingerprint(value: unknown): string {
  const isTree = (member: unknown): member is Tree => member instanceof Object && !Array.isArray(member)
  return JSON.stringify(value, (_, member) => (isTree(member) ? { sorted: Object.entries(member).sort() } : member))
}

/** Whether the problem is about the value at this path, or about a part of it. */
function concerns(problem: Problem | undefined, path: string): boolean {
  return `${problem?.field?.replace(/^job\./, '')}.`.startsWith(`${path}.`)
}

export class JobForm {
  job: JobInput
  /** Why the last save was refused, until that field is changed. */
  refusal = $state.raw<Problem>()
  /** What the preview finds wrong with the schedule as it is typed. */
  scheduleProblem = $state.raw<Problem>()
  /** Rises when many fields are replaced at once. Inputs keep their own text, so they are then made anew. */
  revision = $state(0)

  private readonly opened: string
  private readonly reminderHasRunOptions: boolean
  private readonly actions = structuredClone(EMPTY_ACTIONS)

  constructor(job: JobInput) {
    this.job = $state(job)
    this.opened = fingerprint(job)
    this.reminderHasRunOptions = job.action.kind === 'reminder' && RUN_OPTIONS.some((key) => key in job)
  }

  get isChanged(): boolean {
    return fingerprint(this.job) !== this.opened
  }

  get hasRunOptions(): boolean {
    return this.job.action.kind !== 'reminder' || this.reminderHasRunOptions
  }

  /** The job as it is to be saved. */
  get result(): JobInput {
    const job = $state.snapshot(this.job)
    if (!this.hasRunOptions) for (const key of RUN_OPTIONS) delete job[key]
    if (job.action.kind === 'reminder') delete job.conditions
    return job
  }

  get<Value>(path: string): Value | undefined {
    return path.split('.').reduce<unknown>((tree, key) => (tree as Tree | undefined)?.[key], this.job) as Value
  }

  set(path: string, value: unknown): void {
    assign(this.job, path.split('.'), value)
    const group = path.split('.').slice(0, -1).join('.')
    if (concerns(this.refusal, /^(?:action)?$/.test(group) ? path : group)) this.refusal = undefined
  }

  /** What was typed for the other kinds is kept, in case the user goes back. */
  setKind(kind: Action['kind']): void {
    this.actions[this.job.action.kind] = $state.snapshot(this.job.action)
    this.set('action', this.actions[kind])
  }

  errorAt(path: string): string | undefined {
    return [this.refusal, this.scheduleProblem].find((problem) => concerns(problem, path))?.message
  }
}

export const [getForm, setForm] = createContext<JobForm>()
