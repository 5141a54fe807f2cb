// Each contender makes an empty file named after its process, then lists the folder; it holds the lock if no other
// living process has a file there. Whoever lists second sees the first, so two never both win, and a dead holder's
// file needs no takeover. Empty files can still be made on most full disks.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { identify, isAlive } from '../system/process-identity'
import { errorCode, OWNER_FILE, OWNER_FOLDER, writeFailure } from './data-file'

const WAIT_SECONDS = 60
const ENGINE_SUFFIX = '.engine'

export class EngineRunning extends Error {
  constructor(pid: number) {
    super(`Tickwheel is already running with this data folder (process ${pid}).`)
  }
}

export class Lock {
  private readonly folder: string
  private readonly name: string
  private held = false
  private overtaken?: EngineRunning

  constructor(
    home: string,
    private readonly forEngine: boolean,
  ) {
    this.folder = join(home, 'lock')
    const started = Buffer.from(identify(process.pid)?.started ?? '').toString('base64url')
    this.name = `${process.pid}.${started}.${Math.random().toString(36).slice(2)}`
  }

  /** An engine that cannot write starts all the same, so that reminders appear; `ensure` then guards each write. */
  async acquire(): Promise<void> {
    for (const deadline = process.uptime() + WAIT_SECONDS; ; await sleep(5 + Math.random() * 40)) {
      try {
        if (this.attempt()) return
      } catch (error) {
        if (error instanceof EngineRunning) throw error
        if (this.forEngine) return
        throw new Error(`Nothing was changed: ${writeFailure(error)}.`, { cause: error })
      }
      if (process.uptime() > deadline) throw new Error('Another tickwheel command is still using the data folder.')
    }
  }

  /** Throws unless the lock is held, or can be taken now. */
  ensure(): void {
    if (this.held) return
    // What we read at the start is stale once another engine has had the folder.
    if (this.overtaken) throw this.overtaken
    try {
      if (!this.attempt()) throw new Error('another tickwheel command is using the data folder')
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
      return (this.held = true)
    } finally {
      if (!this.held) this.release()
    }
  }

  private hasRivals(): boolean {
    const rivals = this.names().filter((name) => {
      if (name.startsWith(this.name)) return false
      const [pid = '', started = ''] = name.split('.')
      if (/^\d+$/.test(pid) && isAlive({ pid: Number(pid), started: Buffer.from(started, 'base64url').toString() }))
        return true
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
      if (errorCode(error) === 'ENOENT') return []
      throw error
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
