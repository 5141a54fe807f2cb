// What the threads of a task say to each other.
import { Worker } from 'node:worker_threads'
import { InvalidInput } from '../../../shared/problem'
import { causeOf, codeOf } from './errors'

export interface ThreadData {
  file: string
  memory: SharedArrayBuffer
  /** The name of the task's channel for write-behind. */
  channel: string
}

/** One of a table's functions, and what to call it with. */
export interface Request {
  name: string
  input: unknown
}

export type Answer =
  | { value: unknown }
  | { error: { message: string; code?: string; invalid: boolean; field?: string } }
  | { log: string }
  | { ready: true }

/** Small young heaps keep several threads within the memory of one. */
const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 512 }

export function startThread(workerData: ThreadData): Worker {
  return new Worker(workerData.file, { workerData, execArgv: [], resourceLimits: HEAP })
}

/** An error loses its class and its code on the way between threads, so they travel beside it. */
export function errorAnswer(error: unknown): Answer {
  const invalid = error instanceof InvalidInput
  return { error: { message: causeOf(error), code: codeOf(error), invalid, field: invalid ? error.field : undefined } }
}

export function errorOf({ error }: Extract<Answer, { error: unknown }>): Error {
  if (error.invalid) return new InvalidInput(error.message, error.field)
  return Object.assign(new Error(error.message), { code: error.code })
}
