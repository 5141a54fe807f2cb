/** How many values of a rising list are below the limit, which is also the index of the first that is not. */
export function countBelow(values: ArrayLike<number>, limit: number): number {
  let low = 0
  let high = values.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((values[middle] ?? Infinity) < limit) low = middle + 1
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
      const lastUntil = this.untils.at(-1) ?? -Infinity
      if (from <= lastUntil) this.untils[this.untils.length - 1] = Math.max(until, lastUntil)
      else {
        this.froms.push(from)
        this.untils.push(until)
      }
    }
  }

  /** The first whole number from `value` on that is in no stretch. */
  skip(value: number): number {
    const [from, until] = this.at(countBelow(this.untils, value + 1))
    return from <= value ? until : value
  }

  /** The parts of the stretches that lie in [from, until). */
  *within(from: number, until: number): Iterable<[number, number]> {
    for (let index = countBelow(this.untils, from + 1); ; index++) {
      const [ownFrom, ownUntil] = this.at(index)
      if (ownFrom >= until) return
      yield [Math.max(from, ownFrom), Math.min(until, ownUntil)]
    }
  }

  /** Past the last stretch lies one that never begins. */
  private at(index: number): [number, number] {
    return [this.froms[index] ?? Infinity, this.untils[index] ?? Infinity]
  }
}
