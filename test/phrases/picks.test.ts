import fc from 'fast-check'
import { expect, it } from 'vitest'
import { picksOf, wordsOf, type Picks } from '../../renderer/editor/picks'
import { WEEKDAYS } from '../../shared/schedule'
import { read } from './reading'

const some = <T>(item: fc.Arbitrary<T>) => fc.uniqueArray(item, { minLength: 1, maxLength: 3 })
const time = fc.integer({ min: 0, max: 287 }).map((step) => new Date(step * 300_000).toISOString().slice(11, 16))
const weekday = fc.constantFrom(...WEEKDAYS)
const anyPicks: fc.Arbitrary<Picks> = fc.record({
  unit: fc.constantFrom('day', 'week', 'month'),
  every: fc.constantFrom(1, 1, 2, 3, 5),
  from: fc.constantFrom('2025-06-30', '2027-01-13', '2027-10-31'),
  times: some(time),
  weekdays: some(weekday),
  monthDays: some(fc.constantFrom(1, 2, 3, 15, 22, 31, -1)),
  nth: fc.option(fc.record({ place: fc.constantFrom(1, 2, 3, 4, 5, -1), weekday }), { nil: undefined }),
})

function essence({ unit, every = 1, times = [], weekdays = [], monthDays = [], nth }: Partial<Picks>) {
  const days = unit === 'week' ? weekdays.toSorted() : unit === 'month' && (nth ? { ...nth } : monthDays.toSorted())
  return { unit, every, times: times.toSorted(), days }
}

it('the editor’s pickers come back as they were picked, through words and a schedule', async () => {
  const property = fc.asyncProperty(anyPicks, async (picks) => {
    const { job } = await read(wordsOf(picks))
    expect(job.name).toBe('Reminder')
    expect(essence(picksOf(job.schedule) ?? {})).toEqual(essence(picks))
  })
  await fc.assert(property, { seed: 2027, numRuns: 500 })
})

it.each(['0 9 1 * 1', '*/45 * * * *', '0 9 * 1 *', '0 9 * * 5-1', '0 0 9 * * *', '0 9 15W * *', '0 9 * * 1#1,1#3'])(
  'leaves %s to the cron field',
  (expression) => expect(picksOf({ kind: 'cron', expression })).toBeUndefined(),
)
