// What a helper process and its parent say to each other. A helper works on one call at a time.
import { errorOf, problemOf, type Problem } from '../../shared/problem'
import { errorCode } from './files'

/** The second argument of a helper's function. */
export interface HelperCall<Event = never> {
  /** Aborted when the caller gives up, if it allowed a grace period. */
  signal: AbortSignal
  emit(event: Event): void
  /** Hears what the caller tells a call that is under way. */
  listen<Told>(listener: (told: Told) => void): void
}

/** Inputs, results and events are copied as by `structuredClone`. */
export type HelperFunctions = Record<string, (input: never, call: HelperCall<unknown>) => unknown>

/** An error loses its class and its properties between threads or processes, so it travels in this form. */
export interface PackedError {
  problem: Problem
  system: Pick<NodeJS.ErrnoException, 'code' | 'errno' | 'syscall' | 'path'>
}

export type ToHelper = { name: string; input: unknown } | { told: unknown } | { abort: true }
export type FromHelper =
  { ready: true } | { event: unknown } | { value: unknown } | { error: PackedError; isFatal?: true }

export function packError(error: unknown): PackedError {
  const { errno, syscall, path } = Object(error) as NodeJS.ErrnoException
  return { problem: problemOf(error), system: { code: errorCode(error), errno, syscall, path } }
}

export function unpackError({ problem, system }: PackedError): Error {
  return Object.assign(errorOf(problem), system)
}
