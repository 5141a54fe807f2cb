import fc from 'fast-check'
import { expect, test } from 'vitest'
import { expendable, expired, pruning } from '../../main/actions/backup/retention'
import { trustedNow, withReading } from '../../main/actions/backup/trusted-time'
import { DEFAULT_KEEP } from '../../shared/actions/backup'

const at = (text, warnings = 0) => ({ text, createdAt: new Date(text).getTime(), warnings })
const kept = (snapshots, keep) => {
  const old = expired(snapshots, keep)
  return snapshots.filter((each) => !old.includes(each)).map(({ text }) => text)
}

const TIMES = [
  '2027-02-01T18:00',
  '2027-02-01T00:10',
  '2027-01-31T23:50',
  '2027-01-25T00:10',
  '2027-01-24T23:50',
  '2026-12-31T12:00',
  '2026-01-15T12:00',
]

test.each([
  [{ last: 2 }, [0, 1]],
  [{ hourly: 2 }, [0, 1]],
  [{ daily: 3 }, [0, 2, 3]],
  [{ weekly: 3 }, [0, 2, 4]],
  [{ monthly: 12 }, [0, 2, 5, 6]],
  [{ last: 2, monthly: 3 }, [0, 1, 2, 5]],
  [{ last: 0 }, [0]],
])('%j keeps the newest of each local period', (keep, indexes) => {
  expect(
    kept(
      TIMES.map((time) => at(time)),
      keep,
    ),
  ).toEqual(indexes.map((index) => TIMES[index]))
})

test('the last snapshot with no warning outlives the rules', () => {
  const snapshots = TIMES.map((time, index) => at(time, index < 4 ? 1 : 0))
  expect(kept(snapshots, { last: 1 })).toEqual([TIMES[0], TIMES[4]])
})

test('pruning after every run keeps what pruning once would, and always the newest', () => {
  const gapsInHours = fc.array(fc.integer({ min: 0, max: 400 }), { minLength: 1, maxLength: 80, size: 'max' })
  const property = fc.property(gapsInHours, (gaps) => {
    let createdAt = Date.UTC(2027, 0, 1)
    const all = gaps.map((hours, text) => ({ text, createdAt: (createdAt += hours * 3_600_000), warnings: 0 }))
    let shelf = []
    for (const snapshot of all) shelf = kept([snapshot, ...shelf], DEFAULT_KEEP).map((index) => all[index])
    expect(shelf[0]).toBe(all.at(-1))
    expect(shelf.map(({ text }) => text)).toEqual(kept(all.toReversed(), DEFAULT_KEEP))
  })
  fc.assert(property, { seed: 5, numRuns: 40 })
})

test('a month whose last snapshot is incomplete keeps its last complete one too', () => {
  const snapshots = [
    at('2027-03-01T12:00'),
    at('2027-02-28T12:00', 1),
    at('2027-02-27T12:00', 1),
    at('2027-02-20T12:00'),
    at('2027-02-10T12:00'),
  ]
  expect(kept(snapshots, { monthly: 2 })).toEqual(['2027-03-01T12:00', '2027-02-28T12:00', '2027-02-20T12:00'])
})

test('neither the rules nor a full drive take the newest, the newest complete or a held one', () => {
  const snapshots = TIMES.map((time, index) => ({ ...at(time, index < 2 ? 1 : 0), held: index === 5 }))
  expect(kept(snapshots, { last: 1 })).toEqual([0, 2, 5].map((index) => TIMES[index]))
  expect(expendable(snapshots).map(({ text }) => text)).toEqual([6, 4, 3, 1].map((index) => TIMES[index]))
})

test('a snapshot from a clock that was set back does not take the place of that month’s own', () => {
  const snapshots = ['2027-03-02T12:00', '2027-01-05T12:00', '2027-03-01T12:00', '2027-01-31T12:00', '2027-01-30T12:00']
  expect(
    kept(
      snapshots.map((time) => at(time)),
      { monthly: 2 },
    ),
  ).toContain('2027-01-31T12:00')
})

test('a clock that is wrong for a while makes nothing look old early, and a right one lets things grow old', () => {
  const [HOUR, KEEP_MS] = [3_600_000, 90 * 86_400_000]
  const gaps = fc.array(fc.constantFrom(1, 24, 24, 168, 3000), { minLength: 1, maxLength: 150, size: 'max' })
  const skew = fc.record({ from: fc.nat(150), runs: fc.nat(40), days: fc.integer({ min: -9000, max: 9000 }) })
  const property = fc.property(gaps, skew, (hours, { from, runs, days }) => {
    const past = []
    let [trueMs, readings] = [Date.UTC(2027, 0, 1), []]
    for (const [index, gap] of hours.entries()) {
      trueMs += gap * HOUR
      const shownMs = trueMs + (index >= from && index < from + runs ? days * 24 * HOUR : 0)
      readings = withReading(readings, shownMs, KEEP_MS)
      const nowMs = trustedNow(readings, [], shownMs, KEEP_MS)
      const ages = past.map((run) => ({ counted: nowMs - run.shownMs, real: trueMs - run.trueMs }))
      expect(ages.filter(({ counted, real }) => counted > KEEP_MS && real <= KEEP_MS)).toEqual([])
      if (index < from) expect(trueMs - nowMs).toBeLessThanOrEqual((Math.max(...hours) + 24) * HOUR)
      past.push({ trueMs, shownMs })
    }
  })
  fc.assert(property, { seed: 5, numRuns: 200 })
})

test('a last copy stays for 90 days from the first snapshot without it, whatever the other rules say', () => {
  const DAY = 86_400_000
  const snapshots = [
    { text: 'newest', createdAt: 200 * DAY },
    { text: 'not compared', createdAt: 150 * DAY },
    { text: 'nothing went', createdAt: 120 * DAY, gone: { at: 150 * DAY, files: 0 } },
    { text: 'old, but stood until day 120', createdAt: 20 * DAY, gone: { at: 120 * DAY, files: 1 } },
    { text: 'remnant', createdAt: 10 * DAY, gone: { at: 20 * DAY, files: 1 }, isRemnant: true },
  ].map((each) => ({ ...each, warnings: 0 }))
  const fates = (keep, nowMs) =>
    Object.values(pruning(snapshots, { last: 1, ...keep }, nowMs)).map((list) =>
      list.map((each) => snapshots.indexOf(each)),
    )
  expect(fates({}, 210 * DAY)).toEqual([[4, 2], [3]])
  expect(fates({}, 210 * DAY + 1)).toEqual([[4, 3, 2], []])
  expect(fates({ deleted: '200d' }, 211 * DAY)).toEqual([[2], [3]])
  expect(fates({ deleted: false }, 200 * DAY)).toEqual([[4, 3, 2, 1], []])
})
