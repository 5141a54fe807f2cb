import { existsSync } from 'node:fs'
import { Low } from 'lowdb'
import { msg, type Text } from '../../../shared/messages/text'
import { Failure } from '../../../shared/problem'
import type { ExclusionSet } from '../../../shared/schedule'
import type { Settings } from '../../../shared/settings'
import { DurableFile, writeFailure } from '../data-file'
import { scrubOldJobLists } from '../secrets/scrub'
import type { Secrets } from '../secrets/secrets'
import { hideExposed, sealAll, secretIds } from './catalog-secrets'
import { keepDailyCopy } from './daily-copies'
import { applyPatch, CATALOG_VERSION, catalogText, type CatalogData, type Patch } from './format'
import { JobNames } from './job-names'
import { catalogPath } from './reader'
import type { StoredCalendar } from './stored-calendar'
import type { Pause, StoredJob } from './stored-job'
import type { UndoStep } from './undo-steps'

function notSaved(cause: unknown): never {
  throw new Failure(msg('The change was not saved: {cause}.', { cause: writeFailure(cause) }), { cause })
}

/** The jobs and settings. An edit is made on a draft, written, and only then applied. */
export class Catalog {
  private readonly db: Low<CatalogData>
  private readonly names = new JobNames()

  constructor(
    private readonly home: string,
    private readonly data: CatalogData,
    private readonly secrets: Secrets,
    private readonly host: { today(): string; beforeWrite(): Promise<void> },
  ) {
    this.db = new Low(new DurableFile(catalogPath(home), CATALOG_VERSION, catalogText), data)
    for (const stored of data.jobs.values()) this.names.add(stored)
  }

  get jobs(): ReadonlyMap<string, StoredJob> {
    return this.data.jobs
  }

  get settings(): Settings {
    return this.data.settings
  }

  get exclusionSets(): ExclusionSet[] {
    return this.data.exclusionSets
  }

  get calendars(): StoredCalendar[] {
    return this.data.calendars ?? []
  }

  get scriptsPause(): Pause | undefined {
    return this.data.scriptsPause
  }

  get installationId(): string {
    return this.data.installationId
  }

  /** Newest first. */
  get undoSteps(): readonly UndoStep[] {
    return this.data.undo
  }

  /** The ids of the jobs in the list, and of those that undo can bring back. */
  get knownIds(): Set<string> {
    const undoable = this.data.undo.flatMap(({ jobs }) => jobs.flatMap(({ before }) => before?.job.id ?? []))
    return new Set([...this.data.jobs.keys(), ...undoable])
  }

  /** The subscription that the job follows. Should that have been lost to damage, the job is the user's own. */
  calendarOf({ calendar }: StoredJob): StoredCalendar | undefined {
    return calendar && this.calendars.find(({ id }) => id === calendar.id)
  }

  /** The job with that id, or else the only one with that name. */
  find(nameOrId: string): StoredJob {
    return this.data.jobs.get(nameOrId) ?? this.names.find(nameOrId)
  }

  /** The jobs with that name, if there are any. */
  named(name: string): StoredJob[] {
    return this.names.all(name)
  }

  /** A copy to make edits on. Jobs are replaced and never changed, so it shares them. */
  async draft(): Promise<CatalogData> {
    await this.host.beforeWrite().catch(notSaved)
    return { ...this.data, jobs: new Map(this.data.jobs) }
  }

  /** Returns what the user should be told besides. */
  async write(draft: CatalogData): Promise<Text[]> {
    const exposed = hideExposed(draft, this.data.undo)
    // On the first day, the list before that day's changes is the empty one.
    if (!existsSync(catalogPath(this.home))) await this.store(this.data).catch(notSaved)
    await keepDailyCopy(this.home, catalogPath(this.home), this.host.today())
    await this.store(draft).catch(notSaved)
    this.data.undo = draft.undo
    this.dropUnusedSecrets(draft)
    return exposed.length > 0 ? this.scrub(exposed) : []
  }

  /** Shows a patch that has been written. */
  apply(patch: Patch): void {
    const { put = [], remove = [] } = patch
    const ids = new Set([...remove, ...put.map(({ job }) => job.id)])
    const touched = (): StoredJob[] => [...ids].flatMap((id) => this.data.jobs.get(id) ?? [])
    for (const before of touched()) this.names.delete(before)
    applyPatch(this.data, patch)
    for (const after of touched()) this.names.add(after)
  }

  /** Replaces a damaged file, or one of an earlier format. The order lets a crash at any point simply lead here again. */
  async rewrite(): Promise<void> {
    const { jobs, undo } = await sealAll(this.data, this.secrets)
    await scrubOldJobLists(this.home)
    await this.store({ ...this.data, jobs, undo })
    this.data.undo = undo
    this.apply({ put: [...jobs.values()].filter((stored) => stored !== this.data.jobs.get(stored.job.id)) })
  }

  /** The keyring may be slow, so nothing waits for the deleting itself. */
  dropUnusedSecrets(data: CatalogData = this.data): void {
    void this.secrets.keepOnly(secretIds(data))
  }

  /** The edit is saved by now, so a failure here is only a note. */
  private async scrub(values: string[]): Promise<Text[]> {
    try {
      await scrubOldJobLists(this.home, values)
      return []
    } catch (error) {
      return [
        msg(
          'Older copies of the job list in {folder} may still hold the secret in clear ({cause}). Delete copies/ and damaged/ there to be rid of it.',
          { folder: this.home, cause: writeFailure(error) },
        ),
      ]
    }
  }

  private async store(data: CatalogData): Promise<void> {
    this.db.data = data
    await this.db.write().finally(() => (this.db.data = this.data))
  }
}
