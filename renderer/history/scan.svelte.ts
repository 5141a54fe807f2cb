import { untrack } from 'svelte'
import type { Input } from '../../shared/api'
import { problemOf, type Problem } from '../../shared/problem'
import { isOpen } from '../../shared/run'
import type { RunView } from '../../shared/views'
import { call, onChange } from '../lib/api'
import { oneAtATime } from '../lib/one-at-a-time'

export type HistoryFilter = Omit<Input<'history.list'>, 'cursor' | 'limit'>

const PAGE_RUNS = 40

/**
 * One page of history. The engine scans for a bounded time in each call, so a page may take many calls, shows what
 * has been found so far, and is cancelled by not calling again. Create it while a component initialises.
 */
export class HistoryScan {
  runs = $state.raw<RunView[]>([])
  scanning = $state(true)
  problem = $state.raw<Problem>()
  /** Where the next page begins; `undefined` at the end of history. */
  cursor = $state<string>()
  /** Where each page after the first began, up to this one. */
  #starts: string[]
  /** The scan in flight. Replacing it cancels that scan. */
  #turn = 0

  constructor(private readonly filter: () => HistoryFilter) {
    const key = $derived(JSON.stringify(filter()))
    this.#starts = $derived((void key, []))
    $effect(() => {
      void this.#fill([], this.#starts.at(-1))
      return () => this.#turn++
    })
    const refresh = oneAtATime(() => this.#refresh())
    $effect(() => onChange(['runs'], refresh))
  }

  get hasNewer(): boolean {
    return this.#starts.length > 0
  }

  /** The search was stopped before it had filled the page. */
  get stopped(): boolean {
    return !this.scanning && this.cursor !== undefined && this.runs.length < PAGE_RUNS
  }

  older(): void {
    if (this.cursor) this.#starts = [...this.#starts, this.cursor]
  }

  newer(): void {
    this.#starts = this.#starts.slice(0, -1)
  }

  stop(): void {
    this.#turn++
    this.scanning = false
  }

  resume(): void {
    void this.#fill(this.runs, this.cursor)
  }

  #filling: Promise<void> = Promise.resolve()

  #fill(found: RunView[], cursor: string | undefined): Promise<void> {
    const turn = ++this.#turn
    const filter = untrack(this.filter)
    const scan = async (): Promise<void> => {
      do {
        const piece = await call('history.list', { ...filter, cursor, limit: PAGE_RUNS - found.length })
        if (turn !== this.#turn) return
        this.runs = found = unique([...found, ...piece.runs])
        this.cursor = cursor = piece.cursor
      } while (cursor && found.length < PAGE_RUNS)
    }
    this.scanning = true
    this.problem = undefined
    return (this.#filling = scan()
      .catch((error: unknown) => {
        if (turn === this.#turn) [this.problem, this.runs, this.cursor] = [problemOf(error), [], undefined]
      })
      .then(() => {
        if (turn === this.#turn) this.scanning = false
      }))
  }

  /** Brings in new runs with one call, so that a long search is not made again at every firing. */
  async #refresh(): Promise<void> {
    await this.#filling
    if (this.scanning || this.hasNewer) return
    if (this.problem) return this.#fill([], undefined)
    const turn = this.#turn
    const piece = await call('history.list', { ...this.filter(), limit: PAGE_RUNS }).catch(() => undefined)
    if (!piece || turn !== this.#turn) return
    if (!piece.cursor || piece.runs.length >= PAGE_RUNS) [this.runs, this.cursor] = [piece.runs, piece.cursor]
    else this.runs = unique([...piece.runs, ...this.runs.filter((run) => !isOpen(run.outcome))])
  }
}

function unique(runs: RunView[]): RunView[] {
  return runs.filter((run, index) => runs.findIndex(({ id }) => id === run.id) === index)
}
