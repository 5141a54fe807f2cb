// Rereading stored data. restic checks pack files, each of which holds pieces of many files of any job.
import type { VerifyReport } from '../../../../../shared/backups'
import { DAY_MS } from '../../../../../shared/duration'
import { msg } from '../../../../../shared/messages/text'
import { ShortList } from '../../errors'
import type { BackupReport, Verification } from '../engine'
import { failedFor } from './failures'
import { filterFor, shownPaths } from './listing'
import { inGroups, parsed, type Restic } from './program'
import { totalsOf, type Snapshots } from './snapshots'
import type { Stored } from './stored'

/** restic divides the packs into parts by the first byte of their ids. One part is due each day. */
const PARTS = 28
/** A backup of up to this size is reread whole by every run. */
const SMALL_BYTES = 4 * 1024 * 1024
/** So many ids fit in a tag and on a command line. Damage beyond them is found once these are mended. */
const MOST_PACKS = 100
const NAMED = 10

const IN_DAMAGED_PACK = msg('is stored in a damaged part of the repository')
const RECORDS = 'index'

export const HOW_TO_MEND = msg(
  'restic does not mend a repository by itself: run "restic check --read-data" on it, and follow its advice.',
)

interface Findings {
  isSound: boolean
  packs: Set<string>
  /** The lists of files are damaged themselves, so there is no telling which files are. */
  hasBrokenRecords?: boolean
}

async function check(restic: Restic, subsets: string[]): Promise<Findings> {
  const findings: Findings = { isSound: true, packs: new Set() }
  function onMessage(line: string): void {
    // What an interrupted backup leaves is harmless.
    if (/not referenced in any index|contained in several indexes/.test(line)) return
    findings.hasBrokenRecords ||= /error for tree|error loading index|failed to load snapshot/i.test(line)
    for (const [, id] of line.matchAll(/(?:\bpack |\bwant )([0-9a-f]{64})\b/gi))
      if (findings.packs.size < MOST_PACKS) findings.packs.add(id!)
  }
  restic.task.meter.begin('verifying')
  for (const subset of subsets)
    await restic.run(['check', `--read-data-subset=${subset}`], { onMessage }).catch((error: unknown) => {
      // A pack that could not be fetched is not thereby damaged.
      if (!failedFor(error, 'other') || !error.messages.some((line) => /repository contains errors/.test(line)))
        throw error
      findings.isSound = false
    })
  return findings.isSound ? { isSound: true, packs: new Set() } : findings
}

/** For each of these snapshots that uses the packs, the files that do. */
export async function filesInPacks(
  restic: Restic,
  snapshots: Stored[],
  packs: string[] = [],
): Promise<Map<Stored, Set<string>>> {
  const files = new Map<Stored, Set<string>>()
  const separator = '{"object_type":'
  function onOutput(piece: string): void {
    const match = parsed<{ path: string; snapshot: string }>(separator + piece.replace(/[,\]]\s*$/, ''))
    const snapshot = snapshots.find(({ id }) => id === match?.snapshot)
    if (!match || !snapshot) return
    const paths = files.get(snapshot) ?? new Set()
    for (const path of shownPaths(snapshot, match.path)) paths.add(path)
    files.set(snapshot, paths)
  }
  for (const ids of inGroups(packs))
    await restic.run(['find', '--json', '--no-lock', '--pack', ...filterFor(snapshots), ...ids], {
      separator,
      onOutput,
    })
  return files
}

/** The damaged files of each snapshot, by its key. Damage that cannot be traced to files counts against them all. */
async function trace({ restic, all }: Snapshots, findings: Findings): Promise<Map<string, string[]>> {
  const { isSound, packs, hasBrokenRecords } = findings
  if (isSound) return new Map()
  const files =
    packs.size > 0 && !hasBrokenRecords
      ? await filesInPacks(restic, all, [...packs]).catch((error: unknown) => {
          if (!failedFor(error, 'other')) throw error
        })
      : undefined
  if (!files) return new Map(all.map(({ key }) => [key, [RECORDS]]))
  if (files.size === 0) restic.remarks.push(msg('The repository has damage, in data that this job does not use.'))
  return new Map([...files].map(([{ key }, paths]) => [key, [...paths]]))
}

async function label(snapshots: Snapshots, damage: Map<string, string[]>, { packs }: Findings): Promise<void> {
  const { own } = snapshots
  await snapshots.record(
    own.filter(({ key }) => damage.has(key)),
    { damaged: [...packs].sort() },
  )
  await snapshots.record(
    own.filter(({ key }) => !damage.has(key)),
    { damaged: undefined },
  )
}

/** The parts that have come due since the last run. */
function advance(last: Verification, nowMs: number, isSmall: boolean): [subsets: string[], next: Verification] {
  const owed = isSmall ? PARTS : Math.min(last.owed + Math.max(nowMs - last.checkedAt, 0) / DAY_MS, PARTS)
  // A daily run that comes a little early still takes its part.
  const [from, count] = [Number(last.cursor), Math.max(Math.round(owed), 0)]
  const completedAt = from + count >= PARTS ? nowMs : last.completedAt
  const parts = Array.from({ length: count }, (_, index) => `${((from + index) % PARTS) + 1}/${PARTS}`)
  const next = { checkedAt: nowMs, completedAt, cursor: String((from + count) % PARTS), owed: owed - count }
  return [count === PARTS ? ['1/1'] : parts, next]
}

/** Rereads this run's share, and whatever was damaged before, so that a repair is noticed. */
export async function rollingCheck(
  snapshots: Snapshots,
  last: Verification | undefined,
): Promise<Pick<BackupReport, 'damage' | 'verification'>> {
  const nowMs = Date.now()
  const [due, verification] = last
    ? advance(last, nowMs, totalsOf(snapshots.own[0]!).bytes <= SMALL_BYTES)
    : [[], { checkedAt: nowMs, cursor: '0', owed: 0 }]
  const wasDamaged = snapshots.own.some(({ damaged }) => damaged)
  const known = new Set(snapshots.own.flatMap(({ damaged = [] }) => damaged))
  const again = [...known].map((id) => `${(parseInt(id.slice(0, 2), 16) % PARTS) + 1}/${PARTS}`)
  const subsets = due.includes('1/1') ? due : [...new Set([...due, ...again])]
  const findings = await check(snapshots.restic, wasDamaged && subsets.length === 0 ? [`1/${PARTS}`] : subsets)
  const damage = await trace(snapshots, findings)
  await label(snapshots, damage, findings)

  const files = [...new Set(snapshots.own.flatMap(({ key }) => damage.get(key) ?? []))]
  const isNews = !wasDamaged || [...findings.packs].some((id) => !known.has(id))
  return {
    verification,
    damage: { found: isNews ? files.length : 0, mended: 0, left: files.length, examples: files.slice(0, NAMED) },
  }
}

/** restic cannot reread just one snapshot, so this rereads the repository. */
export async function verify(snapshots: Snapshots, wanted: string | undefined): Promise<VerifyReport> {
  const snapshot = snapshots.choose(wanted)
  const findings = await check(snapshots.restic, ['1/1'])
  const damage = await trace(snapshots, findings)
  const unrecorded = await label(snapshots, damage, findings).then(
    () => false,
    () => true,
  )
  const damaged = new ShortList<VerifyReport['damaged'][number]>()
  damaged.add((damage.get(snapshot.key) ?? []).map((path) => ({ path, reason: IN_DAMAGED_PACK })))
  const counts = { damagedCount: damaged.count, mendable: 0 }
  return { snapshot: snapshot.name, ...totalsOf(snapshot), damaged: damaged.listed, ...counts, unrecorded }
}
