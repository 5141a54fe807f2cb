import { readdir, rmdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { DAY_MS } from '../../../shared/duration'
import { ifMissing } from '../../system/files'
import { createdAt } from '../history/history'
import { diskBytes, fileNameOfJob, logGrowth } from '../logs/files'
import { rm } from '../../system/retrying-fs'
import { fairShare, KEPT_RUNS, stillStands, type Pass } from './share'

/** The editor's trial runs are in no history. */
const TRIAL_FOLDER = fileNameOfJob('test')

export interface LogRules {
  nowMs: number
  /** The time from which ages are measured. */
  trustedNowMs: number
  keepMs: number
  limitBytes: number
  liveJobIds: Set<string>
}

/** One run's files. */
interface Log {
  createdMs: number
  names: string[]
  bytes: number
}

let lastPass: (Pass & { growthBytes: number }) | undefined

const listFolder = (folder: string): Promise<string[]> => readdir(folder).catch(ifMissing([]))
const total = (logs: { bytes: number }[]): number => logs.reduce((sum, { bytes }) => sum + bytes, 0)

/** Oldest first. A log dated in the future was written under a wrong clock, before those that are dated rightly. */
async function logsIn(folder: string, nowMs: number): Promise<Log[]> {
  const logs = new Map<string, Log>()
  for (const name of await listFolder(folder)) {
    const runId = name.slice(0, name.lastIndexOf('.'))
    const log = logs.get(runId) ?? { createdMs: createdAt(runId) || 0, names: [], bytes: 0 }
    logs.set(runId, log)
    log.names.push(name)
    log.bytes += diskBytes((await stat(join(folder, name)).catch(ifMissing({ size: 0 }))).size)
  }
  const rank = ({ createdMs }: Log): number => (createdMs > nowMs + DAY_MS ? createdMs - 2 ** 52 : createdMs)
  return [...logs.values()].sort((a, b) => rank(a) - rank(b))
}

export async function pruneLogs(home: string, rules: LogRules): Promise<void> {
  const { nowMs, trustedNowMs, keepMs, limitBytes } = rules
  const growthBytes = logGrowth.bytes
  const bytes = lastPass ? lastPass.bytes + growthBytes - lastPass.growthBytes : 0
  const pass = { rules: JSON.stringify([home, keepMs, limitBytes]), atMs: nowMs, bytes }
  if (stillStands(lastPass, pass, limitBytes)) return

  const live = new Set(Array.from(rules.liveJobIds, fileNameOfJob))
  const jobs: { folder: string; isLive: boolean; logs: Log[]; bytes: number }[] = []
  const remove = async (folder: string, log: Log): Promise<void> => {
    for (const name of log.names) await rm(join(folder, name), { force: true, recursive: true })
  }
  for (const folderName of await listFolder(join(home, 'logs'))) {
    if (!/^[0-9a-f]+$/.test(folderName)) continue
    const folder = join(home, 'logs', folderName)
    const isLive = live.has(folderName)
    const cutoffMs = trustedNowMs - (folderName === TRIAL_FOLDER && !isLive ? DAY_MS : keepMs)
    const all = await logsIn(folder, nowMs)
    const logs: Log[] = []
    for (const [index, log] of all.entries())
      if (log.createdMs < cutoffMs && !(isLive && all.length - index <= KEPT_RUNS)) await remove(folder, log)
      else logs.push(log)
    // A folder that was empty already may be a new job's, about to get its first log.
    if (logs.length === 0 && all.length > 0 && !isLive) await rmdir(folder).catch(() => {})
    jobs.push({ folder, isLive, logs, bytes: total(logs) })
  }

  const share = fairShare(
    jobs.map((job) => job.bytes),
    limitBytes,
  )
  for (const job of jobs)
    for (const log of job.isLive ? job.logs.slice(0, -1) : job.logs) {
      if (job.bytes <= share) break
      await remove(job.folder, log)
      job.bytes -= log.bytes
    }
  lastPass = { ...pass, bytes: total(jobs), growthBytes }
}
