// An import from end to end. A helper process reads the file and plans; only the saving happens here.
import { homedir } from 'node:os'
import { Failure } from '../../shared/problem'
import type { SecretValues } from '../../shared/secrets'
import type { ImportReport, ImportRequest } from '../../shared/transfer'
import { folded } from '../../shared/words'
import { nextSlots } from '../schedule/compile'
import { checkZone } from '../schedule/zones/zone'
import type { CatalogData } from '../store/catalog/format'
import type { StoredJob } from '../store/catalog/stored-job'
import type { PreparedImport } from '../transfer/import/prepare'
import type { Installation } from '../transfer/installation'
import { runTask } from '../transfer/run-task'
import { knownReminders } from './calendars/reminders'
import type { Context } from './context'
import { Outdated, saveJobs } from './jobs/save'

/** How often an import is planned, if other edits keep coming between its plan and its save. */
const ATTEMPTS = 3

/** A subscription's reminders are neither exported nor replaced. */
function ownJobs(jobs: ReadonlyMap<string, StoredJob>): StoredJob[] {
  return [...jobs.values()].filter(({ calendar }) => !calendar)
}

export async function installationOf(
  context: Context,
  { zone, from }: Partial<ImportRequest> = {},
): Promise<Installation> {
  const { catalog, platform, clock } = context
  if (zone !== undefined) checkZone(zone)
  await context.editsSettled()
  return {
    jobs: ownJobs(catalog.jobs),
    calendars: catalog.calendars,
    subscribed: catalog.calendars.flatMap(({ id, name }) =>
      knownReminders(catalog.jobs, id).map(({ key }): [string, string] => [key, name]),
    ),
    scriptsPause: catalog.scriptsPause,
    exclusionSets: catalog.exclusionSets,
    home: homedir(),
    zone: zone ?? platform.zone(),
    nowMs: from ?? clock.wallMs(),
  }
}

/** An edit made meanwhile matters only if it touched a date set, or a job with an id or a name that the import writes. */
function stillHolds({ toSave, removed }: PreparedImport, planned: Installation, draft: Readonly<CatalogData>): boolean {
  const unmatched = new Set<StoredJob>(planned.jobs)
  for (const stored of ownJobs(draft.jobs)) if (!unmatched.delete(stored)) unmatched.add(stored)
  const touched = new Set<string | undefined>([...unmatched].flatMap(({ job }) => [job.id, folded(job.name)]))
  const written = [...toSave.map(({ job }) => job), ...removed]
  const clashes = written.some(({ id, name }) => touched.has(id) || touched.has(folded(name)))
  return !clashes && draft.exclusionSets === planned.exclusionSets
}

/** It stops at a keyring that is locked. The secrets that were not read then count as changed. */
async function storedSecrets({ catalog, secrets }: Context, ids: string[]): Promise<[string, SecretValues][]> {
  const values: [string, SecretValues][] = []
  try {
    for (const id of ids) values.push([id, await secrets.read(catalog.jobs.get(id)?.secrets)])
  } catch (error) {
    if (!(error instanceof Failure)) throw error
  }
  return values
}

async function prepare(
  context: Context,
  input: ImportRequest & Installation & { isPreview: boolean },
): Promise<PreparedImport> {
  let prepared = await runTask('prepareImport', input, context.closing)
  // The keyring is opened only for a file that has secrets of its own to compare.
  const secretValues = await storedSecrets(context, prepared.secretsWanted)
  if (secretValues.length > 0) prepared = await runTask('prepareImport', { ...input, secretValues }, context.closing)
  for (const index of prepared.countingFromRuns) {
    const item = prepared.items[index]!
    const stored = context.catalog.jobs.get(item.job?.id ?? '')
    if (stored) item.next = nextSlots(context.engine.timetable(stored), input.nowMs, item.next.length)
  }
  return prepared
}

export async function previewImport(context: Context, request: ImportRequest): Promise<ImportReport> {
  return reportOf(await prepare(context, { ...request, ...(await installationOf(context, request)), isPreview: true }))
}

function reportOf(prepared: PreparedImport): ImportReport {
  const { format, items, skipped, removed, left, exclusionSets, calendars, notes, summary } = prepared
  return { format, items, skipped, removed, left, exclusionSets, calendars, notes, summary, written: false }
}

async function importOnce(context: Context, request: ImportRequest): Promise<ImportReport> {
  const installation = await installationOf(context, request)
  const prepared = await prepare(context, { ...request, ...installation, isPreview: false })
  const { summary, toSave, setsToSave, calendarsToSave, removed, items } = prepared
  if (toSave.length + removed.length + calendarsToSave.length === 0 && !setsToSave) return reportOf(prepared)

  const { saved, notes, undoId } = await saveJobs(context, {
    summary,
    jobs: toSave,
    remove: removed.map(({ id }) => id),
    exclusionSets: setsToSave,
    calendars: calendarsToSave,
    isCurrent: (draft) => stillHolds(prepared, installation, draft),
  })
  for (const [position, { job, unapproved }] of saved.entries()) {
    const item = items[toSave[position]!.index ?? -1]
    if (!item) continue
    Object.assign(item.job!, { id: job.id, enabled: job.enabled })
    if (unapproved) item.approval = 'needed'
  }
  return { ...reportOf(prepared), notes: prepared.notes.concat(notes), undoId, written: true }
}

export async function importJobs(context: Context, request: ImportRequest): Promise<ImportReport> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await importOnce(context, request)
    } catch (error) {
      if (!(error instanceof Outdated) || attempt === ATTEMPTS) throw error
    }
  }
}
