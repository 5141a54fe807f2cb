import { LONGEST_COUNTDOWN_MS } from '../../../shared/api/desktop'
import { moveSteps } from '../../../shared/api/upcoming'
import { DAY_MS } from '../../../shared/duration'
import { jobTraits } from '../../../shared/job'
import { LIMITS } from '../../../shared/limits'
import { list, msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { UpcomingSlot } from '../../../shared/views'
import type { UnmetCondition } from '../../engine/runs/life'
import { isChained } from '../../engine/slots/timetables'
import { LAST_MS } from '../../schedule/calendar'
import { toInstant, toLocal, zoneNamed } from '../../schedule/zones/zone'
import type { StoredJob } from '../../store/catalog/stored-job'
import { hasSlot } from '../../triggers/timetable'
import { MinHeap } from '../../wheel/min-heap'
import type { Context, Handlers } from '../context'
import { nextRun } from '../jobs/view'
import { timerOf } from '../reminders'
import { followerNames } from './followers'
import { firstDue, outlookOf, runCounter, slotsOf, type JobSlot, type SlotQuery } from './outlook'

const DEFAULT_PAGE_SLOTS = 100
const MAX_LOAD_DAYS = 3660

interface Query {
  from?: number
  until?: number
  offset?: number
  limit: number
  withoutExcluded?: boolean
}

/** How far one job's slots have been listed. */
interface Cursor {
  stored: StoredJob
  /** Breaks ties, by the order in which the jobs were created. */
  rank: number
  /** When `slot` is due. Most jobs never reach the page, so a first slot is worked out only when its time is up. */
  dueMs: number
  slot?: JobSlot
  rest: Generator<JobSlot, void>
  heapIndex: number
}

/** A reminder that rings once. */
function ringsOnce({ job }: StoredJob): boolean {
  return jobTraits(job).isSingle === true && job.action.kind === 'reminder'
}

/** The slots of all the jobs, merged in order of time. */
function* mergedSlots(context: Context, jobs: StoredJob[], query: SlotQuery): Generator<[StoredJob, JobSlot]> {
  const zone = zoneNamed(context.engine.zone)
  const cursors = new MinHeap<Cursor>((a, b) => (a.dueMs - b.dueMs || a.rank - b.rank) < 0)
  for (const [rank, stored] of jobs.entries()) {
    const outlook = outlookOf(context, stored)
    const dueMs = firstDue(outlook, query.afterMs)
    if (dueMs <= query.lastMs) cursors.push({ stored, rank, dueMs, rest: slotsOf(outlook, zone, query), heapIndex: -1 })
  }
  for (let cursor = cursors.pop(); cursor; cursor = cursors.pop()) {
    if (cursor.slot) yield [cursor.stored, cursor.slot]
    const slot = cursor.rest.next().value
    if (!slot) continue
    cursor.slot = slot
    cursor.dueMs = slot.due
    cursors.push(cursor)
  }
}

/** How many slots will run between each edge and the next. */
function loadOf(context: Context, edges: number[]): number[] {
  const nowMs = context.clock.wallMs()
  const counters = Array.from(context.catalog.jobs.values(), (stored) => runCounter(outlookOf(context, stored)))
  return edges.slice(1).map((edge, before) => {
    const lastMs = edge - 1
    const afterMs = Math.min(Math.max((edges[before] ?? 0) - 1, nowMs), lastMs)
    return counters.reduce((sum, runsIn) => sum + runsIn({ afterMs, lastMs }), 0)
  })
}

const willRun = (slot: UpcomingSlot): boolean => !slot.excluded && !slot.skipped && !slot.paused

function withFollowers({ catalog }: Context, slots: UpcomingSlot[]): UpcomingSlot[] {
  const followersOf = followerNames(catalog)
  for (const slot of slots) if (willRun(slot)) slot.followers = followersOf(slot.jobId)
  return slots
}

/** Marks the slots that would run if their job's conditions were met. */
async function markWaiting({ catalog, engine }: Context, slots: UpcomingSlot[]): Promise<void> {
  // All are asked before any is awaited, since a drive may take seconds to answer.
  const unmet = new Map<string, Promise<UnmetCondition[]>>()
  for (const slot of slots) {
    const stored = catalog.jobs.get(slot.jobId)
    if (stored && willRun(slot) && !unmet.has(slot.jobId)) unmet.set(slot.jobId, engine.unmetConditions(stored))
  }
  for (const slot of slots) {
    if (!willRun(slot)) continue
    const conditions = await unmet.get(slot.jobId)
    if (!conditions?.length || slot.willWait) continue
    slot.willWait = list(conditions.map(({ state }) => state))
    const remedies = conditions.flatMap(({ remedy }) => remedy ?? [])
    if (remedies.length < conditions.length) continue
    slot.remedy = remedies.reduce((first, next) => msg('{first} · {next}', { first, next }))
  }
}

function takenTimes({ engine }: Context, stored: StoredJob, due: number): number[] | undefined {
  // Each slot of such a job counts from the one before, and makes way for it.
  if (isChained(stored)) return undefined
  const timetable = engine.timetable(stored)
  const steps = moveSteps({ due }, toInstant(engine.zone, toLocal(engine.zone, due) + DAY_MS))
  const taken = steps.map(({ to }) => to).filter((to) => hasSlot(timetable, to))
  return taken.length > 0 ? taken : undefined
}

function slotView(context: Context, stored: StoredJob, slot: JobSlot, nextMs: number | undefined): UpcomingSlot {
  const { id, name, action } = stored.job
  const isNext = slot.due === nextMs || undefined
  const timer = (ringsOnce(stored) && !slot.extra) || undefined
  const canPause = slot.due === timerOf(context, stored)?.endsAt || undefined
  const taken = isNext && !slot.extra ? takenTimes(context, stored, slot.due) : undefined
  const eventAt = slot.extra ? undefined : context.engine.timetables.eventAt(stored, slot.due)
  const details = { eventAt, isNext, timer, canPause, takenTimes: taken }
  return Object.assign({ jobId: id, jobName: name, kind: action.kind }, slot, details)
}

function firstSlotOf(context: Context, stored: StoredJob): JobSlot | undefined {
  const query = { afterMs: context.clock.wallMs(), lastMs: LAST_MS, withoutExcluded: true }
  const [slot] = slotsOf(outlookOf(context, stored), zoneNamed(context.engine.zone), query)
  return slot
}

/** Each job once, so that a job which comes often hides no other. */
async function firstSlots(context: Context, limit: number): Promise<UpcomingSlot[]> {
  const { catalog, clock, engine } = context
  const firsts = [...catalog.jobs.values()].flatMap((stored) => {
    const slot = firstSlotOf(context, stored)
    return slot ? [{ stored, slot }] : []
  })
  firsts.sort((a, b) => a.slot.due - b.slot.due)
  const countedDown = firsts
    .slice(limit)
    .filter(({ stored, slot }) => ringsOnce(stored) && slot.due - clock.wallMs() <= LONGEST_COUNTDOWN_MS)
  const slots = [...firsts.slice(0, limit), ...countedDown.slice(0, limit)].map(({ stored, slot }) => ({
    ...slotView(context, stored, slot, nextRun(context, stored)),
    nextAt: engine.timetables.nextToRun(stored, slot.lastDue ?? slot.due),
  }))
  await markWaiting(context, slots)
  return slots
}

/** The slots in [from, until) that are still to come. */
export async function upcomingPage(
  context: Context,
  jobs: StoredJob[],
  { from = 0, until = LAST_MS + 1, offset = 0, limit, withoutExcluded }: Query,
): Promise<{ slots: UpcomingSlot[]; more: boolean }> {
  const slots: UpcomingSlot[] = []
  const nextRuns = new Map<StoredJob, number | undefined>()
  let passed = 0
  let more = false
  const query = { afterMs: Math.max(from - 1, context.clock.wallMs()), lastMs: until - 1, withoutExcluded }
  for (const [stored, slot] of mergedSlots(context, jobs, query)) {
    if (passed++ < offset) continue
    more = slots.length === limit
    if (more) break
    if (!nextRuns.has(stored)) nextRuns.set(stored, nextRun(context, stored))
    slots.push(slotView(context, stored, slot, nextRuns.get(stored)))
  }
  await markWaiting(context, slots)
  return { slots, more }
}

export const upcomingHandlers: Handlers<`upcoming.${'list' | 'next' | 'load'}`> = {
  async 'upcoming.list'(context, { job, limit = DEFAULT_PAGE_SLOTS, ...query }) {
    if ((query.offset ?? 0) + limit > LIMITS.listedSlots)
      throw new InvalidInput(msg('That is too far to page. Give a later start.'), 'offset')
    if ((query.until ?? Infinity) < (query.from ?? 0))
      throw new InvalidInput(msg('The end is before the start.'), 'until')
    const jobs = job === undefined ? [...context.catalog.jobs.values()] : [context.catalog.find(job)]
    const { slots, more } = await upcomingPage(context, jobs, { ...query, limit })
    return { slots: withFollowers(context, slots), more }
  },

  'upcoming.next': async (context, { limit }) => withFollowers(context, await firstSlots(context, limit)),

  'upcoming.load'(context, { edges }) {
    if (edges.some((edge, index) => edge < (edges[index - 1] ?? 0)))
      throw new InvalidInput(msg('The edges must rise.'), 'edges')
    if (edges.at(-1)! - edges[0]! > MAX_LOAD_DAYS * DAY_MS)
      throw new InvalidInput(msg('The load can be asked for at most ten years at a time.'), 'edges')
    return loadOf(context, edges)
  },
}
