// The search against a walk over every minute, which reads the clock from Intl and shares no code with it.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compile, spanOf, walk } from './support'

const MINUTE_MS = 60_000
const WINDOW_MINUTES = 2 * 1440

const TRANSITIONS = [
  ['Europe/Berlin', '2027-03-28T01:00Z', '2027-10-31T01:00Z'],
  ['Australia/Lord_Howe', '2024-04-06T15:00Z', '2024-10-05T15:30Z'],
  ['Pacific/Chatham', '2024-04-06T14:00Z', '2024-09-28T14:00Z'],
  ['America/Santiago', '2024-04-07T03:00Z', '2024-09-08T04:00Z'],
  ['America/Havana', '2020-03-08T05:00Z', '2020-11-01T05:00Z'],
  ['America/Nuuk', '2024-03-31T01:00Z', '2024-10-27T01:00Z'],
  ['Antarctica/Troll', '2024-03-31T01:00Z', '2024-10-27T01:00Z'],
  ['America/St_Johns', '2010-03-14T03:31Z', '2010-11-07T02:31Z'],
  ['Africa/Casablanca', '2024-03-10T02:00Z', '2024-04-14T02:00Z'],
  ['America/Boa_Vista', '2000-10-08T04:00Z', '2000-10-15T03:00Z'],
  ['Pacific/Apia', '2011-12-30T10:00Z'],
  ['Asia/Kathmandu', '1985-12-31T18:30Z'],
].flatMap(([zone, ...instants]) => instants.map((instant) => [zone, instant]))

/** The instant and the wall-clock reading of each minute around a transition. */
function readClock(zone, centreMs) {
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone: zone, dateStyle: 'short', timeStyle: 'short' })
  return Array.from({ length: 2 * WINDOW_MINUTES }, (_, index) => {
    const ms = centreMs + (index - WINDOW_MINUTES) * MINUTE_MS
    return { ms, localMs: Date.parse(`${format.format(ms).replace(' ', 'T')}Z`) }
  })
}

/** A field's text, with a test of whether it holds a value. */
function field(min, max, stars) {
  const value = fc.integer({ min, max })
  const item = fc.oneof(
    value.map((only) => ({ text: `${only}`, has: (n) => n === only })),
    fc.integer({ min: 1, max }).map((step) => ({ text: `*/${step}`, has: (n) => (n - min) % step === 0 })),
    fc.tuple(value, value, fc.integer({ min: 1, max: 4 })).map(([a, b, step]) => {
      const [low, high] = [Math.min(a, b), Math.max(a, b)]
      return { text: `${low}-${high}/${step}`, has: (n) => n >= low && n <= high && (n - low) % step === 0 }
    }),
  )
  const list = fc.array(item, { minLength: 1, maxLength: 3 }).map((items) => ({
    text: items.map((each) => each.text).join(),
    has: (n) => items.some((each) => each.has(n)),
  }))
  return fc.oneof(
    { weight: stars, arbitrary: fc.constant({ text: '*', has: () => true }) },
    { weight: 6, arbitrary: list },
  )
}

const nightHours = fc.subarray([0, 1, 2, 3, 23], { minLength: 1 }).map((hours) => ({
  text: hours.join(),
  has: (n) => hours.includes(n),
}))
const expression = fc.tuple(field(0, 59, 1), fc.oneof(field(0, 23, 2), nightHours), field(1, 31, 12), field(0, 7, 12))

function bruteForce([minute, hour, date, weekday], clock) {
  const isStar = ({ text }) => text.startsWith('*')
  const matches = (localMs) => {
    const time = new Date(localMs)
    const byDate = date.has(time.getUTCDate())
    const byWeekday = weekday.has(time.getUTCDay()) || (time.getUTCDay() === 0 && weekday.has(7))
    const isDay = isStar(date) || isStar(weekday) ? byDate && byWeekday : byDate || byWeekday
    return isDay && minute.has(time.getUTCMinutes()) && hour.has(time.getUTCHours())
  }
  let shownMs = clock[0].localMs - MINUTE_MS
  const fires = ({ localMs }) => {
    if (isStar(minute) || isStar(hour)) return matches(localMs)
    let isDue = false
    for (; shownMs < localMs; shownMs += MINUTE_MS) isDue ||= matches(shownMs + MINUTE_MS)
    return isDue
  }
  return clock.filter(fires).map(({ ms }) => ms)
}

test.each(TRANSITIONS)('random expressions in %s around %s', (timeZone, instant) => {
  const centreMs = Date.parse(instant)
  const clock = readClock(timeZone, centreMs)
  expect(clock[WINDOW_MINUTES].localMs - clock[WINDOW_MINUTES - 1].localMs).not.toBe(MINUTE_MS)
  const [startMs, endMs] = [clock[0].ms - 1, clock.at(-1).ms]
  const probe = fc.oneof(
    fc.integer({ min: startMs, max: endMs }),
    fc.tuple(fc.integer({ min: -130, max: 130 }), fc.constantFrom(-1, 0)).map(([m, d]) => centreMs + m * MINUTE_MS + d),
  )
  const property = fc.property(expression, fc.array(fc.tuple(probe, probe), { minLength: 6 }), (fields, probes) => {
    const [minute, hour, date, weekday] = fields.map(({ text }) => text)
    const timetable = compile({ kind: 'cron', expression: `${minute} ${hour} ${date} * ${weekday}`, timeZone })
    const wanted = bruteForce(fields, clock)
    expect(walk(timetable, startMs, endMs).join()).toBe(wanted.join())
    for (const [afterMs, untilMs] of probes.map((pair) => pair.sort((a, b) => a - b))) {
      const within = wanted.filter((ms) => ms > afterMs && ms <= untilMs)
      expect(timetable.span(afterMs, untilMs)).toEqual(spanOf(within))
      expect(timetable.count(afterMs, untilMs)).toBe(within.length)
    }
  })
  fc.assert(property, { seed: centreMs / MINUTE_MS, numRuns: 60 })
})
