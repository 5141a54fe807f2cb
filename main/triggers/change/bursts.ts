// Watches the folders of one schedule, inside the helper process, and reports each burst of changes once.
import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { batches } from '../../system/batches'
import { OWNER_FOLDER } from '../../system/files'
import { WatchedFolder, type FolderOrder } from './watched-folder'

/** Creating a file and writing it are separate events, even with no settle time. */
const LEAST_SETTLE_MS = 20
/** A file that never stops changing holds up the others for this long. */
const LONGEST_BURST_MS = 10 * MINUTE_MS
const PATHS_IN_A_MESSAGE = 2000
const LOOK_AGAIN_MS = { absent: 2 * SECOND_MS, empty: 15 * SECOND_MS, 'partly-watched': MINUTE_MS, watched: Infinity }

export interface WatchOrder {
  folders: FolderOrder[]
  settleMs: number
  /** Changes up to this time have been handed on. */
  sinceMs: number
}

/** The end of a burst. Its events came from `firstMs` to `lastMs`, and all changes up to `asOfMs` have now been reported. */
export interface Burst {
  firstMs: number
  lastMs: number
  asOfMs: number
  hasLostOthers: boolean
}

export interface Trouble {
  kind: NonNullable<WatchedFolder['trouble']>
  path: string
}

export type Report = { changed: string[] } | { removed: string[] } | { burst: Burst } | { trouble?: Trouble }

/** When the first and the last event of a burst came. */
type Activity = Pick<Burst, 'firstMs' | 'lastMs'>

export class Bursts {
  private readonly folders: WatchedFolder[]
  private readonly settleMs: number
  private asOfMs: number
  private activity?: Activity
  private settling?: NodeJS.Timeout
  private lookingAgain?: NodeJS.Timeout
  private isClosed = false

  /** `onBusy` is called before any work on the file system. */
  constructor(
    { folders, settleMs, sinceMs }: WatchOrder,
    private readonly report: (report: Report) => void,
    private readonly onBusy: () => void,
  ) {
    this.settleMs = Math.max(settleMs, LEAST_SETTLE_MS)
    this.asOfMs = sinceMs
    for (const { seenFile } of folders) mkdirSync(dirname(seenFile), { recursive: true, mode: OWNER_FOLDER })
    const listener = { onActivity: () => this.onActivity(), onBusy }
    this.folders = folders.map((folder) => new WatchedFolder(folder, sinceMs, listener))
    this.look()
  }

  close(): void {
    this.isClosed = true
    clearTimeout(this.settling)
    clearTimeout(this.lookingAgain)
    for (const folder of this.folders) folder.close()
  }

  private onActivity(): void {
    const nowMs = Date.now()
    if (this.activity) {
      this.activity.lastMs = nowMs
      return
    }
    this.activity = { firstMs: nowMs, lastMs: nowMs }
    this.awaitQuiet(this.activity)
  }

  /** How long the burst has yet to be quiet. It is over if the clock has been set back to before it. */
  private waitLeftMs({ firstMs, lastMs }: Activity): number {
    if (lastMs > Date.now()) return 0
    const endMs = Math.min(lastMs, firstMs + LONGEST_BURST_MS) + this.settleMs
    return Math.min(endMs - Date.now(), LONGEST_BURST_MS)
  }

  private awaitQuiet(activity: Activity): void {
    // The extra turn lets events in that have come but are not read yet.
    this.settling = setTimeout(() => setImmediate(() => this.onQuiet(activity)), this.waitLeftMs(activity))
  }

  private onQuiet(activity: Activity): void {
    if (this.isClosed) return
    // A walk can find more, which belongs to the same burst.
    if (this.waitLeftMs(activity) <= 0) this.refresh()
    if (this.waitLeftMs(activity) > 0) return this.awaitQuiet(activity)
    this.endBurst(activity)
    this.planNextLook()
  }

  private endBurst({ firstMs, lastMs }: Activity): void {
    const quietMs = lastMs > Date.now() ? lastMs : Date.now() - this.settleMs
    const all = this.folders.map((folder) => folder.takeChanges(quietMs))
    this.activity = undefined
    const isOver = !this.folders.some((folder) => folder.hasTouched)
    if (!isOver) this.onActivity()

    const changed = all.flatMap((each) => each.changed)
    const removed = all.flatMap((each) => each.removed)
    const hasLostOthers = all.some((each) => each.hasLostOthers)
    if (!hasLostOthers && changed.length + removed.length === 0) return
    for (const paths of batches(changed, PATHS_IN_A_MESSAGE)) this.report({ changed: paths })
    for (const paths of batches(removed, PATHS_IN_A_MESSAGE)) this.report({ removed: paths })
    this.asOfMs = Math.max(this.asOfMs + 1, isOver ? lastMs + 1 : firstMs)
    this.report({ burst: { firstMs, lastMs, asOfMs: this.asOfMs, hasLostOthers } })
    for (const folder of this.folders) folder.save(this.asOfMs)
  }

  /** While all is well there is no timer, and the process sleeps until the system has an event. */
  private planNextLook(): void {
    const [trouble] = this.folders.flatMap(({ trouble: kind, path }) => (kind ? { kind, path } : []))
    this.report({ trouble })
    const waitMs = Math.min(...this.folders.map(({ state }) => LOOK_AGAIN_MS[state]))
    clearTimeout(this.lookingAgain)
    if (waitMs < Infinity) this.lookingAgain = setTimeout(() => this.look(), waitMs)
  }

  private look(): void {
    this.refresh()
    this.planNextLook()
  }

  private refresh(): void {
    this.onBusy()
    for (const folder of this.folders) folder.refresh()
  }
}
