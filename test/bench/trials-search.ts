import { compileSchedule, nextSlots } from '../../main/schedule/compile'
import { describeSchedule } from '../../main/schedule/describe'
import { TimingWheel } from '../../main/wheel/timing-wheel'
import { DAY_MS, HOUR_MS } from '../../shared/duration'
import type { Schedule } from '../../shared/schedule'
import { HeapTimers } from '../wheel/heap-timers'
import { median, seededRandom, ZONE } from './tools'

const START_MS = Date.UTC(2027, 0, 1)
const ROUNDS = 5
const ROUND_MS = 200

/** Only what every contestant can read. */
const EXPRESSIONS = [
  '* * * * *',
  '*/5 * * * *',
  '*/15 9-17 * * 1-5',
  '0 * * * *',
  '30 4 * * *',
  '0 9 * * 1',
  '15,45 8-20/2 * * *',
  '0 0 1 * *',
  '0 12 1,15 * *',
  '0 6 * 3-9 6',
  '59 23 31 12 *',
  '*/10 * * * * *',
]

/** The median rate of several rounds, after one to warm up. `batch` says how much work it did. */
function perSecond(batch: () => number, roundMs = ROUND_MS): number {
  const rates = Array.from({ length: ROUNDS + 1 }, () => {
    const startMs = performance.now()
    let done = 0
    while (performance.now() - startMs < roundMs) done += batch()
    return (done * 1000) / (performance.now() - startMs)
  })
  return median(rates.slice(1))
}

export async function nextOccurrence({ peer, peersUrl, zone }: { peer?: string; peersUrl: string; zone: string }) {
  const library = peer && (await (await import(/* @vite-ignore */ peersUrl)).PEERS[peer]())
  const searches = EXPRESSIONS.map((expression): ((date: Date) => number) => {
    if (library) {
      const next = library.parse(expression, zone)
      return (date) => next(date).getTime()
    }
    const timetable = compileSchedule({ kind: 'cron', expression }, { zone, anchorMs: 0, seed: '', exclusionSets: [] })
    return (date) => timetable.next(date.getTime())!
  })
  const random = seededRandom(1)
  const dates = Array.from(
    { length: 60_000 },
    () => new Date(START_MS + Math.floor(random() * 3 * 365 * 86_400) * 1000),
  )
  const answer = (index: number): number => searches[index % searches.length]!(dates[index % dates.length]!)
  let asked = 0
  let sum = 0
  const rate = perSecond(() => {
    for (const end = asked + 120; asked < end; asked++) sum += answer(asked)
    return 120
  })
  return { rate, sum, answers: Array.from({ length: 1200 }, (_, index) => answer(index)) }
}

/** Each timer has a period of its own, from a second to an hour, and is armed again when it fires. */
export function timerChurn({ kind, timers }: { kind: 'wheel' | 'heap'; timers: number }) {
  const queue = kind === 'wheel' ? new TimingWheel<number>(START_MS) : new HeapTimers<number>()
  const random = seededRandom(2)
  for (let index = 0; index < timers; index++) {
    const periodMs = 1000 + Math.floor(random() * HOUR_MS)
    queue.insert(START_MS + Math.ceil(random() * periodMs), periodMs)
  }
  let order = 0
  const fire = (count: number): number => {
    let fired = 0
    while (fired < count) {
      const nowMs = queue.nextWakeMs()!
      for (const periodMs of queue.advance(nowMs)) {
        queue.insert(nowMs + periodMs, periodMs)
        order = (Math.imul(order, 31) + periodMs) | 0
        fired++
      }
    }
    return fired
  }
  fire(500_000)
  // The same firings for both, and enough of them to hold the wheel's largest cascades.
  const startMs = performance.now()
  const fired = fire(4_000_000)
  return { rate: (fired * 1000) / (performance.now() - startMs), order }
}

/** Milliseconds to compile and describe the schedules, find ten slots of each, and count a month of them. */
export function scheduleKind({ schedules }: { schedules: Schedule[] }) {
  const exclusionSets = [{ name: 'Holidays', dates: ['01-01', '05-01', '12-24..12-26', '2027-01-04..2027-01-08'] }]
  const startMs = performance.now()
  let slots = 0
  for (const [index, schedule] of schedules.entries()) {
    const timetable = compileSchedule(schedule, { zone: ZONE, anchorMs: START_MS, seed: `${index}`, exclusionSets })
    describeSchedule(schedule, undefined, ZONE)
    slots += nextSlots(timetable, START_MS, 10).length + timetable.count(START_MS, START_MS + 31 * DAY_MS)
  }
  return { elapsedMs: performance.now() - startMs, slots }
}
