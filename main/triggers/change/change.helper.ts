// Watches the folders of one schedule for as long as the process lives, and reports each burst of changes once.
import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { OWNER_FOLDER } from '../../system/files'
import { serveHelper } from '../../system/helper-main'
import type { HelperCall } from '../../system/helper-protocol'
import { batches } from '../../system/batches'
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

function watch(order: WatchOrder, { emit }: HelperCall<Report>): Promise<never> {
  const settleMs = Math.max(order.settleMs, LEAST_SETTLE_MS)
  let activity: { firstMs: number; lastMs: number } | undefined
  let settling: NodeJS.Timeout | undefined
  let lookingAgain: NodeJS.Timeout | undefined
  let asOfMs = order.sinceMs

  function onActivity(): void {
    const nowMs = Date.now()
    activity = { firstMs: activity?.firstMs ?? nowMs, lastMs: nowMs }
    settling ??= setTimeout(() => setImmediate(onQuiet), Math.min(settleMs, LONGEST_BURST_MS))
  }

  /** How long the burst has yet to be quiet. It is over if the clock has been set back to before it. */
  function waitLeftMs(): number {
    const { firstMs, lastMs } = activity!
    const endMs = Math.min(lastMs, firstMs + LONGEST_BURST_MS) + settleMs
    return lastMs > Date.now() ? 0 : Math.min(endMs - Date.now(), LONGEST_BURST_MS)
  }

  function onQuiet(): void {
    // A walk can find more, which belongs to the same burst.
    if (waitLeftMs() <= 0) for (const folder of folders) folder.refresh()
    if (waitLeftMs() > 0) return void (settling = setTimeout(() => setImmediate(onQuiet), waitLeftMs()))
    const { firstMs, lastMs } = activity!
    const all = folders.map((folder) => folder.takeChanges(lastMs > Date.now() ? lastMs : Date.now() - settleMs))
    activity = settling = undefined
    const isOver = !folders.some((folder) => folder.hasTouched)
    if (!isOver) onActivity()
    const changed = all.flatMap((each) => each.changed)
    const removed = all.flatMap((each) => each.removed)
    const hasLostOthers = all.some((each) => each.hasLostOthers)
    if (hasLostOthers || changed.length + removed.length > 0) {
      for (const paths of batches(changed, PATHS_IN_A_MESSAGE)) emit({ changed: paths })
      for (const paths of batches(removed, PATHS_IN_A_MESSAGE)) emit({ removed: paths })
      asOfMs = Math.max(asOfMs + 1, isOver ? lastMs + 1 : firstMs)
      emit({ burst: { firstMs, lastMs, asOfMs, hasLostOthers } })
      for (const folder of folders) folder.save(asOfMs)
    }
    planNextLook()
  }

  /** While all is well there is no timer, and the process sleeps until the system has an event. */
  function planNextLook(): void {
    const index = folders.findIndex(({ trouble }) => trouble)
    const kind = folders[index]?.trouble
    emit({ trouble: kind && { kind, path: order.folders[index]!.path } })
    const waitMs = Math.min(...folders.map(({ state }) => LOOK_AGAIN_MS[state]))
    clearTimeout(lookingAgain)
    if (waitMs < Infinity) lookingAgain = setTimeout(look, waitMs)
  }

  function look(): void {
    for (const folder of folders) folder.refresh()
    planNextLook()
  }

  for (const { seenFile } of order.folders) mkdirSync(dirname(seenFile), { recursive: true, mode: OWNER_FOLDER })
  const folders = order.folders.map((folder) => new WatchedFolder(folder, order.sinceMs, onActivity))
  look()
  return new Promise(() => {})
}

const functions = { watch }
export type ChangeFunctions = typeof functions
serveHelper(functions)
