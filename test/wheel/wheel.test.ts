import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { MinHeap } from '../../main/wheel/min-heap'
import { TimingWheel } from '../../main/wheel/timing-wheel'
import { HeapTimers } from './heap-timers'

const NOW = Date.parse('2027-01-13T13:00:00Z')
const YEAR_MS = 365 * 86_400_000

/** From a millisecond to decades, each size as likely as the next, so that every level is used. */
const distance = fc.tuple(fc.nat(40), fc.nat(3), fc.integer({ min: -1, max: 1 })).map(([p, m, d]) => m * 2 ** p + d)

const operation = fc.oneof(
  { weight: 5, arbitrary: fc.record({ insert: distance }) },
  { weight: 2, arbitrary: fc.record({ twin: fc.nat() }) },
  { weight: 1, arbitrary: fc.record({ past: distance }) },
  { weight: 3, arbitrary: fc.record({ cancel: fc.nat() }) },
  { weight: 2, arbitrary: fc.record({ advance: distance }) },
  { weight: 2, arbitrary: fc.record({ nearWake: fc.integer({ min: -1, max: 1 }) }) },
  { weight: 1, arbitrary: fc.record({ rewind: distance }) },
)

describe('the timing wheel', () => {
  test('fires in the same order as the heap under random inserts, cancels and time jumps', () => {
    const start = fc.constantFrom(0, NOW, 2 ** 30 - 2, 2 ** 35 - 1, 2 ** 40 - 33)
    const operations = fc.array(operation, { maxLength: 300, size: 'max' })
    const property = fc.property(start, operations, fc.boolean(), (now, steps, asksWake) => {
      const wheel = new TimingWheel(now)
      const heap = new HeapTimers()
      const timers = []
      const insert = (at) => timers.push([wheel.insert(at, timers.length), heap.insert(at, timers.length)])
      const advance = (to) => expect(wheel.advance((now = Math.max(now, to)))).toEqual(heap.advance(now))
      for (const step of steps) {
        const chosen = timers[(step.cancel ?? step.twin) % timers.length]
        if ('insert' in step) insert(now + step.insert)
        if ('past' in step) insert(now - step.past)
        if ('twin' in step && chosen) insert(chosen[0].deadlineMs)
        if ('cancel' in step && chosen) {
          wheel.cancel(chosen[0])
          heap.cancel(chosen[1])
        }
        if ('advance' in step) advance(now + step.advance)
        if ('nearWake' in step) advance((heap.nextWakeMs() ?? now) + step.nearWake)
        if ('rewind' in step) wheel.rewind((now = Math.max(0, now - Math.abs(step.rewind))))
        // Asking sweeps cancelled timers away, so half of the runs leave them for the cascades to meet.
        if (asksWake && wheel.nextWakeMs() !== heap.nextWakeMs()) return false
        if (wheel.size !== heap.size) return false
      }
      advance(2 ** 52)
      return wheel.size === 0 && wheel.nextWakeMs() === undefined
    })
    fc.assert(property, { seed: 20270113, numRuns: 300 })
  })

  test('fires at the deadline and not a tick before, on both sides of every level boundary', () => {
    for (let level = 1; level <= 10; level++) {
      const edge = Math.ceil(NOW / 32 ** level) * 32 ** level
      for (const start of [0, NOW - 1000, edge - 33, edge - 2]) {
        const wheel = new TimingWheel(start)
        const deadlines = [edge - 1, edge, edge + 1, edge + 31, edge + 32, edge + 33]
        for (const deadline of deadlines.toReversed()) wheel.insert(deadline, deadline)
        for (const deadline of deadlines) {
          expect(wheel.nextWakeMs()).toBe(deadline)
          expect(wheel.advance(deadline - 1)).toEqual([])
          expect(wheel.advance(deadline)).toEqual([deadline])
        }
      }
    }
  })

  test('steps through 3,000 timers tick by tick', () => {
    const wheel = new TimingWheel(2 ** 30 - 1500)
    const deadlines = Array.from({ length: 3000 }, (_, index) => 2 ** 30 - 1499 + index)
    for (const deadline of deadlines) wheel.insert(deadline, deadline)
    expect(deadlines.map((deadline) => wheel.advance(deadline))).toEqual(deadlines.map((deadline) => [deadline]))
  })

  test('a near timer is not held up by one years ahead, and the far one still fires', () => {
    const wheel = new TimingWheel(NOW)
    wheel.insert(NOW + 80 * YEAR_MS, 'far')
    wheel.insert(NOW + 10_000, 'near')
    expect(wheel.advance(NOW + 10_000)).toEqual(['near'])
    expect(wheel.nextWakeMs()).toBe(NOW + 80 * YEAR_MS)
    expect(wheel.advance(NOW + 100 * YEAR_MS)).toEqual(['far'])
  })

  test('fires nothing early for a fraction of a tick, or for a clock that went back unannounced', () => {
    const wheel = new TimingWheel(NOW)
    wheel.insert(NOW + 0.5, 'fraction')
    wheel.insert(NOW - 10, 'past')
    expect(wheel.advance(NOW - 20)).toEqual([])
    expect(wheel.advance(NOW + 0.9)).toEqual(['past'])
    expect(wheel.advance(NOW + 1)).toEqual(['fraction'])
  })

  test.each([NaN, Infinity])('refuses the deadline %s', (deadline) => {
    expect(() => new TimingWheel(NOW).insert(deadline, 0)).toThrow(RangeError)
  })
})

describe('the heap', () => {
  test('pops in sorted order whatever was removed', () => {
    const property = fc.property(fc.array(fc.tuple(fc.nat(50), fc.boolean()), { size: 'large' }), (entries) => {
      const heap = new MinHeap((a, b) => a.key < b.key)
      const items = entries.map(([key, removed]) => ({ key, removed, heapIndex: -1 }))
      for (const item of items) heap.push(item)
      for (const item of [...items, ...items]) if (item.removed) heap.remove(item)
      const kept = items.filter((item) => !item.removed).map((item) => item.key)
      expect(kept.map(() => heap.pop().key)).toEqual(kept.sort((a, b) => a - b))
      expect([heap.size, heap.pop(), items.some((item) => item.heapIndex !== -1)]).toEqual([0, undefined, false])
    })
    fc.assert(property, { seed: 5, numRuns: 100 })
  })
})
