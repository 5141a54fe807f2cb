// A thread that runs steps one after another. It has a queue of its own, so that it stays busy while the thread that
// feeds it is busy too. workerpool has none, which makes a scan about a tenth slower.
import { parentPort, Worker, workerData } from 'node:worker_threads'
import { packError, unpackError, type PackedError } from '../../system/helper-protocol'
import { Meter } from './meter'

/** Small young heaps keep several threads within the memory of one. */
const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 512 }

/** A function that any thread can run. backup.worker.ts must list it. */
export type Step<Input, Output> = (input: Input, meter: Meter) => Output

type Answer = { value?: unknown } | { error: PackedError }

/** The inside of the thread. Its first answer says that it has started. */
export function serveSteps(steps: Step<never, unknown>[]): void {
  const meter = new Meter(workerData as SharedArrayBuffer)
  const answer = (message: Answer): void => parentPort!.postMessage(message)
  parentPort!.on('message', ([name, input]: [string, never]) => {
    try {
      answer({ value: steps.find((step) => step.name === name)!(input, meter) })
    } catch (error) {
      answer({ error: packError(error) })
    }
  })
  answer({})
}

export class StepThread {
  private readonly worker: Worker
  private readonly queue: { work: number; answer: Promise<Answer>; settle(answer: Answer): void }[] = []
  private crash: Answer | undefined

  constructor(file: string, meter: Meter) {
    void this.expect(Infinity)
    // Node would warn of each file that it closes and did not open. Steps leave none open.
    const options = { workerData: meter.memory, execArgv: [], resourceLimits: HEAP, trackUnmanagedFds: false }
    this.worker = new Worker(file, options)
    this.worker.on('message', (answer: Answer) => this.queue.shift()?.settle(answer))
    this.worker.on('error', (error) => {
      this.crash = { error: packError(error) }
      for (const { settle } of this.queue.splice(0)) settle(this.crash)
    })
  }

  /** The work that it has been given and has not finished. Infinite while it starts. */
  get backlog(): number {
    return this.queue.reduce((sum, { work }) => sum + work, 0)
  }

  /** Settles when the backlog next shrinks. */
  get progress(): Promise<unknown> | undefined {
    return this.queue[0]?.answer
  }

  async run<Input, Output>(step: Step<Input, Output>, input: Input, work: number): Promise<Output> {
    this.worker.postMessage([step.name, input])
    const answer = this.crash ?? (await this.expect(work))
    if ('error' in answer) throw unpackError(answer.error)
    return answer.value as Output
  }

  close(): void {
    void this.worker.terminate()
  }

  private expect(work: number): Promise<Answer> {
    let settle!: (answer: Answer) => void
    const answer = new Promise<Answer>((resolve) => (settle = resolve))
    this.queue.push({ work, answer, settle })
    return answer
  }
}
