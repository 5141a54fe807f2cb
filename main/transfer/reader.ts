// What all readers have in common. A reader turns a file into items, and changes nothing.
import type { ExportedCalendar } from '../../shared/calendars'
import type { Job, JobInput } from '../../shared/job'
import { LIMITS } from '../../shared/limits'
import { msg, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import type { ExclusionSet } from '../../shared/schedule'
import type { ImportFile, SkippedItem } from '../../shared/transfer'
import type { ScheduleStarts, Timetable } from '../schedule/timetable'

/** Two jobs with the same key stand for each other. A job with no key matches nothing. */
export type MatchKey = (job: JobInput) => string | undefined

export const byId: MatchKey = (job) => job.id

export interface Reader {
  /** Whether a file that begins like this is in the format. */
  recognises(start: string): boolean
  /** Throws InvalidInput to refuse the whole file. A flaw in one job only makes that item invalid. */
  read(bytes: Buffer, options: ReadOptions): Reading
  /** How a job of the file finds the one that it surely is, and so updates. They are tried in order. */
  matchKeys: MatchKey[]
  /** How it finds one that it may be. That one is updated only if it came from the same file, or if the user says so. */
  likenessKeys?: MatchKey[]
  /** Whether these bytes are the format's binary form. */
  isBinary?(bytes: Buffer): boolean
  /** The user's own files of this format on this computer. */
  findInstalled?(home: string): Promise<ImportFile[]>
}

export interface ReadOptions {
  /** For times that name no zone. */
  zone: string
  nowMs: number
  /** The user's home folder. */
  home: string
  /** The file that is being read, and all those of the import. */
  file: ImportFile
  files: ImportFile[]
  catchUp: boolean
  existing(id: string): Job | undefined
  /** The names of the subscriptions, by the ids of the events that they have. */
  subscribed: ReadonlyMap<string, string>
  timetableOf(existing: Job): Timetable
}

export interface Reading {
  items: FileItem[]
  skipped: SkippedItem[]
  notes: Text[]
  exclusionSets?: ExclusionSet[]
  calendars?: ExportedCalendar[]
  /** Whether an existing job that no item matches came from an earlier copy of this file. */
  supersedes?(job: Job): boolean
}

/** One job of a file. Without `job` it is invalid, and `notes` says why. */
export interface FileItem {
  line: number
  name: Text
  job?: JobInput
  notes: Text[]
  /** How far its interval or count has come, if the file says. */
  progress?: ScheduleStarts
  /** The programs that it starts, for a format that names them apart from its command. */
  programs?: string[]
  /** In place of its reader's. */
  matchKeys?: MatchKey[]
  /** For a format that says only part of a job: the existing job with that part replaced. */
  mergeInto?(existing: Job): JobInput
  /** For a format that can point at the field that a later check refuses. */
  explain?(refusal: InvalidInput): Text
}

/** The item for a job that was refused. Any other error is a bug, and is thrown on. */
export function invalidItem(line: number, name: Text, error: unknown): FileItem {
  if (!(error instanceof InvalidInput)) throw error
  return { line, name, notes: [error.text] }
}

/** A refusal that names the property, setting or element at fault, and its line. */
export function flawAt({ name, line }: { name: string; line: number }, cause: Text): InvalidInput {
  return new InvalidInput(msg('{field} (line {line}): {cause}', { field: name, line, cause }))
}

export function distinct<Value>(values: Value[]): Value[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()]
}

/** Lists by key, none of them empty. */
export type Groups<Key, Value> = Map<Key, [Value, ...Value[]]>

export function addTo<Key, Value>(groups: Groups<Key, Value>, key: Key, value: Value): void {
  const group = groups.get(key)
  if (group) group.push(value)
  else groups.set(key, [value])
}

export function checkItemCount(count: number): void {
  if (count > LIMITS.jobs)
    throw new InvalidInput(msg('This file holds more than the limit of {limit, number} items.', { limit: LIMITS.jobs }))
}

/** Bounds the memory that a file of many tiny lines or values can take. Real files meet the other limits first. */
const MAX_PARTS = 3_000_000
/** How many parts a JSON object or a calendar component counts as. */
export const PARTS_IN_CONTAINER = 3

export function checkPartCount(count: number): void {
  if (count > MAX_PARTS) throw new InvalidInput(msg('This file has too many lines or values to import. Split it.'))
}

/** A file that went through two conversions to Windows line ends has CR CR LF. */
export function linesOf(text: string): string[] {
  const lines = text.split(/\r\r?\n|[\r\n]/, MAX_PARTS + 1)
  checkPartCount(lines.length)
  return lines
}
