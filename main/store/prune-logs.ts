import { readdir, rm, rmdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { DAY_MS, HOUR_MS } from '../../shared/duration'
import { createdAt } from './history'
import { ifMissing } from './history-segments'
import { logFolderName } from './logs-files'
import { fairShare, KEPT_RUNS } from './prune-share'

/** A small file takes this much of the disk. */
const BLOCK_BYTES = 4096
/** The editor's trial runs are in no history. */
const TRIAL_FOLDER = logFolderName('test')

export interface LogRules {
  nowMs: number
  /** The time from which ages are measured. */
  trustedNowMs: number
  keepMs: number
  limitBytes: number
  liveJobIds: Set<string>
}

/** By folder: the size of its files up to a name, all long unchanged, so that a call measures only the newer ones. */
let measured = { atMs: 0, folders: new Map<string, { through: string; bytes: number }>() }

const runIdOf = (fileName: string): string => fileName.slice(0, fileName.lastIndexOf('.'))
const listFolder = async (folder: string): Promise<string[]> => (await readdir(folder).catch(ifMissing([]))).sort()

async function measure(path: string): Promise<{ bytes: number; changedMs: number }> {
  const { size, mtimeMs } = await stat(path).catch(ifMissing({ size: 0, mtimeMs: 0 }))
  return { bytes: Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES, changedMs: mtimeMs }
}

async function folderBytes(folder: string, names: string[], nowMs: number): Promise<number> {
  const known = measured.folders.get(folder) ?? { through: '', bytes: 0 }
  measured.folders.set(folder, known)
  let unsettledBytes = 0
  let settled = true
  for (const name of names.filter((each) => each > known.through)) {
    const { bytes, changedMs } = await measure(join(folder, name))
    settled &&= changedMs < nowMs - HOUR_MS
    if (settled) Object.assign(known, { through: name, bytes: known.bytes + bytes })
    else unsettledBytes += bytes
  }
  return known.bytes + unsettledBytes
}

/** Removes a job's oldest logs while `goes` says so, given each one's time and how many there are from it on. */
async function removeOldest(
  folder: string,
  names: string[],
  nowMs: number,
  goes: (createdMs: number, left: number, freedBytes: number) => boolean,
): Promise<boolean> {
  // A log dated in the future was written under a wrong clock, before those that now follow it.
  const future = names.findIndex((name) => createdAt(name) > nowMs + DAY_MS)
  const ordered = future < 0 ? names : [...names.slice(future), ...names.slice(0, future)]
  let left = ordered.filter((name, index) => runIdOf(name) !== runIdOf(ordered[index - 1] ?? '')).length
  let freedBytes = 0
  let removing: string | undefined
  for (const name of ordered) {
    if (runIdOf(name) !== removing) {
      if (!goes(createdAt(name), left, freedBytes)) continue
      removing = runIdOf(name)
      left--
    }
    const { bytes } = await measure(join(folder, name))
    await rm(join(folder, name), { force: true })
    freedBytes += bytes
    const known = measured.folders.get(folder)
    if (known && name <= known.through) known.bytes -= bytes
  }
  return removing !== undefined
}

export async function pruneLogs(home: string, rules: LogRules): Promise<void> {
  const { nowMs, trustedNowMs } = rules
  if (Math.abs(nowMs - measured.atMs) >= DAY_MS / 2) measured = { atMs: nowMs, folders: new Map() }
  const root = join(home, 'logs')
  const folderNames = (await listFolder(root)).filter((name) => /^[0-9a-f]+$/.test(name))
  if (folderNames.length === 0) return
  const live = new Set([...rules.liveJobIds].map((id) => join(root, logFolderName(id))))

  const sizes = new Map<string, number>()
  for (const folderName of folderNames) {
    const folder = join(root, folderName)
    const isTrials = folderName === TRIAL_FOLDER && !live.has(folder)
    const cutoffMs = trustedNowMs - (isTrials ? DAY_MS : rules.keepMs)
    const kept = live.has(folder) ? KEPT_RUNS : 0
    let names = await listFolder(folder)
    const expired = (createdMs: number, left: number): boolean => createdMs < cutoffMs && left > kept
    if (expired(createdAt(names[0] ?? ''), names.length) && (await removeOldest(folder, names, nowMs, expired)))
      names = await listFolder(folder)
    if (names.length === 0 && !live.has(folder)) await rmdir(folder).catch(() => {})
    else sizes.set(folder, await folderBytes(folder, names, nowMs))
  }

  const share = fairShare([...sizes.values()], rules.limitBytes)
  for (const [folder, bytes] of sizes) {
    const kept = live.has(folder) ? 1 : 0
    if (bytes > share)
      await removeOldest(
        folder,
        await listFolder(folder),
        nowMs,
        (_, left, freed) => left > kept && bytes - freed > share,
      )
  }
}
