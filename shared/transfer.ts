import * as v from 'valibot'
import * as field from './fields'
import type { JobInput } from './job'
import { LIMITS } from './limits'
import { msg, type Text } from './messages/text'
import { InvalidInput } from './problem'
import type { Change } from './views'

interface FormatTraits {
  label: Text
  /** Its scheduler skips missed slots, so an import offers to run them late. */
  offersCatchUp?: boolean
  /** Absent for a format that is only read. */
  export?: { fileName: string; about: Text; isJson?: boolean }
}

/** The formats as the window and the command line see them. Their readers and writers are in main/transfer/formats.ts. */
const TRAITS = {
  tickwheel: {
    label: msg('Job set'),
    export: {
      fileName: 'jobs.json',
      about: msg('Everything about each job, as JSON, for another computer or for git.'),
      isJson: true,
    },
  },
  crontab: {
    label: msg('Crontab'),
    offersCatchUp: true,
    export: { fileName: 'crontab.txt', about: msg('The scripts whose schedules cron can express.') },
  },
  'system-crontab': { label: msg('System crontab'), offersCatchUp: true },
  ical: {
    label: msg('Calendar'),
    export: { fileName: 'reminders.ics', about: msg('The reminders, as events for a calendar app.') },
  },
  systemd: { label: msg('systemd timer') },
  launchd: { label: msg('launchd agent') },
  'task-scheduler': { label: msg('Windows task') },
} satisfies Record<string, FormatTraits>

export type ImportFormat = keyof typeof TRAITS
export type ExportFormat = { [F in ImportFormat]: 'export' extends keyof (typeof TRAITS)[F] ? F : never }[ImportFormat]

export const FORMAT_TRAITS: Record<ImportFormat, FormatTraits> & Record<ExportFormat, { export: object }> = TRAITS
export const IMPORT_FORMATS = Object.keys(TRAITS) as ImportFormat[]
export const EXPORT_FORMATS = IMPORT_FORMATS.filter((format): format is ExportFormat => 'export' in TRAITS[format])
export const DEFAULT_EXPORT_FORMAT: ExportFormat = 'tickwheel'

export const IMPORT_CHOICES = ['keep', 'replace', 'both'] as const
export type ImportChoice = (typeof IMPORT_CHOICES)[number]

/** A file's bytes, undecoded. */
export const fileSchema = v.strictObject({ base64: v.string() })

const importFileSchema = v.strictObject({
  ...fileSchema.entries,
  /** Told from the content when absent. */
  format: v.optional(v.picklist(IMPORT_FORMATS)),
  /** Without its folder. Some formats name the job after it. */
  name: v.optional(field.path),
  /** Where it lies on this computer. A timer's service is looked for beside it, and its jobs remember it. */
  path: v.optional(field.path),
  /** Its own scheduler has it switched off, which the file does not say. */
  isSwitchedOff: v.optional(v.boolean()),
})

export type ImportFile = v.InferOutput<typeof importFileSchema>

export const importSchema = v.strictObject({
  ...importFileSchema.entries,
  /** Further files, which are imported in the same step. */
  more: v.optional(field.list(importFileSchema)),
  /** Also removes the jobs that came from the file at `path` and are no longer in it. */
  sync: v.optional(v.boolean()),
  /** The ids of those jobs in the report's `left` that are to be removed. */
  remove: v.optional(field.list(field.id, LIMITS.jobs)),
  /** Approves the jobs that run commands or write files. */
  enable: v.optional(v.boolean()),
  /** Gives crontab jobs catch-up in place of cron's skipping. */
  catchUp: v.optional(v.boolean()),
  /** What to do where a job exists and differs. `replace` by default. When given, it also applies to similar jobs. */
  onConflict: v.optional(v.picklist(IMPORT_CHOICES)),
  /** By item index, overriding `onConflict`. `keep` leaves an item out, also a new one. */
  choices: v.optional(v.record(v.string(), v.picklist(IMPORT_CHOICES))),
  zone: v.optional(field.name),
  from: v.optional(field.instant),
  count: v.optional(field.wholeNumber(0, LIMITS.previewCount)),
})

export type ImportRequest = v.InferOutput<typeof importSchema>

/** One field that differs. A side is absent where the field is. Neither side ever shows a secret. */
export interface FieldChange {
  field: Text
  before?: Text
  after?: Text
}

export function isAboutSchedule({ field }: FieldChange): boolean {
  return typeof field === 'string' && /^(?:schedule|also)\./.test(field)
}

export interface ImportItem {
  status: 'new' | 'changed' | 'same' | 'invalid'
  line: number
  /** In an import of several files, the name of the one that holds it. */
  file?: string
  /** The job's name, or as much as could be read of an invalid item. */
  name: Text
  /** With its secrets left out. */
  job?: JobInput
  /** The schedule in words. */
  description?: Text
  /** Where the import changes the schedule: the one that the job has now. */
  descriptionBefore?: Text
  /** The job's times, also where it arrives disabled. */
  next: number[]
  /** For an invalid item, the cause. */
  notes: Text[]
  changes?: FieldChange[]
  /** For a job that runs a command or writes files, and has not been approved as it now is. */
  approval?: 'needed' | 'given'
  /** For a new job: the name of one here that it resembles. Both are kept, unless `onConflict` is given. */
  similarTo?: string
}

export interface ListedJob {
  id: string
  name: string
}

/** A finished or undated calendar item, a commented-out crontab line, or the like. */
export interface SkippedItem {
  line: number
  name: Text
  reason: Text
}

export interface ImportReport extends Change {
  /** Of the first file. */
  format: ImportFormat
  items: ImportItem[]
  skipped: SkippedItem[]
  /** Jobs from an earlier copy of the file that this one no longer has. */
  removed: ListedJob[]
  /** Jobs that have left the file and stay here, until the user asks to remove them. */
  left: ListedJob[]
  /** The names of the date sets that the import adds or changes. */
  exclusionSets: string[]
  /** The names of the subscriptions that it adds, or gives an address. */
  calendars: string[]
  /** Whether anything was written, and so can be undone. */
  written: boolean
}

/** Refuses a file by its size alone, so that a client need not read it. */
export function checkImportSize(bytes: number): void {
  if (bytes <= LIMITS.importBytes) return
  const megabytes = LIMITS.importBytes / 1024 / 1024
  throw new InvalidInput(msg('This is larger than the limit of {megabytes} MB for an import.', { megabytes }))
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
  /** What was left out, and which variables were written in clear. */
  notes: Text[]
}

export const findSchema = v.strictObject({ format: v.optional(v.picklist(IMPORT_FORMATS)) })

/** At least one file, and what kept other places from being read. */
export interface FoundFiles {
  files: ImportFile[]
  notes: Text[]
}

/** The part of a request that holds the files. */
export function withFiles([first, ...more]: ImportFile[]): ImportFile & { more?: ImportFile[] } {
  return { ...first!, more: more.length > 0 ? more : undefined }
}

/** What a holiday calendar gives a date set. */
export interface Holidays {
  /** The calendar's own name. */
  name?: string
  dates: string[]
  workdays: string[]
  notes: Text[]
}
