// The lock on the data folder. A process that wants it makes an empty file named after itself, and then lists the
// folder. It holds the lock if no other living process has a file there. Of two that try at once, the later one to
// list sees the other's file, so they never both win. The file of a process that has died is simply removed. The
// files are empty because those can still be made on most full disks.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { msg } from '../../shared/messages/text'
import { Failure } from '../../shared/problem'
import type { ProcessIdentity } from '../../shared/run'
import { ifMissing, OWNER_FILE, OWNER_FOLDER } from '../system/files'
import { identifyProcess, isPidInUse, isProcessAlive } from '../system/processes'
import { writeFailure } from './data-file'

const WAIT_SECONDS = 60
const ENGINE_SUFFIX = '.engine'

export class EngineRunning extends Failure {
  constructor(pid: number) {
    super(msg('Tickwheel is already running with this data folder (process {pid}).', { pid }))
  }
}

function processOf(fileName: string): ProcessIdentity {
  const [pid, started = ''] = fileName.split('.')
  return { pid: Number(pid), started: Buffer.from(started, 'base64url').toString() }
}

export class Lock {
  private readonly folder: string
  private name = ''
  /** Files whose process has ended, although its id is in use again. */
  private readonly stale = new Set<string>()
  private held = false
  private overtaken?: EngineRunning

  constructor(
    home: string,
    private readonly forEngine: boolean,
  ) {
    this.folder = join(home, 'lock')
  }

  /** An engine that cannot write starts all the same, so that reminders appear; `ensure` then guards each write. */
  async acquire(): Promise<void> {
    const { started = '' } = (await identifyProcess(process.pid).catch(() => undefined)) ?? {}
    this.name = `${process.pid}.${Buffer.from(started).toString('base64url')}.${Math.random().toString(36).slice(2)}`
    for (const deadline = process.uptime() + WAIT_SECONDS; ; await sleep(5 + Math.random() * 40)) {
      try {
        await this.findStale()
        if (this.attempt()) return
      } catch (error) {
        if (error instanceof EngineRunning) throw error
        if (this.forEngine) return
        throw new Failure(msg('Nothing was changed: {cause}.', { cause: writeFailure(error) }), { cause: error })
      }
      if (process.uptime() > deadline)
        throw new Failure(msg('Another tickwheel command is still using the data folder.'))
    }
  }

  /** Throws unless the lock is held, or can be taken now. */
  ensure(): void {
    if (this.held) return
    // What was read at the start is out of date once another engine has used the folder.
    if (this.overtaken) throw this.overtaken
    try {
      if (!this.attempt()) throw new Failure(msg('another tickwheel command is using the data folder'))
    } catch (error) {
      if (error instanceof EngineRunning) this.overtaken = error
      throw error
    }
  }

  release(): void {
    this.held = false
    for (const name of [this.name + ENGINE_SUFFIX, this.name]) this.remove(name)
  }

  private attempt(): boolean {
    if (this.hasRivals()) return false
    try {
      mkdirSync(this.folder, { recursive: true, mode: OWNER_FOLDER })
      writeFileSync(join(this.folder, this.name), '', { mode: OWNER_FILE })
      if (this.hasRivals()) return false
      if (this.forEngine) writeFileSync(join(this.folder, this.name + ENGINE_SUFFIX), '', { mode: OWNER_FILE })
      this.held = true
      return true
    } finally {
      if (!this.held) this.release()
    }
  }

  /** Asking when a process started may take a program, so it is done ahead of the attempt, which cannot wait. */
  private async findStale(): Promise<void> {
    for (const name of this.names()) if (!(await isProcessAlive(processOf(name)))) this.stale.add(name)
  }

  private hasRivals(): boolean {
    const rivals = this.names().filter((name) => {
      if (name.startsWith(this.name)) return false
      if (isPidInUse(processOf(name).pid) && !this.stale.has(name)) return true
      this.remove(name)
      return false
    })
    const engine = rivals.find((name) => name.endsWith(ENGINE_SUFFIX))
    if (engine) throw new EngineRunning(parseInt(engine, 10))
    return rivals.length > 0
  }

  private names(): string[] {
    try {
      return readdirSync(this.folder)
    } catch (error) {
      return ifMissing([])(error)
    }
  }

  private remove(name: string): void {
    try {
      rmSync(join(this.folder, name), { force: true })
    } catch {
      // In a read-only folder the file stays, and counts for nothing once its process has ended.
    }
  }
}
