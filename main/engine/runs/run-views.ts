import { createHash } from 'node:crypto'
import type { Run } from '../../../shared/run'
import { traitsOf } from '../../../shared/schedule'
import type { RunView } from '../../../shared/views'
import type { Catalog } from '../../store/catalog/catalog'
import { triggersOf, type StoredJob } from '../../store/catalog/stored-job'
import { whyNotFollowed } from '../../triggers/after'
import type { Planner, SlotEvent } from '../slots/planner'
import type { TimeKeeper } from '../time/time-keeper'
import type { OpenRun } from './life'
import type { OpenRuns } from './open-runs'
import { isClaimantAlive, type Performer } from './performer'
import { asRecorded, CRASHED, newRun } from './records'

/** Starts the id of a slot that has no record yet. */
const UNRECORDED = 'due-'

function unrecordedRun({ job }: StoredJob, event: SlotEvent): Run {
  const { trigger, slots } = event
  const key = createHash('sha1').update(`${job.id} ${trigger} ${slots.due}`).digest('hex')
  const run = newRun(UNRECORDED + key.slice(0, 16), job, trigger, asRecorded(slots))
  return event.type === 'due'
    ? run
    : { ...run, outcome: event.outcome, reason: event.reason, isRuledOut: event.isRuledOut }
}

/** The runs that History cannot show from the journal alone: open ones, and slots that came due and have no record yet. */
export class RunViews {
  /** Runs that a crash cut off, as seen by a reader, which cannot record that. */
  private readonly crashed = new Set<string>()

  constructor(
    private readonly catalog: Catalog,
    private readonly runs: OpenRuns,
    private readonly performer: Performer,
    private readonly planner: Planner,
    private readonly time: TimeKeeper,
  ) {}

  async findCrashed(): Promise<void> {
    for (const { run } of this.runs.list())
      if (run.outcome === 'running' && !(await isClaimantAlive(run))) this.crashed.add(run.id)
  }

  /** Those of one job, or of all. */
  open(jobId?: string): RunView[] {
    return this.runs.list(jobId).flatMap((open) => (open.phase === 'orphaned' ? [] : this.view(open)))
  }

  unrecorded(jobId?: string): RunView[] {
    return [...this.open(jobId), ...this.owed(jobId)]
  }

  find(runId: string): RunView | undefined {
    if (runId.startsWith(UNRECORDED)) return this.owed().find(({ id }) => id === runId)
    const open = this.runs.find(runId)
    return open && open.phase !== 'orphaned' ? this.view(open) : undefined
  }

  private view({ run }: OpenRun): RunView {
    if (this.crashed.has(run.id)) return { ...run, ...CRASHED }
    const progress = this.performer.progressOf(run.id)
    return progress ? { ...run, progress } : run
  }

  private owed(jobId?: string): Run[] {
    const { jobs } = this.catalog
    const wanted = jobId === undefined ? [...jobs.values()] : [jobs.get(jobId) ?? []].flat()
    return wanted.flatMap((stored) => this.owedEvents(stored).map((event) => unrecordedRun(stored, event)))
  }

  /** While an engine runs, only a job that is paused or disabled has slots that wait for their record. */
  private owedEvents(stored: StoredJob): SlotEvent[] {
    const downtime = this.time.downtime()
    const isClosed = downtime.closedSince !== undefined
    const mayOwe = isClosed || !stored.job.enabled || stored.pause || this.catalog.scriptsPause
    const own = mayOwe ? this.planner.owed(stored, downtime) : []
    return [...own.filter(({ type }) => isClosed || type === 'passed'), ...this.passedOnTo(stored)]
  }

  /** A follower gets a record for each one in which its leader did not run, once the leader does. */
  private passedOnTo(follower: StoredJob): SlotEvent[] {
    return triggersOf(follower).flatMap(({ schedule }) => {
      const { job: leaderId = '', on } = traitsOf(schedule).leader ?? {}
      const leader = on === 'failure' ? undefined : this.catalog.jobs.get(leaderId)
      if (!leader) return []
      const reason = whyNotFollowed('skipped', leader.job.name)
      const passed = this.owedEvents(leader).filter((event) => event.type === 'passed')
      return passed.map((event): SlotEvent => ({ ...event, trigger: 'after', outcome: 'skipped', reason }))
    })
  }
}
