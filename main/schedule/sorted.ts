/** How many values of a rising list are below the limit, which is also the index of the first that is not. */
export function countBelow(values: ArrayLike<number>, limit: number): number {
  let low = 0
  let high = values.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if (values[middle]! < limit) low = middle + 1
    else high = middle
  }
  return low
}

export function sortedSet(values: Iterable<number>): number[] {
  return [...new Set(values)].sort((a, b) => a - b)
}

/** Both ends are included. */
export function range(first: number, last: number, step: number = 1): number[] {
  const values: number[] = []
  for (let value = first; value <= last; value += step) values.push(value)
  return values
}

/** The numbers in a collection of [from, until) stretches, which may overlap. */
export class Stretches {
  private readonly froms: number[] = []
  private readonly untils: number[] = []

  constructor(stretches: (readonly [number, number])[]) {
    for (const [from, until] of stretches.toSorted((a, b) => a[0] - b[0])) {
      if (from <= (this.untils.at(-1) ?? -Infinity)) this.untils.push(Math.max(until, this.untils.pop()!))
      else {
        this.froms.push(from)
        this.untils.push(until)
      }
    }
  }

  /** The first whole number from `value` on that is in no stretch. */
  skip(value: number): number {
    const index = countBelow(this.untils, value + 1)
    return index < this.froms.length && this.froms[index]! <= value ? this.untils[index]! : value
  }

  /** The parts of the stretches that lie in [from, until). */
  *within(from: number, until: number): Iterable<[number, number]> {
    for (let index = countBelow(this.untils, from + 1); (this.froms[index] ?? Infinity) < until; index++)
      yield [Math.max(from, this.froms[index]!), Math.min(until, this.untils[index]!)]
  }
}
