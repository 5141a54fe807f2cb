import * as v from 'valibot'
import { msg, type Text } from '../../../shared/messages/text'
import type { InvalidInput } from '../../../shared/problem'
import { exclusionSetsSchema, type ExclusionSet } from '../../../shared/schedule'
import { DEFAULT_SETTINGS, type Settings } from '../../../shared/settings'
import { validate } from '../../../shared/validate'
import { parseLine } from '../data-file'
import type { JournalChange } from '../journal/entries'
import { storedJobSchema1, undoSchema1, upgradeSteps } from './format-1'
import { storedJobSchema2, withJournalKey } from './format-2'
import { storedCalendarSchema, type StoredCalendar } from './stored-calendar'
import { pauseSchema, storedJobSchema, type Pause, type StoredJob } from './stored-job'
import { newId, storedSettingsSchema, undoSchema, type JobChange, type UndoStep } from './undo-steps'

export const CATALOG_VERSION = 3

/** One edit. `null` ends the pause. */
export interface Patch {
  put?: StoredJob[]
  remove?: string[]
  settings?: Settings
  exclusionSets?: ExclusionSet[]
  scriptsPause?: Pause | null
  /** All subscriptions. */
  calendars?: StoredCalendar[]
  /** These are kept in the journal. The catalog only remembers them, for undo. */
  journal?: JournalChange[]
}

/** The content of jobs.json. */
export interface CatalogData {
  installationId: string
  settings: Settings
  exclusionSets: ExclusionSet[]
  scriptsPause?: Pause
  calendars?: StoredCalendar[]
  undo: UndoStep[]
  jobs: Map<string, StoredJob>
}

export function emptyCatalog(): CatalogData {
  const installationId = Date.now().toString(36) + newId()
  return { installationId, settings: DEFAULT_SETTINGS, exclusionSets: [], undo: [], jobs: new Map() }
}

export function applyPatch(data: CatalogData, patch: Patch): void {
  for (const id of patch.remove ?? []) data.jobs.delete(id)
  for (const stored of patch.put ?? []) data.jobs.set(stored.job.id, stored)
  data.settings = patch.settings ?? data.settings
  data.exclusionSets = patch.exclusionSets ?? data.exclusionSets
  data.calendars = patch.calendars ?? data.calendars
  if (patch.scriptsPause !== undefined) data.scriptsPause = patch.scriptsPause ?? undefined
}

/** The jobs as a patch would leave them. The map that is given stays as it is. */
export function patchedJobs(jobs: CatalogData['jobs'], { put = [], remove = [] }: Patch): CatalogData['jobs'] {
  const patched = new Map(jobs)
  for (const id of remove) patched.delete(id)
  for (const stored of put) patched.set(stored.job.id, stored)
  return patched
}

/** The text of the file. Each job has a line of its own, so that a damaged file can be read in part. */
export function catalogText({ jobs, undo, ...rest }: CatalogData): string {
  // Most steps left a job as it still is. They name it by its id, so that the file does not hold it twice.
  const shortened = ({ before, after, ...others }: JobChange): object => {
    const isCurrent = after && jobs.get(after.job.id) === after
    return { before, after: isCurrent ? after.job.id : after, ...others }
  }
  const steps = undo.map((step) => ({ ...step, jobs: step.jobs.map(shortened) }))
  const head = JSON.stringify({ version: CATALOG_VERSION, ...rest, undo: steps })
  const lines = Array.from(jobs.values(), (stored) => `\n${JSON.stringify(stored)}`)
  return `${head.slice(0, -1)},"jobs":[${lines.join(',')}\n]}\n`
}

/** The lines of a damaged file that are still whole. */
export function salvageCatalog(text: string): unknown {
  const [head = '', ...lines] = text.split('\n')
  const jobs = lines.map((line) => parseLine(line.replace(/,\s*$/, ''))).filter((job) => job !== undefined)
  return { ...(parseLine(`${head}]}`) as object | undefined), jobs }
}

export interface ParsedCatalog {
  /** The parts of the document that are valid. */
  parts: Partial<CatalogData>
  /** A clause for each part that is not. */
  faults: Text[]
  /** It was written in an earlier format. */
  isOld?: boolean
}

/** A damaged file may have lost its version. A job then tells its format by its shape. */
function jobSchemaOf(version: unknown, job: unknown): v.GenericSchema<unknown, StoredJob> {
  if (version === 1) return storedJobSchema1
  const isFormat2 = typeof (job as { anchorAt?: unknown } | null)?.anchorAt === 'number'
  return isFormat2 ? storedJobSchema2 : storedJobSchema
}

export function parseCatalog(document: unknown): ParsedCatalog {
  const raw = document as Record<string, unknown>
  const faults: Text[] = []
  function checked<Value>(part: Text, schema: v.GenericSchema<unknown, Value>, value: unknown): Value | undefined {
    try {
      return validate(schema, value)
    } catch (error) {
      const { field, text: cause } = error as InvalidInput
      if (value === undefined) faults.push(msg('{part} was missing', { part }))
      else if (field) faults.push(msg('{part} was invalid ({field}: {cause})', { part, field, cause }))
      else faults.push(msg('{part} was invalid ({cause})', { part, cause }))
      return undefined
    }
  }
  const key = <Value>(name: string, schema: v.GenericSchema<unknown, Value>): Value | undefined =>
    checked(`"${name}"`, schema, raw[name])

  const jobs = new Map<string, StoredJob>()
  const listed: unknown[] = Array.isArray(raw.jobs) ? raw.jobs : (key('jobs', v.array(v.unknown())) ?? [])
  for (const [index, value] of listed.entries()) {
    const part = msg('job "{name}"', { name: String((value as Partial<StoredJob> | null)?.job?.name ?? index + 1) })
    const stored = checked(part, jobSchemaOf(raw.version, value), value)
    if (stored && jobs.has(stored.job.id)) faults.push(msg('{part} had the id of another job', { part }))
    else if (stored) jobs.set(stored.job.id, stored)
  }
  const found = {
    installationId: key('installationId', v.string()),
    settings: key('settings', storedSettingsSchema),
    exclusionSets: key('exclusionSets', exclusionSetsSchema),
    scriptsPause: key('scriptsPause', v.optional(pauseSchema)),
    calendars: key('calendars', v.optional(v.array(storedCalendarSchema))),
    jobs,
  }
  const undo =
    raw.version === 1
      ? upgradeSteps(key('undo', undoSchema1) ?? [], found)
      : raw.version === 2
        ? checked('"undo"', undoSchema(jobs, storedJobSchema2), withJournalKey(raw.undo))
        : key('undo', undoSchema(jobs, storedJobSchema))
  const present = Object.entries({ ...found, undo }).filter(([, value]) => value !== undefined)
  return { parts: Object.fromEntries(present), faults, isOld: raw.version === 1 || raw.version === 2 }
}
