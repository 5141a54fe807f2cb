import * as v from 'valibot'
import * as field from './fields'
import type { JobInput } from './job'
import { LIMITS } from './limits'
import { InvalidInput } from './problem'
import type { Change } from './views'

export const IMPORT_FORMATS = ['tickwheel', 'crontab', 'system-crontab', 'ical'] as const
export const EXPORT_FORMATS = ['tickwheel', 'crontab', 'ical'] as const
export const IMPORT_CHOICES = ['keep', 'replace', 'both'] as const
export type ImportChoice = (typeof IMPORT_CHOICES)[number]
export type ImportFormat = (typeof IMPORT_FORMATS)[number]
export type ExportFormat = (typeof EXPORT_FORMATS)[number]

export const importSchema = v.strictObject({
  /** The file's bytes, undecoded. */
  base64: v.string(),
  /** Told from the content when absent. */
  format: v.optional(v.picklist(IMPORT_FORMATS)),
  /** Approves the jobs that run commands or write files. */
  enable: v.optional(v.boolean()),
  /** Gives crontab jobs catch-up in place of cron's skipping. */
  catchUp: v.optional(v.boolean()),
  /** What to do where a job exists and differs. `replace` by default. */
  onConflict: v.optional(v.picklist(IMPORT_CHOICES)),
  /** By item index, overriding `onConflict`. `keep` leaves an item out, also a new one. */
  choices: v.optional(v.record(v.string(), v.picklist(IMPORT_CHOICES))),
  zone: v.optional(field.name),
  from: v.optional(field.instant),
  count: v.optional(field.wholeNumber(0, LIMITS.previewCount)),
})

export type ImportRequest = v.InferOutput<typeof importSchema>

/** One field that differs, in words. A side is absent where the field is; a stored secret is never shown. */
export interface FieldChange {
  field: string
  before?: string
  after?: string
}

export interface ImportItem {
  status: 'new' | 'changed' | 'same' | 'invalid'
  line: number
  /** The job's name, or as much as could be read of an invalid item. */
  name: string
  job?: JobInput
  /** The schedule in words. */
  description?: string
  /** The job's times, also where it arrives disabled. */
  next: number[]
  /** For an invalid item, the cause. */
  notes: string[]
  changes?: FieldChange[]
  /** For a job that runs a command or writes files, and has not been approved as it now is. */
  approval?: 'needed' | 'given'
}

export interface ImportReport extends Change {
  format: ImportFormat
  items: ImportItem[]
  /** Finished or undated calendar items, commented-out crontab lines, and the like. */
  skipped: { line: number; name: string; reason: string }[]
  /** Reminders from an earlier copy of the calendar that this one no longer has. */
  removed: { id: string; name: string }[]
  /** Whether anything was written, and so can be undone. */
  written: boolean
}

/** Refuses a file by its size alone, so that a client need not read it. */
export function checkImportSize(bytes: number): void {
  if (bytes > LIMITS.importBytes)
    throw new InvalidInput(`This is larger than the limit of ${LIMITS.importBytes / 1024 / 1024} MB for an import.`)
}

export const exportSchema = v.strictObject({
  jobs: v.optional(field.list(field.id, LIMITS.jobs)),
  tag: v.optional(field.name),
  format: v.optional(v.picklist(EXPORT_FORMATS)),
})

export interface ExportReport {
  text: string
  /** How many jobs the text holds. */
  count: number
  /** What the format could not express. */
  notes: string[]
}
