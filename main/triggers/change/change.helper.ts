// Watches the folders of many schedules for as long as the process lives. watch-groups.ts is its other end.
import { serveHelper } from '../../system/helper-main'
import { packError, type HelperCall, type PackedError } from '../../system/helper-protocol'
import { Bursts, type Report, type WatchOrder } from './bursts'

/** Begins a watch, or with no order ends it. */
export interface Instruction {
  id: number
  order?: WatchOrder
}

/** `busyWith` is the watch for which the process is about to use the file system, or `null` once it is free again. */
export type News = { id: number; report: Report } | { id: number; error: PackedError } | { busyWith: number | null }

function watch(_: undefined, { emit, listen }: HelperCall<News>): Promise<never> {
  const watches = new Map<number, Bursts>()
  let busyWith: number | null = null

  function setBusy(id: number | null): void {
    if (id === busyWith) return
    if (busyWith === null) setImmediate(() => setBusy(null))
    busyWith = id
    emit({ busyWith })
  }

  listen(({ id, order }: Instruction) => {
    watches.get(id)?.close()
    watches.delete(id)
    if (!order) return
    const report = (found: Report): void => emit({ id, report: found })
    try {
      watches.set(id, new Bursts(order, report, () => setBusy(id)))
    } catch (error) {
      emit({ id, error: packError(error) })
    }
  })
  return new Promise(() => {})
}

const functions = { watch }
export type ChangeFunctions = typeof functions
serveHelper(functions)
