import { availableParallelism } from 'node:os'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Worker } from 'node:worker_threads'
import type { Meter } from './meter'
import { errorOf, startThread, type Answer, type Request, type ThreadData } from './threads'
import type { Steps } from './worker'

/** Each thread costs about 25 MB, and few drives gain from more. */
const MAX_THREADS = 3
/** Enough that a helper has its next batch while this thread is busy with one. */
const QUEUED_PER_HELPER = 3
/** How many finished batches may wait behind a slow one. */
const WINDOW = 64

interface Helper {
  thread: Worker
  ready: boolean
  waiting: { resolve(value: unknown): void; reject(error: unknown): void }[]
}

type InputOf<Name extends keyof Steps> = Parameters<Steps[Name]>[0]
type OutputOf<Name extends keyof Steps> = ReturnType<Steps[Name]>

export interface Batch<Input> {
  input: Input
  /** It takes long, and should not queue behind another. */
  heavy: boolean
  /** So much is still to come that a helper is worth waiting for. */
  followed: boolean
}

/**
 * A task's thread and its helpers. File work is synchronous, which in Node is several times faster than promises, so
 * it is spread over threads in batches. A small task is over before any helper is started.
 */
export class Crew {
  private helpers: Helper[] | undefined

  constructor(
    private readonly threadData: ThreadData,
    private readonly steps: Steps,
    readonly meter: Meter,
    readonly log: (line: string) => void,
  ) {}

  /** Gives `take` the step's result for each batch, in order. When it returns or throws, no helper is at work. */
  async each<Name extends keyof Steps>(
    name: Name,
    batches: Iterable<Batch<InputOf<Name>>>,
    take: (output: OutputOf<Name>) => void,
  ): Promise<void> {
    const step = this.steps[name] as (input: unknown, meter: Meter) => unknown
    const open: { result: Promise<unknown>; settled: boolean }[] = []
    let count = 0
    try {
      for (const { input, heavy, followed } of batches) {
        if (++count > 2 || (heavy && followed)) this.helpers ??= this.hire()
        const helper = this.helpers?.find(({ ready, waiting }) =>
          heavy ? (ready || followed) && waiting.length === 0 : ready && waiting.length < QUEUED_PER_HELPER,
        )
        const result = helper ? ask(helper, { name, input }) : Promise.resolve(step(input, this.meter))
        const slot = { result, settled: false }
        const settle = (): boolean => (slot.settled = true)
        result.then(settle, settle)
        open.push(slot)
        await nextTurn()
        while (open[0]?.settled || open.length > WINDOW) take((await open.shift()?.result) as OutputOf<Name>)
      }
      while (open.length > 0) take((await open.shift()?.result) as OutputOf<Name>)
    } finally {
      await Promise.allSettled(open.map(({ result }) => result))
    }
  }

  private hire(): Helper[] {
    return Array.from({ length: Math.min(availableParallelism(), MAX_THREADS) - 1 }, () => {
      const helper: Helper = { thread: startThread(this.threadData), ready: false, waiting: [] }
      helper.thread.on('message', (answer: Answer) => {
        if ('ready' in answer) helper.ready = true
        else if ('error' in answer) helper.waiting.shift()?.reject(errorOf(answer))
        else if ('value' in answer) helper.waiting.shift()?.resolve(answer.value)
      })
      helper.thread.on('error', (error) => {
        this.helpers = this.helpers?.filter((other) => other !== helper)
        for (const { reject } of helper.waiting.splice(0)) reject(error)
      })
      return helper
    })
  }
}

function ask(helper: Helper, request: Request): Promise<unknown> {
  return new Promise((resolve, reject) => {
    helper.waiting.push({ resolve, reject })
    helper.thread.postMessage(request)
  })
}

const BATCH_LINES = 250
const BATCH_BYTES = 16 * 1024 * 1024

/** Gathers manifest lines into batches of similar effort. One text is far cheaper to send than many objects. */
export class Batcher {
  private lines: string[] = []
  private bytes = 0

  /** `bytesToCome` is the content of all the lines, where that is known. */
  constructor(private bytesToCome: number = Infinity) {}

  /** Whether the batch is now full. `bytes` is how much content the line will have read. */
  add(line: string, bytes: number = 0): boolean {
    this.bytes += bytes
    return this.lines.push(line) >= BATCH_LINES || this.bytes >= BATCH_BYTES
  }

  /** The batch so far, unless it is empty. */
  *flush<Rest>(rest: Rest): Generator<Batch<Rest & { lines: string }>> {
    if (this.lines.length === 0) return
    this.bytesToCome -= this.bytes
    const input = { ...rest, lines: this.lines.join('\n') }
    const batch = { input, heavy: this.bytes >= BATCH_BYTES, followed: this.bytesToCome >= BATCH_BYTES }
    this.lines = []
    this.bytes = 0
    yield batch
  }
}
