// restic overwrites whatever is in its way, and leaves half a file where it meets damage. So it restores into a staging
// folder beside the target, and the files that came out whole are then moved into place by the rules of every engine.
import { chmodSync, lstatSync, mkdirSync, readdirSync } from 'node:fs'
import { dirname, sep } from 'node:path'
import { schemeOf } from '../../../../../shared/actions/backup'
import { LISTED_PROBLEMS, type FileProblem } from '../../../../../shared/backups'
import { SECOND_MS } from '../../../../../shared/duration'
import { msg } from '../../../../../shared/messages/text'
import { Failure, InvalidInput } from '../../../../../shared/problem'
import { attempt } from '../../../../system/attempt'
import { hasCode } from '../../../../system/files'
import { causeOf, succeeds } from '../../errors'
import { childrenOf, linkTarget, native, statsOf } from '../../files/names'
import { microseconds } from '../../files/stats'
import { filesIn, removeTree } from '../../files/trees'
import type { Totals } from '../../meter'
import { holderAmong, isWithin, parentOf, sourceNameOf } from '../../paths'
import { rootsFor } from '../../restore-roots'
import { originOf, type Roots } from '../../sources'
import { choosePaths, isVisibleFile, readings } from '../../typed-path'
import { STAGING_PREFIX } from '../../walk'
import type { RestoreOrder, RestoreResult } from '../engine'
import { restoreCopies } from '../folders/read/restore'
import type { Copy } from '../folders/store/copies'
import { entryFromStats, lineOf } from '../folders/store/manifest'
import { failedFor } from './failures'
import { locate } from './hand-made'
import { list, Listing, literal, shownPaths, storedPath, type Listed } from './listing'
import { inGroups, parsed, type ItemError, type Restic } from './program'
import { itemsNamed } from './read'
import type { Snapshots } from './snapshots'
import type { Stored } from './stored'

/** The content is right, and only an owner, mode, time or attribute could not be set. */
const ABOUT_ATTRIBUTES =
  /^(?:l?chown|chmod|utimes|xattr|failed to restore timestamp|mknod|mkfifo|device nodes|set EA|error (?:restoring|parsing) (?:creation time|(?:file|generic) attribute|security))/i
/** The fault is in the repository, and not in the folder that is written to. */
const ABOUT_DAMAGE =
  /ciphertext verification|invalid data|does not match|not found in (?:repository|index)|unknown blob/i
/** On Windows a share is one folder of the snapshot, whose name restic cannot write. It can restore from inside it. */
const SHARE = /^\/\\\\[^/]+/
/** Counting what has arrived may take this share of the time. */
const COUNTING_SHARE = 1 / 20

function itemsAt(paths: Set<string>, items: Iterable<Listed>): Map<string, Listed> {
  const found = new Map<string, Listed>()
  if (paths.size > 0) for (const item of items) if (paths.has(item.path)) found.set(item.path, item)
  return found
}

/** With no paths, the snapshot's sources. */
function choose({ paths, areExact }: RestoreOrder, snapshot: Stored, items: Listing): ReturnType<typeof choosePaths> {
  if (paths.length === 0) return { chosen: new Set(snapshot.sources.map(({ name }) => name)), unheld: [] }
  if (areExact) return { chosen: new Set(paths), unheld: [] }
  const index = itemsAt(new Set(paths.flatMap((typed) => readings(typed, snapshot).flat())), items)
  return choosePaths(paths, snapshot, (typed) => itemsNamed(typed, snapshot, index).map(({ path }) => path))
}

/** The system vouches that this very file has not been edited since the snapshot, so it need not be fetched. */
function isInPlace({ path, type, bytes, modifiedAt, changedUs }: Listed, roots: Roots): boolean {
  const there = type === 'file' ? statsOf(originOf(roots, path)) : undefined
  if (!there?.isFile() || there.size !== bytes || microseconds(there.ctimeMs) !== changedUs) return false
  // FAT has no change time, and gives a whole second in its place.
  return Math.floor(microseconds(there.mtimeMs) / 1000) === modifiedAt && changedUs % 10_000 !== 0
}

interface Plan {
  /** The chosen items that are not in place. */
  missing: Listing
  totals: Totals
  inPlace: number
  /** The fewest paths that, with all that they hold, give the missing items. */
  toFetch: string[]
  /** Those of the chosen paths that hold no visible file. */
  hollow: string[]
}

/**
 * Listings stay packed throughout, since a snapshot may have millions of items. restic takes long over many paths, so
 * where single files are chosen and a folder has no other, `takesFolders` has the folder fetched in their place.
 */
function planFor(items: Listing, chosen: Set<string>, roots: Roots, takesFolders: boolean): Plan {
  const missing = new Listing()
  const totals = { files: 0, bytes: 0 }
  const hollow = new Set(chosen)
  /** The folders that hold a file which is not to be fetched. */
  const partial = new Set([''])
  const spare = (file: string): void => {
    for (let path = parentOf(file); !partial.has(path); path = parentOf(path)) partial.add(path)
  }
  let inPlace = 0
  for (const item of items) {
    const top = holderAmong(chosen, item.path)
    if (top === undefined) {
      if (item.type !== 'folder') spare(item.path)
      continue
    }
    if (isVisibleFile(item) || (item.path === top && item.type !== 'folder')) hollow.delete(top)
    if (isInPlace(item, roots)) {
      inPlace++
      spare(item.path)
      continue
    }
    missing.add(item)
    totals.files += item.type === 'folder' ? 0 : 1
    totals.bytes += item.bytes
  }
  const toFetch: string[] = []
  for (let { path } of missing) {
    if (partial.has(path) || isWithin(path, toFetch.at(-1) ?? '/')) continue
    while (takesFolders && !partial.has(parentOf(path))) path = parentOf(path)
    toFetch.push(path)
  }
  return { missing, totals, inPlace, toFetch, hollow: [...hollow] }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return hasCode(error, 'EPERM')
  }
}

/** On the target's own drive, so that its files need only be renamed. What a killed restore left there goes first. */
function makeStaging(root: string): string {
  const name = `${STAGING_PREFIX}${process.pid}`
  const parents = statsOf(root)?.isDirectory() ? [root, dirname(root)] : [dirname(root)]
  for (const parent of parents)
    for (const other of attempt(() => readdirSync(parent)) ?? [])
      if (other !== name && other.startsWith(STAGING_PREFIX) && !isAlive(Number(other.slice(STAGING_PREFIX.length))))
        removeTree(`${parent}/${other}`)
  const make = (parent: string): unknown => mkdirSync(`${parent}/${name}`, { recursive: true, mode: 0o700 })
  // A source's own folder may be read-only.
  const to = parents.find((each) => succeeds(() => make(each))) ?? parents[0]!
  try {
    make(to)
  } catch (error) {
    throw new InvalidInput(msg('{to} cannot be used as a folder: {cause}.', { to, cause: causeOf(error) }), 'to')
  }
  return `${to}/${name}`
}

/** Before 0.16 restic tells no progress, so the files that have arrived are counted. Gives the function that stops it. */
function countArrivals(staging: string, tell: (done: Totals) => void): () => void {
  function count(): void {
    const [startedAt, done] = [performance.now(), { files: 0, bytes: 0 }]
    attempt(() => {
      for (const path of filesIn(staging)) {
        done.files++
        done.bytes += statsOf(`${staging}/${path}`)?.size ?? 0
      }
      tell(done)
    })
    timer = setTimeout(count, Math.max((performance.now() - startedAt) / COUNTING_SHARE, SECOND_MS))
  }
  let timer = setTimeout(count, SECOND_MS)
  return () => clearTimeout(timer)
}

/** Gives restic's errors about single files. Throws where it failed in any other way. */
async function fetch(restic: Restic, snapshot: Stored, paths: string[], staging: string): Promise<ItemError[]> {
  const { meter } = restic.task
  const errors: ItemError[] = []
  const stored = paths.map((path) => storedPath(snapshot, path) ?? '')
  const share = SHARE.exec(stored[0] ?? '')?.[0] ?? ''
  const from = share === '' ? snapshot.id : `${snapshot.id}:${share}`
  for (const includes of inGroups(stored.map((path) => `--include=${literal(path.slice(share.length) || '/')}`))) {
    const shown = { files: 0, bytes: 0 }
    const tell = ({ files, bytes }: Totals): void => {
      meter.add(files - shown.files, bytes - shown.bytes)
      Object.assign(shown, { files: Math.max(files, shown.files), bytes: Math.max(bytes, shown.bytes) })
    }
    const stopCounting = countArrivals(staging, tell)
    const known = errors.length
    try {
      await restic.runLockedIfAllowed(['restore', '--json', `--target=${staging}`, ...includes, from], {
        onOutput(line) {
          const status = parsed<{ files_restored?: number; bytes_restored?: number }>(line)
          if (!status) return
          stopCounting()
          tell({ files: status.files_restored ?? 0, bytes: status.bytes_restored ?? 0 })
        },
        onItemError: (error) => errors.push({ ...error, item: share + error.item }),
        onMessage(line) {
          const [, item] = /^ignoring error for (.*)$/s.exec(line) ?? []
          if (item) errors.push({ item: share + item, message: undefined })
        },
      })
    } catch (error) {
      if (failedFor(error, 'full'))
        throw new Failure(msg('The disk that is being restored to is full. Nothing was restored.'))
      const count = failedFor(error, 'other') && /There were (\d+) errors/.exec(error.messages.join())?.[1]
      if (!count || Number(count) !== errors.length - known) throw error
    } finally {
      stopCounting()
    }
  }
  return errors
}

/** Why each file is not whole, by its path. Older versions write "path: message", and both may hold a colon. */
function unwholeFiles(errors: ItemError[], snapshot: Stored, fetched: Listing): Map<string, string> {
  const candidates = errors.map(({ item, message }) => {
    const parts = `${item}${message === undefined ? '' : `: ${message}`}`.split(': ')
    return parts.map((_, index) => ({
      paths: shownPaths(snapshot, parts.slice(0, index).join(': ').replaceAll(sep, '/')),
      cause: parts.slice(index).join(': '),
    }))
  })
  const known = itemsAt(new Set(candidates.flat().flatMap(({ paths }) => paths)), fetched)
  const unwhole = new Map<string, string>()
  for (const splits of candidates) {
    const split = splits.findLast(({ paths }) => paths.some((path) => known.has(path)))
    if ((split ? [split] : splits).some(({ cause }) => ABOUT_ATTRIBUTES.test(cause))) continue
    if (!split) throw new Failure(msg('restic failed: {detail}.', { detail: splits[0]?.cause }))
    for (const path of split.paths) if (!unwhole.has(path)) unwhole.set(path, split.cause)
  }
  return unwhole
}

/** The staged files are walked, since only they have the true bytes of their names. */
function* stagedCopies(file: string, path: string, unwhole: Map<string, string>): Generator<Omit<Copy, 'line'>> {
  const stats = lstatSync(native(file), { throwIfNoEntry: false })
  const type = stats?.isDirectory() ? 'folder' : stats?.isSymbolicLink() ? 'link' : stats?.isFile() && 'file'
  if (!stats || !type || (type !== 'folder' && unwhole.has(Buffer.from(native(path)).toString()))) return
  const entry = { ...entryFromStats(path, type, stats), content: type === 'link' ? linkTarget(file) : '' }
  yield { entry, file }
  if (type !== 'folder') return
  attempt(() => chmodSync(native(file), 0o700))
  for (const name of childrenOf(file).names) yield* stagedCopies(`${file}/${name}`, `${path}/${name}`, unwhole)
}

export async function restore(snapshots: Snapshots, order: RestoreOrder): Promise<RestoreResult> {
  const { restic } = snapshots
  const { task, place } = restic
  const snapshot = snapshots.choose(order.snapshot)
  await locate(restic, [snapshot])
  const items = await list(restic, snapshot)
  const { chosen, unheld } = choose(order, snapshot, items)
  const names = new Set([...chosen].map(sourceNameOf))
  const origin = { installationId: snapshot.made.installationId, sources: snapshot.sources }
  const roots = rootsFor(order, names, origin, schemeOf(place.location) ? undefined : `${place.location}/data`)

  const { missing, totals, inPlace, toFetch: wanted, hollow } = planFor(items, chosen, roots, order.areExact === true)
  const stagings = new Map<string, string>()
  try {
    task.meter.begin('restoring', totals)
    let errors: ItemError[] = []
    for (const name of new Set(wanted.map(sourceNameOf))) {
      const staging = makeStaging(roots.get(name)!)
      stagings.set(name, staging)
      const paths = wanted.filter((path) => isWithin(path, name))
      errors = errors.concat(await fetch(restic, snapshot, paths, staging))
    }
    const unwhole = unwholeFiles(errors, snapshot, missing)
    function* copies(): Generator<Copy> {
      for (const [name, staging] of stagings)
        for (const copy of stagedCopies(staging + storedPath(snapshot, name)?.replace(SHARE, ''), name, unwhole)) {
          const entry = snapshot.torn?.includes(copy.entry.path)
            ? { ...copy.entry, extra: { torn: true } as const }
            : copy.entry
          yield { ...copy, entry, line: lineOf(entry) }
        }
    }
    const { report } = await restoreCopies(
      { copies: copies(), totals, roots, name: snapshot.name, areSpare: true },
      order,
      task,
    )
    const lost = [...unwhole].map(([path, cause]): FileProblem => ({
      path,
      reason: msg('could not be restored ({cause})', { cause }),
    }))
    return {
      ...report,
      identical: report.identical + inPlace,
      unheld,
      hollow: order.paths.length > 0 && !order.areExact ? hollow : [],
      damagedCount: [...unwhole.values()].filter((cause) => ABOUT_DAMAGE.test(cause)).length,
      skipped: [...lost, ...report.skipped].slice(0, LISTED_PROBLEMS),
      skippedCount: report.skippedCount + lost.length,
    }
  } finally {
    for (const staging of stagings.values()) removeTree(staging)
  }
}
