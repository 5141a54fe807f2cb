// The third part of a backup: carries a plan out into a draft.
import { mkdirSync } from 'node:fs'
import { attempt } from '../../../../../system/attempt'
import { Unreadable } from '../../../files/content'
import { native } from '../../../files/names'
import { inOpenFolders, readAhead } from '../../../files/open-folders'
import { withFolders } from '../../../files/trees'
import { Cursor } from '../../../lines/cursor'
import { workOf, type Meter, type Totals } from '../../../meter'
import { originOf, RELOCATED } from '../../../sources'
import { Batcher, type Batch } from '../../../worker-pool'
import type { Task } from '../../engine'
import { entryOf, isUnedited, lineOf, linesOf } from '../store/manifest'
import { sharingCopy, storedAt, type Entry } from '../store/manifest'
import { isRefusal, relocated, type StoredNames } from '../store/stored-names'
import type { Attributes } from '../store/writing'
import { journalPath, type Draft } from './draft'
import { addTally, count, emptyTally, PENDING, type Plan, type Tally } from './plan'
import { hasJournal, journalEndingOf, startsDatabase, Unsteady } from './source-file'
import { FileStorer, type Site } from './store-file'

const WORTH_CHECKPOINTS = 64 * 1024 * 1024

/** What follows a plan's line, after a tab, where there is more to say. */
interface Instruction {
  /** The stored path, where it is not the path itself. */
  to?: string
  /** The run that has already copied the file, and its line there. */
  earlier?: [run: number, line: string]
}

/** One line of a batch. */
interface Item extends Instruction {
  line: string
  planned: Entry
  isPending: boolean
}

function itemOf(text: string): Item {
  const tab = text.indexOf('\t')
  const isPending = text[0] === PENDING
  const line = text.slice(isPending ? 1 : 0, tab < 0 ? undefined : tab)
  const { to, earlier } = tab < 0 ? {} : (JSON.parse(text.slice(tab + 1)) as Instruction)
  return { line, planned: entryOf(line), isPending, to, earlier }
}

/** A file that one try did not settle, with the stored path that was meant for it. */
export type Postponed = [path: string, stored: string]

interface Filled {
  lines: string
  newCopies: string
  tally: Tally
  copied: Totals
  suspects: string[]
  postponed: Postponed[]
}

export function fillBatch({ lines, ...site }: Site & { lines: string }, meter: Meter): Filled {
  const storer = new FileStorer(site, meter)
  const { copied, suspects } = storer
  const result: Filled = { lines: '', newCopies: '', tally: emptyTally(), copied, suspects, postponed: [] }

  /** Nothing, for a file that is changing, cannot be read, or must be copied together with others. */
  function copy({ path }: Entry, stored: string): Entry | undefined {
    const origin = originOf(site.roots, path)
    const refuseDatabaseInUse = (start: Buffer): void => {
      if (startsDatabase(start) && hasJournal(origin)) throw new Unsteady()
    }
    try {
      if (journalEndingOf(origin) === 0) return storer.copy(path, stored, false, refuseDatabaseInUse)
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof Unsteady)) throw error
    }
    result.postponed.push([path, stored])
    return undefined
  }

  function store({ line, planned, isPending, to = planned.path, earlier }: Item): void {
    if (planned.type === 'folder') {
      result.lines += `${line}\n`
      return
    }
    const shared =
      planned.type === 'link' ? storer.link(planned, to) : isPending ? undefined : storer.share(planned, to)
    const entry =
      shared ??
      (earlier && storer.takeOver(sharingCopy(planned, entryOf(earlier[1])), earlier[0], to)) ??
      copy(planned, to)
    meter.add(1, 0)
    if (!entry) return
    const written = `${entry === planned ? line : lineOf(entry)}\n`
    result.lines += written
    if (!shared) result.newCopies += written
    count(result.tally, entry)
  }

  const items = lines.split('\n').map(itemOf)
  const toCopy = items.filter(({ isPending, earlier }) => isPending && !earlier)
  inOpenFolders(() => {
    readAhead(toCopy.map(({ planned }) => originOf(site.roots, planned.path)))
    for (const item of items) store(item)
  })
  return result
}

export interface FillOrder {
  plan: Plan
  draft: Draft
  site: Site
  names: StoredNames
  /** The drafts of the runs that were cut off, in the order of `site.earlierTops`. */
  earlierDrafts: string[]
}

export interface Unfinished {
  postponed: Postponed[]
  /** By stored path. They are given their times and modes last of all. */
  folders: [string, Attributes][]
}

export async function fill(
  { plan, draft, site, names, earlierDrafts }: FillOrder,
  { pool, meter }: Task,
): Promise<Unfinished> {
  const unfinished: Unfinished = { postponed: [], folders: [] }
  const journals = earlierDrafts.map((path) => attempt(() => new Cursor(linesOf(journalPath(path)))))

  /** What the drive once refused stays where it was put. */
  function place({ path, extra }: Entry): string {
    const stored = names.place(path)
    return extra.stored?.startsWith(RELOCATED) && extra.stored === relocated(path) ? extra.stored : stored
  }

  /** In a chain, a folder is made only when a file needs it. */
  function makeFolder(entry: Entry, stored: string): string {
    try {
      if (!site.isChain) {
        withFolders(site.top, stored, (target) => mkdirSync(native(target)))
        unfinished.folders.push([
          stored,
          { mode: entry.mode | 0o500, modifiedUs: entry.modifiedUs, extra: entry.extra },
        ])
      }
    } catch (error) {
      if (!isRefusal(error) || stored === relocated(entry.path)) throw error
      return makeFolder(entry, relocated(entry.path))
    }
    names.enter(entry.path, stored)
    return lineOf(storedAt(entry, stored))
  }

  function earlierCopy(now: Entry): Instruction['earlier'] {
    for (const [run, journal] of journals.entries()) {
      // A power cut may have left anything at a journal's end.
      const before = attempt(() => journal?.seek(now.path))
      if (before !== undefined && attempt(() => isUnedited(now, entryOf(before)))) return [run, before]
    }
    return undefined
  }

  function* batches(): Generator<Batch<Site & { lines: string }>> {
    const batcher = new Batcher(site)
    for (const line of plan.lines.lines()) {
      const isPending = line[0] === PENDING
      const entry = entryOf(isPending ? line.slice(1) : line)
      const to = place(entry)
      const earlier = isPending ? earlierCopy(entry) : undefined
      let text = line
      if (entry.type === 'folder') text = makeFolder(entry, to)
      else if (to !== entry.path || earlier) text += `\t${JSON.stringify({ to, earlier } satisfies Instruction)}`
      if (batcher.add(text, isPending || entry.extra.copiedAt ? entry.bytes : 0)) yield* batcher.flush()
    }
    yield* batcher.flush()
  }

  const work = pool.each(fillBatch, batches(), (batch) => {
    draft.add(batch.lines, batch.newCopies)
    addTally(draft.tally, batch.tally)
    draft.copied.files += batch.copied.files
    draft.copied.bytes += batch.copied.bytes
    unfinished.postponed.push(...batch.postponed)
    for (const hash of batch.suspects) plan.suspects.add(hash)
  })
  await (workOf(plan.pending) > WORTH_CHECKPOINTS ? draft.withCheckpoints(work, meter) : work).finally(() =>
    journals.forEach((journal) => journal?.close()),
  )
  return unfinished
}
