// What the threads of a task say to each other.
import { Worker } from 'node:worker_threads'
import { InvalidInput } from '../../../shared/problem'
import { causeOf, codeOf } from './errors'
import type { Meter } from './meter'

export interface ThreadData {
  file: string
  memory: SharedArrayBuffer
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
const HEAP = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 }

export function startThread(file: string, meter: Meter): Worker {
  const workerData: ThreadData = { file, memory: meter.memory }
  return new Worker(file, { workerData, execArgv: [], resourceLimits: HEAP, trackUnmanagedFds: true })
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
