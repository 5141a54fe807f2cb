import { MinHeap } from '../../main/wheel/min-heap'

interface HeapTimer<T> {
  deadlineMs: number
  arrival: number
  value: T
  heapIndex: number
}

/** The wheel's interface on the pool's heap: its twin in tests, and its baseline in the benchmark. */
export class HeapTimers<T> {
  private readonly heap = new MinHeap<HeapTimer<T>>((a, b) =>
    a.deadlineMs === b.deadlineMs ? a.arrival < b.arrival : a.deadlineMs < b.deadlineMs,
  )
  private arrivals = 0

  get size() {
    return this.heap.size
  }

  insert(deadlineMs: number, value: T) {
    const timer = { deadlineMs, arrival: this.arrivals++, value, heapIndex: -1 }
    this.heap.push(timer)
    return timer
  }

  cancel(timer: HeapTimer<T>) {
    this.heap.remove(timer)
  }

  nextWakeMs() {
    return this.heap.peek()?.deadlineMs
  }

  advance(nowMs: number) {
    const due: T[] = []
    while ((this.nextWakeMs() ?? Infinity) <= nowMs) due.push(this.heap.pop()!.value)
    return due
  }
}
