// Refreshes against a model. An occurrence is a UID and a start. It rings once: 10 minutes ahead, or at its start if
// it was first seen later than that. It does not ring if it was skipped, done or gone by then. A refresh that fails
// changes nothing. The model knows nothing of jobs, so an occurrence that moves between its series and an override of
// the same time must behave as if nothing had happened.
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { START, World } from '../support/world'
import { calendar, event } from '../transfer/calendars'
import { coming, serving } from './rig'
import { stamp } from './server'

// The reader runs in this process, which saves most of the time.
vi.mock('../../main/transfer/run-task', async () => {
  const { TASKS } = await import('../../main/transfer/tasks')
  const copy = (value) => JSON.parse(JSON.stringify(value))
  return { runTask: async (task, input) => copy(await TASKS[task](copy(input))) }
})

const MINUTE = 60_000
const LEAD = 10
/** The series meets at these minutes after the start. */
const SERIES = [16, 36, 56]
const END = 75

const time = (minute) => stamp(START + minute * MINUTE)
const minuteOf = (ms) => (ms - START) / MINUTE

/** Starts are even minutes, and the steps come at odd ones. No move lands on a time of the series. */
const start = fc.integer({ min: 0, max: 17 }).map((step) => 2 + step * 4)
const step = fc.oneof(
  fc.record({ do: fc.constant('single'), uid: fc.constantFrom('a', 'b'), start: fc.option(start, { freq: 4 }) }),
  fc.record({
    do: fc.constant('occurrence'),
    of: fc.constantFrom(...SERIES),
    is: fc.oneof(fc.constantFrom('plain', 'edited', 'edited', 'excepted', 'cancelled'), start),
  }),
  fc.record({ do: fc.constantFrom('reword', 'restart', 'fail') }),
  fc.record({ do: fc.constantFrom('skip', 'done'), pick: fc.nat(4) }),
  fc.record({ do: fc.constant('pass'), minutes: fc.constantFrom(2, 6, 14) }),
)

function textOf({ singles, series, wording }) {
  const states = [...series]
  const own = (uid, ...lines) => event(uid, `DESCRIPTION:${wording}`, ...lines)
  const exceptions = states.filter(([, is]) => is === 'excepted').map(([minute]) => `EXDATE:${time(minute)}`)
  const overrides = states.flatMap(([minute, is]) => {
    if (is === 'plain' || is === 'excepted') return []
    const lines = is === 'cancelled' ? ['STATUS:CANCELLED'] : [`DTSTART:${time(is === 'edited' ? minute : is)}`]
    return own('s', `RECURRENCE-ID:${time(minute)}`, 'LOCATION:Elsewhere', ...lines)
  })
  return calendar(
    own('s', `DTSTART:${time(SERIES[0])}`, 'RRULE:FREQ=MINUTELY;INTERVAL=20;COUNT=3', ...exceptions),
    ...overrides,
    ...[...singles].map(([uid, minute]) => own(uid, `DTSTART:${time(minute)}`)),
  )
}

function occurrencesOf({ singles, series }): string[] {
  const starts = [...series].flatMap(([minute, is]) =>
    typeof is === 'number' ? is : is === 'plain' || is === 'edited' ? minute : [],
  )
  return [...starts.map((minute) => `s ${minute}`), ...[...singles].map(([uid, minute]) => `${uid} ${minute}`)]
}

async function play(steps, feed) {
  const world = new World()
  const source = {
    singles: new Map([['a', 22]]),
    series: new Map(SERIES.map((minute) => [minute, 'plain'])),
    wording: 0,
  }
  /** By occurrence: the minute at which it rings, and whether the user has answered it ahead. */
  const model = new Map()
  const gone = new Set()
  const expected = []
  const follow = () => {
    const now = minuteOf(world.now)
    const occurrences = occurrencesOf(source)
    for (const key of [...model.keys()].filter((each) => !occurrences.includes(each))) {
      gone.add(key)
      model.delete(key)
    }
    for (const key of occurrences.filter((each) => !model.has(each))) {
      const minute = Number(key.slice(2))
      model.set(key, { rings: minute - LEAD > now ? minute - LEAD : minute })
    }
  }
  const pass = async (minutes) => {
    const from = minuteOf(world.now)
    for (const [key, { rings, isAnswered }] of model)
      if (rings > from && rings <= from + minutes && !isAnswered) expected.push(`${key[0]} ${rings}`)
    await world.pass(minutes * MINUTE)
  }
  const refresh = () => world.call('calendars.refresh', { calendar: 'Work' })

  try {
    await world.open()
    await world.pass(MINUTE)
    feed.body = textOf(source)
    await world.call('calendars.add', { name: 'Work', url: feed.url })
    follow()
    for (const step of steps) {
      const before = structuredClone(source)
      if (step.do === 'pass') await pass(step.minutes)
      else if (step.do === 'restart') await world.restart()
      else if (step.do === 'fail') {
        feed.body = textOf({ ...source, singles: new Map() }).slice(0, -20)
        await expect(refresh()).rejects.toThrow('cut short')
        feed.body = textOf(source)
      } else if (step.do === 'skip' || step.do === 'done') {
        const open = (await coming(world)).filter(({ skipped }) => !skipped)
        const slot = open.filter(({ isNext }) => isNext || step.do === 'skip')[step.pick]
        const meant = [...model].filter(([key, { rings }]) => key[0] === slot?.jobName && rings === minuteOf(slot.due))
        if (meant.length !== 1) continue
        await world.call(`jobs.${step.do}`, { job: slot.jobId, due: slot.due })
        meant[0][1].isAnswered = true
      } else {
        if (step.do === 'reword') source.wording++
        else if (step.do === 'occurrence') source.series.set(step.of, step.is)
        else if (step.start === null) source.singles.delete(step.uid)
        else source.singles.set(step.uid, step.start)
        // The model does not say what two occurrences at one time do, or one that comes back.
        const occurrences = occurrencesOf(source)
        if (new Set(occurrences).size < occurrences.length || occurrences.some((key) => gone.has(key)))
          Object.assign(source, before)
        feed.body = textOf(source)
        await refresh()
        follow()
      }
    }
    await pass(Math.max(0, END - minuteOf(world.now)))
    const rang = world.records().filter(({ outcome, isAhead }) => outcome === 'succeeded' && !isAhead)
    expect(rang.map(({ jobName, due }) => `${jobName} ${minuteOf(due)}`).sort()).toEqual(expected.sort())
    expect(world.notices).toHaveLength(expected.length)
  } finally {
    await world.dispose()
  }
}

test('each occurrence rings once, unless it was answered or had gone', { timeout: 300_000 }, async () => {
  const feed = await serving()
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 20, size: 'max' }), (steps) =>
    play(steps, feed),
  )
  await fc.assert(property, { seed: 20270113, numRuns: Number(process.env.TICKWHEEL_RUNS ?? 30) })
})
