// The second part of a backup: finds the new files whose content the drive already has under another path.
import { attempt } from '../../../../../system/attempt'
import { hashOfContent } from '../../../files/content'
import { FILE_WORK, type Meter } from '../../../meter'
import { originOf, type Roots } from '../../../sources'
import type { Batch } from '../../../worker-pool'
import type { Task } from '../../engine'
import { entryOf, isUnedited, lineOf, sharingCopy, type Entry } from '../store/manifest'
import { PENDING, type Base, type Plan } from './plan'
import { withAttributes } from './source-file'

interface HashInput {
  /** The piece of the plan that these files are in. */
  piece: number
  origins: string[]
}

/** A file that cannot be read has no hash. Copying it will say why. */
export function hashBatch(
  { piece, origins }: HashInput,
  meter: Meter,
): { piece: number; hashes: (string | undefined)[] } {
  const hashes = origins.map((origin) => attempt(() => hashOfContent(origin, meter)))
  meter.add(origins.length, 0)
  return { piece, hashes }
}

/** Gives each pending file the copy of a departed one with the same content. It reads only files whose size fits one. */
export async function findMoves(plan: Plan, base: Base, roots: Roots, { pool, meter }: Task): Promise<void> {
  const { departures, pending } = plan
  if (departures.count === 0 || pending.files === 0) return
  const open = new Map<number, { lines: string[]; unknown: [number, Entry][] }>()

  function share(lines: string[], index: number, now: Entry, earlier: Entry | undefined): boolean {
    if (!earlier) return false
    const entry = sharingCopy(now, earlier)
    const isKnown = base.hasAttributes && isUnedited(now, earlier)
    lines[index] = lineOf(isKnown ? entry : withAttributes(entry, originOf(roots, now.path)))
    pending.files--
    pending.bytes -= now.bytes
    return true
  }

  function* batches(): Generator<Batch<HashInput>> {
    for (let piece = 0; piece < plan.lines.length; piece++) {
      const text = plan.lines.text(piece)
      if (!text.includes(`${PENDING}["`)) continue
      const lines = text.split('\n')
      const unknown: [number, Entry][] = []
      lines.forEach((line, index) => {
        if (line[0] !== PENDING) return
        const now = entryOf(line.slice(1))
        if (!departures.sizes.has(now.bytes)) return
        const earlier = now.content ? departures.takeContent(now.content) : departures.takeUnedited(now)
        if (!share(lines, index, now, earlier) && !now.content) unknown.push([index, now])
      })
      open.set(piece, { lines, unknown })
      const origins = unknown.map(([, { path }]) => originOf(roots, path))
      yield { input: { piece, origins }, work: unknown.reduce((sum, [, { bytes }]) => sum + bytes + FILE_WORK, 0) }
    }
  }

  meter.begin('comparing')
  await pool.each(hashBatch, batches(), ({ piece, hashes }) => {
    const { lines, unknown } = open.get(piece)!
    open.delete(piece)
    unknown.forEach(([index, now], number) => {
      const hash = hashes[number]
      if (hash) share(lines, index, now, departures.takeContent(hash))
    })
    plan.lines.set(piece, lines.join('\n'))
  })
}
