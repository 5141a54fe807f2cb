// Shares helper processes among the watched schedules.
//
// Schedules whose folders lie on the same file systems share a process, so a share that dies takes only its own with
// it. A path does not always show where it leads, and a huge tree is slow too. So the process says whose folders it is
// working on, and a schedule that keeps it busy for long is moved to a process of its own.
import { SECOND_MS } from '../../../shared/duration'
import { HelperPool } from '../../system/helper-process'
import { unpackError } from '../../system/helper-protocol'
import { volumeOf } from '../../system/mount-table'
import type { Report, WatchOrder } from './bursts'
import type { ChangeFunctions, Instruction, News } from './change.helper'

const STALL_MS = 2 * SECOND_MS

/** Why a watch ended, other than by an error. After a stall, it is `slow` for the one at fault. */
export type WatchEnd = 'aborted' | 'slow' | 'held-up'

interface Member {
  onReport(report: Report): void
  resolve(end: WatchEnd): void
  reject(error: unknown): void
}

/** By the file systems that their members watch. */
const groups = new Map<string, WatchGroup>()
let lastId = 0

/** One process, from its first member to its last. */
class WatchGroup {
  private readonly members = new Map<number, Member>()
  private readonly closing = new AbortController()
  private tell: (instruction: Instruction) => void = () => {}
  /** The watch that the process is working on, and whether it has been at that for too long. */
  private work?: { id: number; timer: NodeJS.Timeout; isStalled: boolean }

  constructor(private readonly key: string) {
    // A new pool has no calls to wait for, so this one starts at once.
    new HelperPool<ChangeFunctions>('change')
      .call('watch', undefined, {
        signal: this.closing.signal,
        onStart: (tell) => (this.tell = tell),
        onEvent: (news) => this.onNews(news),
      })
      .catch((error: unknown) => {
        for (const id of this.members.keys()) this.remove(id)?.reject(error)
      })
  }

  add(id: number, order: WatchOrder, member: Member): void {
    this.members.set(id, member)
    this.tell({ id, order })
    this.breakUpIfStalled()
  }

  remove(id: number): Member | undefined {
    const member = this.members.get(id)
    if (!member) return undefined
    this.members.delete(id)
    this.tell({ id })
    if (this.members.size === 0) {
      groups.delete(this.key)
      clearTimeout(this.work?.timer)
      this.closing.abort()
    }
    return member
  }

  private onNews(news: News): void {
    if ('busyWith' in news) this.onBusy(news.busyWith)
    else if ('error' in news) this.remove(news.id)?.reject(unpackError(news.error))
    else this.members.get(news.id)?.onReport(news.report)
  }

  private onBusy(id: number | null): void {
    clearTimeout(this.work?.timer)
    this.work = undefined
    if (id === null) return
    const onStall = (): void => {
      work.isStalled = true
      // This process may be the one that stalled, with the helper's next word still unread.
      setImmediate(() => this.breakUpIfStalled())
    }
    const work = { id, timer: setTimeout(onStall, STALL_MS), isStalled: false }
    this.work = work
  }

  private breakUpIfStalled(): void {
    if (!this.work?.isStalled) return
    const slowId = this.work.id
    const ids = [...this.members.keys()]
    if (ids.every((id) => id === slowId)) return
    for (const id of ids) this.remove(id)?.resolve(id === slowId ? 'slow' : 'held-up')
  }
}

/** Watches until the signal aborts, or until the caller has to begin again. `isAlone` gives it a process of its own. */
export function watchInGroup(
  order: WatchOrder,
  { signal, isAlone, onReport }: { signal: AbortSignal; isAlone: boolean; onReport: Member['onReport'] },
): Promise<WatchEnd> {
  const id = ++lastId
  const volumes = new Set(order.folders.map(({ path }) => volumeOf(path)))
  const key = isAlone ? String(id) : [...volumes].sort().join('\n')
  const group = groups.get(key) ?? new WatchGroup(key)
  groups.set(key, group)
  signal.addEventListener('abort', () => group.remove(id)?.resolve('aborted'))
  return new Promise((resolve, reject) => group.add(id, order, { onReport, resolve, reject }))
}
