// What the three readers have in common: each turns a file into entries, and changes nothing.
import type { Job, JobInput } from '../../shared/job'
import { LIMITS } from '../../shared/limits'
import { InvalidInput } from '../../shared/problem'
import type { ExclusionSet } from '../../shared/schedule'
import type { ImportReport } from '../../shared/transfer'
import { counted } from '../../shared/words'
import type { Timetable } from '../schedule/timetable'

/** One job of a file. Without `job` it is invalid, and `notes` says why. */
export interface Entry {
  line: number
  name: string
  job?: JobInput
  notes: string[]
  /** For a format that says only part of a job: the existing job with that part replaced. */
  onto?: (existing: Job) => JobInput
}

export interface Reading {
  entries: Entry[]
  skipped: ImportReport['skipped']
  notes: string[]
  exclusionSets?: ExclusionSet[]
  /** Whether an existing job that no entry matches came from an earlier copy of this file. */
  supersedes?: (job: Job) => boolean
}

export interface ReadOptions {
  /** For times that name no zone. */
  zone: string
  nowMs: number
  /** The user's home folder. */
  home: string
  existing: (id: string) => Job | undefined
  timetableOf: (existing: Job) => Timetable
}

/** The entry for an item that was refused. Any other error is a fault, and is thrown on. */
export function invalidEntry(line: number, name: string, error: unknown): Entry {
  if (!(error instanceof InvalidInput)) throw error
  return { line, name, notes: [error.message] }
}

export function checkItemCount(count: number): void {
  if (count > LIMITS.jobs)
    throw new InvalidInput(`This file holds more than the limit of ${counted(LIMITS.jobs, 'item')}.`)
}

export function decoded(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new InvalidInput('This file is not UTF-8 text, or is cut short. Save it as UTF-8 and import it again.')
  }
}

/** Bounds the memory that a file of many tiny parts can take. One of real jobs meets the other limits first. */
const MAX_PARTS = 3_000_000
/** What a JSON object or a calendar component counts as. */
export const PARTS_IN_CONTAINER = 3

export function checkPartCount(count: number): void {
  if (count > MAX_PARTS) throw new InvalidInput('This file has too many lines or values to import. Split it.')
}

/** A file that went through two conversions to Windows line ends has CR CR LF. */
export function linesOf(text: string): string[] {
  const lines = text.split(/\r\r?\n|[\r\n]/, MAX_PARTS + 1)
  checkPartCount(lines.length)
  return lines
}
