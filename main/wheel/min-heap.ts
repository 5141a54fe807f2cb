/** A binary min-heap whose items carry their own position, so that any of them is removed in O(log n). */
export class MinHeap<T extends { heapIndex: number }> {
  private readonly items: T[] = []

  constructor(private readonly before: (a: T, b: T) => boolean) {}

  get size(): number {
    return this.items.length
  }

  peek(): T | undefined {
    return this.items[0]
  }

  push(item: T): void {
    this.siftUp(item, this.items.length)
  }

  pop(): T | undefined {
    const first = this.items[0]
    if (first) this.remove(first)
    return first
  }

  /** Does nothing for an item that is not in this heap. */
  remove(item: T): void {
    const index = item.heapIndex
    if (index < 0 || this.items[index] !== item) return
    item.heapIndex = -1
    const last = this.items.pop()!
    if (last === item) return
    if (index > 0 && this.before(last, this.items[(index - 1) >> 1]!)) this.siftUp(last, index)
    else this.siftDown(last, index)
  }

  private siftUp(item: T, index: number): void {
    while (index > 0) {
      const parent = (index - 1) >> 1
      if (!this.before(item, this.items[parent]!)) break
      this.place(this.items[parent]!, index)
      index = parent
    }
    this.place(item, index)
  }

  private siftDown(item: T, index: number): void {
    const { items } = this
    for (let child = 2 * index + 1; child < items.length; child = 2 * index + 1) {
      if (child + 1 < items.length && this.before(items[child + 1]!, items[child]!)) child++
      if (!this.before(items[child]!, item)) break
      this.place(items[child]!, index)
      index = child
    }
    this.place(item, index)
  }

  private place(item: T, index: number): void {
    this.items[index] = item
    item.heapIndex = index
  }
}
