import { appendFile, mkdir, writeFile } from 'node:fs/promises'
import { OWNER_FILE, OWNER_FOLDER } from '../../system/files'
import { rename, rm } from '../../system/retrying-fs'
import { diskBytes, HEAD_BYTES, logGrowth, TAIL_BYTES, tailHeader, type LogFiles } from './files'
import { SecretMask } from './mask'

/** With the bound on what waits in memory, this also bounds how fast a flood of output is written to the disk. */
const PAUSE_MS = 50
const OWNER_ONLY = { mode: OWNER_FILE }

export class LogWriter {
  private readonly mask: SecretMask
  /** All the output so far, kept or not. */
  private length = 0
  private waitingHead: Buffer[] = []
  private waitingTail: Buffer[] = []
  private waitingTailBytes = 0
  private headBroken = false
  /** The stretch of the output that the tail file holds. */
  private tail?: { start: number; end: number }
  private flushing?: Promise<void>
  private endPause?: () => void
  private closed = false

  constructor(
    private readonly files: LogFiles,
    secrets: string[],
    private readonly onGrow: () => void,
  ) {
    this.mask = new SecretMask(secrets)
  }

  /** Never waits for the disk. The caller must not change the bytes afterwards. */
  readonly write = (output: Uint8Array | string): void => {
    if (this.closed) return
    const bytes =
      typeof output === 'string' ? Buffer.from(output) : Buffer.from(output.buffer, output.byteOffset, output.length)
    this.queue(this.mask.push(bytes))
  }

  /** Gives the length of the output, by which a log that was pruned is later told from one that never existed. */
  readonly close = async (): Promise<number> => {
    this.queue(this.mask.end())
    this.closed = true
    this.endPause?.()
    await this.flushing
    return this.length
  }

  /** Adds a line of Tickwheel's own after the output has been closed. */
  readonly addNote = async (note: string): Promise<void> => {
    this.queue(Buffer.from(`${this.length > 0 ? '\n' : ''}[${note}]\n`))
    await this.flushing
  }

  private queue(bytes: Buffer): void {
    if (bytes.length === 0) return
    const room = this.headBroken ? 0 : Math.max(0, HEAD_BYTES - this.length)
    logGrowth.bytes += diskBytes(this.length + bytes.length) - diskBytes(this.length)
    this.length += bytes.length
    if (room > 0) this.waitingHead.push(bytes.subarray(0, room))
    if (bytes.length > room) {
      this.waitingTail.push(bytes.subarray(room))
      this.waitingTailBytes += bytes.length - room
      while (this.waitingTailBytes - (this.waitingTail[0]?.length ?? 0) >= TAIL_BYTES)
        this.waitingTailBytes -= this.waitingTail.shift()?.length ?? 0
    }
    this.flushing ??= this.flush()
  }

  private async flush(): Promise<void> {
    while (this.waitingHead.length > 0 || this.waitingTail.length > 0) {
      const head = Buffer.concat(this.waitingHead.splice(0))
      const tail = Buffer.concat(this.waitingTail.splice(0)).subarray(-TAIL_BYTES)
      const tailStart = this.length - tail.length
      this.waitingTailBytes = 0
      // What a full disk refuses is lost, and reads as a gap. Later output starts a new tail.
      await mkdir(this.files.folder, { recursive: true, mode: OWNER_FOLDER }).catch(() => {})
      if (head.length > 0 && !this.headBroken)
        await appendFile(this.files.head, head, OWNER_ONLY).catch(() => (this.headBroken = true))
      if (tail.length > 0) await this.writeTail(tail, tailStart).catch(() => (this.tail = undefined))
      this.onGrow()
      if (!this.closed) await this.pause()
    }
    this.flushing = undefined
  }

  private async writeTail(bytes: Buffer, start: number): Promise<void> {
    const { draft, tail, older } = this.files
    const current = this.tail?.end === start ? this.tail : undefined
    const appended = bytes.subarray(0, current ? TAIL_BYTES - (current.end - current.start) : 0)
    if (current && appended.length > 0) {
      await appendFile(tail, appended, OWNER_ONLY)
      current.end += appended.length
    }
    if (appended.length === bytes.length) return
    const next = { start: start + appended.length, end: start + bytes.length }
    await writeFile(draft, [tailHeader(next.start), bytes.subarray(appended.length)], OWNER_ONLY)
    await (current ? rename(tail, older) : rm(older, { force: true }))
    await rename(draft, tail)
    this.tail = next
  }

  private pause(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, PAUSE_MS)
      this.endPause = () => {
        clearTimeout(timer)
        resolve()
      }
    })
  }
}
