import { hash } from 'node:crypto'
import { readFileSync, writeFileSync, type Stats } from 'node:fs'
import { OWNER_FILE } from '../../system/files'
import { renameSync } from '../../system/retrying-fs'

/** 52 bits, which a number holds exactly. */
export function digest(text: string): number {
  return parseInt(hash('sha1', text).slice(0, 13), 16)
}

const versionOf = ({ size, mtimeMs }: Stats): number => digest(`${size} ${mtimeMs}`)

/**
 * Each file of a folder as it was when last reported. Only digests of its path and its version are kept, so 100,000
 * files take a few megabytes. On disk it is a list of numbers: the time up to which it holds, then the pairs.
 */
export class SeenFiles {
  private readonly versions = new Map<number, number>()

  constructor(private readonly file: string) {}

  get size(): number {
    return this.versions.size
  }

  /** Says whether the stored list is the one that belongs to this time. */
  load(asOfMs: number): boolean {
    try {
      const numbers = new Float64Array(new Uint8Array(readFileSync(this.file)).buffer)
      if (numbers[0] !== asOfMs) return false
      for (let index = 1; index < numbers.length; index += 2)
        this.versions.set(numbers[index] ?? 0, numbers[index + 1] ?? 0)
      return true
    } catch {
      return false
    }
  }

  /** The list only makes catching up exact. Without it, the files' own times decide, so it may fail to be written. */
  save(asOfMs: number): void {
    const numbers = new Float64Array(1 + 2 * this.versions.size)
    numbers[0] = asOfMs
    let index = 1
    for (const pair of this.versions) {
      numbers.set(pair, index)
      index += 2
    }
    try {
      writeFileSync(`${this.file}.tmp`, numbers, { mode: OWNER_FILE })
      renameSync(`${this.file}.tmp`, this.file)
    } catch {
      return
    }
  }

  isCurrent(key: number, stats: Stats): boolean {
    return this.versions.get(key) === versionOf(stats)
  }

  set(key: number, stats: Stats): void {
    this.versions.set(key, versionOf(stats))
  }

  delete(key: number): boolean {
    return this.versions.delete(key)
  }

  /** Forgets every other file, and says whether there was one. */
  keepOnly(keys: ReadonlySet<number>): boolean {
    const { size } = this.versions
    for (const key of this.versions.keys()) if (!keys.has(key)) this.versions.delete(key)
    return this.versions.size < size
  }
}
