import * as v from 'valibot'
import * as field from './fields'
import type { JobInput } from './job'
import { LIMITS } from './limits'

export const IMPORT_FORMATS = ['tickwheel', 'crontab', 'system-crontab', 'ical'] as const
export const EXPORT_FORMATS = ['tickwheel', 'crontab', 'ical'] as const
export type ImportFormat = (typeof IMPORT_FORMATS)[number]
export type ExportFormat = (typeof EXPORT_FORMATS)[number]

export const importSchema = v.strictObject({
  /** The file's bytes, undecoded. */
  base64: v.string(),
  /** Told from the content when absent. */
  format: v.optional(v.picklist(IMPORT_FORMATS)),
  dryRun: v.optional(v.boolean()),
  /** Approves the jobs that run commands or write files. */
  enable: v.optional(v.boolean()),
  /** Gives crontab jobs catch-up in place of cron's skipping. */
  catchUp: v.optional(v.boolean()),
  /** By item index, where it differs from the default of `replace`. `keep` leaves an item out. */
  choices: v.optional(v.record(v.string(), v.picklist(['keep', 'replace', 'both']))),
  zone: v.optional(field.name),
  from: v.optional(field.instant),
  count: v.optional(field.wholeNumber(0, LIMITS.previewCount)),
})

export interface ImportItem {
  status: 'new' | 'changed' | 'same' | 'invalid'
  line: number
  job?: JobInput
  next: number[]
  notes: string[]
  changes?: { field: string; before: unknown; after: unknown }[]
}

export interface ImportReport {
  format: ImportFormat
  items: ImportItem[]
  /** Finished or undated calendar items, and the like. */
  skipped: { line: number; name: string; reason: string }[]
  notes: string[]
}

export const exportSchema = v.strictObject({
  jobs: v.optional(field.list(field.id, LIMITS.jobs)),
  tag: v.optional(field.name),
  format: v.optional(v.picklist(EXPORT_FORMATS)),
})

export interface ExportReport {
  text: string
  /** What the format could not express. */
  notes: string[]
}
