// The snapshots in a repository. All that Tickwheel knows of one is in its tags, so the repository needs nothing from
// this computer. Snapshots without those tags were made by hand. They are shown, and never touched.
import * as v from 'valibot'
import type { Settings } from '../../../../../shared/actions/backup'
import type { Predecessor, Snapshot } from '../../../../../shared/backups'
import { msg } from '../../../../../shared/messages/text'
import { Failure, InvalidInput } from '../../../../../shared/problem'
import { attempt } from '../../../../system/attempt'
import { kinshipOf } from '../../kinship'
import { AppendOnly } from '../../pipeline/stages'
import type { Retained } from '../../retention'
import type { Owner } from '../engine'
import { APPEND_ONLY, failedFor } from './failures'
import { factsOfHandMade, SHORT_ID_LENGTH } from './hand-made'
import { inGroups, type Restic } from './program'
import { factsSchema, type Facts, type Listed, type Stored } from './stored'

const MARK = 'tickwheel'
/** A tag is an argument to restic, and a change names it twice. Windows takes 32,000 characters in all. */
const LONGEST_SETTINGS = 8000

/** A tag cannot hold a comma, so its JSON has semicolons. */
function tagsOf(facts: Partial<Facts>): string[] {
  return Object.entries(facts).flatMap(([key, value]) =>
    value ? `${MARK}:${key}=${JSON.stringify(value).replaceAll(';', '\\u003b').replaceAll(',', ';')}` : [],
  )
}

export function fittingATag(settings: Settings): Settings {
  return JSON.stringify(settings).length > LONGEST_SETTINGS ? { ...settings, exclude: undefined } : settings
}

export function tagArguments(facts: Facts): string[] {
  return [MARK, ...tagsOf(facts)].map((tag) => `--tag=${tag}`)
}

function storedFrom(listed: Listed): Stored {
  const { id, original = id, time, hostname, tags = [] } = listed
  const entries = tags.flatMap((tag) => {
    const [, key, json] = /^tickwheel:(\w+)=(.*)$/s.exec(tag) ?? []
    return key && json ? [[key, attempt(() => JSON.parse(json.replaceAll(';', ',')) as unknown)]] : []
  })
  const { success, output } = v.safeParse(factsSchema, Object.fromEntries(entries))
  const facts = success ? output : factsOfHandMade(listed)
  const identity = { id, key: original, leftovers: [], tags, name: facts.made.name, done: facts.done ?? facts.expected }
  return { ...facts, ...identity, host: hostname, createdAt: Date.parse(time), isHandMade: !success }
}

function withoutLeftovers(snapshots: Stored[]): Stored[] {
  const byKey = new Map<string, Stored>()
  const isChanged = ({ id, key }: Stored): number => Number(id !== key)
  for (const snapshot of snapshots.sort((a, b) => b.tags.length - a.tags.length || isChanged(b) - isChanged(a))) {
    const fuller = byKey.get(snapshot.key)
    if (fuller) fuller.leftovers.push(snapshot.id)
    else byKey.set(snapshot.key, snapshot)
  }
  return [...byKey.values()]
}

function idOf({ installationId, jobId }: Pick<Owner, 'installationId' | 'jobId'>): string {
  return `${installationId}/${jobId}`
}

export function seriesOf({ made, heir = made }: Stored): string {
  return idOf(heir)
}

export function retained({ name, createdAt, done, held, damaged }: Stored): Retained {
  return { name, createdAt, warnings: done?.warnings ?? 1, held: held !== undefined, damaged: damaged !== undefined }
}

export function totalsOf({ done }: Stored): { files: number; bytes: number } {
  return { files: done?.counts.reduce((sum, count) => sum + count, 0) ?? 0, bytes: done?.bytes ?? 0 }
}

export function describePredecessor([id, snapshots]: [string, Stored[]]): Predecessor {
  const { host, made, createdAt, settings } = snapshots[0]!
  return { id, host, jobName: made.jobName, snapshots: snapshots.length, newestAt: createdAt, settings }
}

export class Snapshots {
  /** Newest first. Without an owner, every job's. */
  own: Stored[] = []
  /** By their owners, the most recent first. */
  predecessors = new Map<string, Stored[]>()
  /** Those of other computers' jobs, of deleted jobs, and of restic itself. */
  strangers: Stored[] = []

  /** Those of every job. */
  everyone: Stored[] = []

  constructor(readonly restic: Restic) {}

  /** A repository that no run has made yet has no snapshots. */
  static async read(restic: Restic): Promise<Snapshots> {
    const snapshots = new Snapshots(restic)
    await snapshots.load().catch((error: unknown) => {
      if (!failedFor(error, 'absent') || restic.place.isKnown || !restic.place.owner) throw error
    })
    return snapshots
  }

  get all(): Stored[] {
    return [...this.own, ...[...this.predecessors.values()].flat()]
  }

  async load(): Promise<void> {
    const { owner } = this.restic.place
    const json = await this.restic.output(['snapshots', '--json', '--no-lock'])
    const stored = withoutLeftovers(((JSON.parse(json) ?? []) as Listed[]).map(storedFrom))
    // A job numbers its own, so that a clock that was set back cannot make the newest look old.
    const rank = ({ made }: Stored): number => (owner && idOf(made) === idOf(owner) ? made.number : 0)
    stored.sort((a, b) => rank(b) - rank(a) || b.createdAt - a.createdAt)
    this.everyone = stored
    this.own = []
    this.predecessors = new Map()
    this.strangers = []
    for (const snapshot of stored) {
      const series = seriesOf(snapshot)
      if (!owner || series === idOf(owner)) {
        this.own.push(snapshot)
        continue
      }
      const kinship = kinshipOf({ ...snapshot.made, ...snapshot.heir }, owner)
      if (snapshot.isHandMade || kinship === 'stranger') this.strangers.push(snapshot)
      else if (kinship === 'predecessor')
        this.predecessors.set(series, [...(this.predecessors.get(series) ?? []), snapshot])
    }
  }

  describe(): Snapshot[] {
    return [...this.all, ...this.strangers].map((snapshot, index) => ({
      ...retained(snapshot),
      ...totalsOf(snapshot),
      path: snapshot.key,
      jobName: snapshot.made.jobName,
      host: snapshot.host,
      form: 'repository',
      foreign: index >= this.own.length,
      series: seriesOf(snapshot),
      isHandMade: snapshot.isHandMade,
      settings: snapshot.settings,
      sources: snapshot.sources.map(({ path }) => path),
    }))
  }

  /** All that are shown, of which there must be some. */
  history(): Stored[] {
    const { location, owner } = this.restic.place
    const shown = [...this.all, ...this.strangers]
    if (shown.length > 0) return shown
    throw owner
      ? new Failure(msg('{job} has no snapshots in {location} yet.', { job: owner.jobName, location }))
      : new InvalidInput(msg('There are no snapshots in {location}.', { location }), 'target')
  }

  /** By its name, or by an id as restic shows it. The newest by default. */
  choose(wanted: string | undefined): Stored {
    const snapshot = this.history().find(
      ({ name, id, key }) =>
        wanted === undefined ||
        wanted === name ||
        (wanted.length >= SHORT_ID_LENGTH && (id.startsWith(wanted) || key.startsWith(wanted))),
    )
    if (!snapshot) throw new InvalidInput(msg('There is no snapshot "{wanted}".', { wanted }), 'snapshot')
    return snapshot
  }

  /** Sets these facts, and removes those that are given as undefined. The snapshots must then be read anew from here. */
  async record(snapshots: Stored[], facts: Partial<Facts>): Promise<void> {
    const keys = Object.keys(facts) as (keyof Facts)[]
    const tagsNow = (snapshot: Stored): string[] =>
      keys.flatMap((key) => snapshot.tags.filter((tag) => tag.startsWith(`${MARK}:${key}=`)))
    const wanted = tagsOf(facts)
    const outdated = (): Stored[] =>
      this.all.filter((each) => snapshots.some(({ key }) => key === each.key) && tagsNow(each).join() !== wanted.join())
    const changing = outdated()
    if (changing.length === 0) return
    const unwanted = new Set(changing.flatMap(tagsNow).filter((tag) => !wanted.includes(tag)))
    const flags = [...wanted.map((tag) => `--add=${tag}`), ...[...unwanted].map((tag) => `--remove=${tag}`)]
    // A change adds the new form and removes the old. An append-only server takes only the first half, and only once.
    await this.forgetIds(changing.flatMap(({ leftovers }) => leftovers))
    for (const ids of inGroups(changing.map(({ id }) => id)))
      await this.restic.run(['tag', ...flags, ...ids]).catch((error: unknown) => {
        if (!failedFor(error, 'appendOnly')) throw error
      })
    await this.load()
    // restic reports success even where it could change nothing.
    if (outdated().some(({ leftovers }) => leftovers.length > 0)) throw new AppendOnly(APPEND_ONLY)
    if (outdated().length > 0) throw new Failure(msg('The repository did not accept a change to a snapshot’s tags.'))
  }

  /** Only ever by id, so that no rule of restic's can reach another job's snapshots. */
  async forget(snapshots: Stored[]): Promise<void> {
    await this.forgetIds(snapshots.flatMap(({ id, leftovers }) => [...leftovers, id]))
    const remains = ({ key }: Stored): boolean => !snapshots.some((gone) => gone.key === key)
    this.own = this.own.filter(remains)
    this.everyone = this.everyone.filter(remains)
  }

  private async forgetIds(all: string[]): Promise<void> {
    for (const ids of inGroups(all))
      await this.restic.run(['forget', ...ids]).catch((error: unknown) => {
        throw failedFor(error, 'appendOnly') ? new AppendOnly(APPEND_ONLY) : error
      })
  }
}
