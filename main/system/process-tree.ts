import { readdir, readFile } from 'node:fs/promises'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { SECOND_MS } from '../../shared/duration'
import type { ProcessIdentity } from '../../shared/run'
import { isAlive, linuxProcess, listingCommand, parseListing, type ProcessInfo } from './process-identity'
import { outputOf, windowsProgram } from './programs'

const GRACE_MS = 5 * SECOND_MS
/** A process stuck in the kernel, on a dead share say, outlasts even SIGKILL. */
const FORCE_MS = 3 * SECOND_MS
const LONGEST_PAUSE_MS = 250
const PROCESSES_PER_TURN = 100

interface Listed extends ProcessInfo {
  hasVariable(assignment: string): boolean | Promise<boolean>
}

async function listProcesses(): Promise<Listed[]> {
  if (process.platform !== 'linux')
    return (await outputOf(listingCommand())).split('\n').flatMap((line) => {
      const info = parseListing(line)
      return info ? [{ ...info, hasVariable: (assignment: string) => `${line} `.includes(` ${assignment} `) }] : []
    })
  const listed: Listed[] = []
  for (const [index, name] of (await readdir('/proc')).entries()) {
    if (index % PROCESSES_PER_TURN === 0) await nextTurn()
    const info = /^\d+$/.test(name) ? linuxProcess(Number(name)) : undefined
    const hasVariable = async (assignment: string): Promise<boolean> =>
      `\0${await readFile(`/proc/${name}/environ`, 'latin1').catch(() => '')}`.includes(`\0${assignment}\0`)
    if (info) listed.push({ ...info, hasVariable })
  }
  return listed
}

const keyOf = ({ pid, started }: ProcessIdentity): string => `${pid} ${started}`

/**
 * A script and all that it started. A process belongs by descent, by being in the script's session, or by the
 * variable that it inherited, which finds one that left the session and lost its parent. Members are remembered with
 * their start times, so a later process with the same id is never taken for one.
 */
export class ProcessTree {
  private readonly members = new Map<number, string>()
  private readonly unmarked = new Set<string>()
  private sessionInUse = false

  constructor(
    private readonly root: ProcessIdentity | undefined,
    private readonly mark: string,
  ) {
    if (root) this.members.set(root.pid, root.started)
  }

  async living(): Promise<ProcessInfo[]> {
    const all = (await listProcesses()).filter((each) => each.pid !== process.pid)
    const found = new Set<Listed>()
    for (const each of all) {
      if (this.members.get(each.pid) === each.started) found.add(each)
      else if (this.unmarked.has(keyOf(each))) continue
      else if (await each.hasVariable(this.mark)) found.add(each)
      else this.unmarked.add(keyOf(each))
    }

    // The session's id cannot be given out again while any process is in it.
    const session = all.filter((each) => this.root && each.leader === this.root.pid)
    const reused = session.some((each) => each.pid === this.root?.pid && each.started !== this.root.started)
    this.sessionInUse = !reused && session.some((each) => this.sessionInUse || found.has(each))
    if (this.sessionInUse) for (const each of session) found.add(each)

    for (const parent of found) for (const each of all) if (isChild(each, parent)) found.add(each)
    for (const each of found) this.members.set(each.pid, each.started)
    return [...found]
  }

  /** Asks every member to end, and ends by force those that are left after the grace period. */
  async end(graceMs: number = GRACE_MS): Promise<void> {
    const forceAt = performance.now() + graceMs
    let living = await this.living()
    // Only these are asked: what they start from here on is their cleaning up.
    await send(living, 'SIGTERM')
    for (let pauseMs = 10; living.length > 0; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      await sleep(pauseMs)
      living = await this.living()
      if (performance.now() >= forceAt) break
    }
    const giveUpAt = performance.now() + FORCE_MS
    while (living.length > 0 && performance.now() < giveUpAt) {
      await send(living, 'SIGKILL')
      await sleep(10)
      living = await this.living()
    }
  }
}

/** Windows keeps a dead parent's id, so a child must also be younger than the process that has the id now. */
function isChild(child: ProcessInfo, parent: ProcessInfo): boolean {
  return (
    child.parent === parent.pid && (process.platform !== 'win32' || BigInt(child.started) >= BigInt(parent.started))
  )
}

async function send(targets: ProcessInfo[], signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
  if (process.platform === 'win32' && signal === 'SIGTERM') {
    // Node's signals all end a Windows process at once. taskkill asks, and fails for one that has no window to ask.
    const ids = targets.flatMap(({ pid }) => ['/pid', String(pid)])
    if (ids.length > 0) await outputOf([windowsProgram('taskkill.exe'), ids]).catch(() => {})
    return
  }
  for (const target of targets) {
    // Elsewhere the listing is one step, and was taken just now.
    if (process.platform === 'linux' && !isAlive(target)) continue
    try {
      process.kill(target.pid, signal)
      // A suspended process would not see the request.
      if (signal === 'SIGTERM') process.kill(target.pid, 'SIGCONT')
    } catch {
      // It has just ended, or it runs as another user.
    }
  }
}
