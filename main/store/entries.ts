import type { Gap, InboxItem, Run } from '../../shared/run'

/**
 * The journal is runs/00000001.jsonl, 00000002.jsonl, …: a header line, then one entry a line. Only the newest
 * segment grows. A run is written again at each change, so history is the entries with a final outcome; each run
 * has one. A line that does not parse is passed over.
 */
export interface Entry {
  /** When it was written. Always the first key, and `run` the second, so a scan can judge a line without parsing it. */
  at: number
  run?: Run
  gap?: Gap
  /** Puts an item in the inbox, or takes the one with that id out. */
  inbox?: InboxItem
  answered?: string
  /** Moves jobs' last handled slots, after a change of clock or zone. */
  cursors?: [jobId: string, handledMs: number][]
  zone?: string
  alerted?: { jobId: string; failing?: boolean; overdue?: boolean }
}

export const JOURNAL_VERSION = 1
export const SEGMENT_HEADER = `${JSON.stringify({ version: JOURNAL_VERSION })}\n`
export const SEGMENT_BYTES = 2 * 1024 * 1024

export function segmentName(segment: number): string {
  return `${String(segment).padStart(8, '0')}.jsonl`
}

/** The segment numbers among a folder's file names, oldest first. */
export function segmentNumbers(fileNames: string[]): number[] {
  return fileNames
    .filter((name) => /^\d{8}\.jsonl$/.test(name))
    .map((name) => parseInt(name, 10))
    .sort((a, b) => a - b)
}
