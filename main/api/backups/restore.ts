// One restore as the user asks for it. An engine restores from one snapshot, and the files may be spread over several.
import { sep } from 'node:path'
import type { Input } from '../../../shared/api'
import type { FoundEntry, RestoreReport } from '../../../shared/backups'
import { joinedReport, printable } from '../../../shared/backups/reports'
import { LIMITS } from '../../../shared/limits'
import { list, msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { folded } from '../../../shared/words'
import { callEngine, type Watchers } from '../../actions/backup/call-engine'
import type { RestoreOrder, RestoreResult } from '../../actions/backup/engines/engine'
import { updateNotes, withDamage } from '../../actions/backup/notes'
import { isWithin } from '../../actions/backup/paths'
import { nameSources } from '../../actions/backup/sources'
import { isVisibleFile, readings } from '../../actions/backup/typed-path'
import { expandPath } from '../../system/paths'
import type { Context } from '../context'
import { deletedIn, searchIn } from './read'
import { fromFirst, type Target } from './target'

const NAMED_PATHS = 5

type Part = Pick<RestoreOrder, 'snapshot' | 'paths' | 'areExact'>

export class Restore {
  private readonly sources: string[]

  constructor(
    private readonly context: Context,
    private readonly target: Target,
    private readonly input: Input<'backups.restore'>,
    private readonly watchers: Watchers,
  ) {
    this.sources = target.job?.job.action.sources.map(expandPath) ?? []
  }

  async perform(): Promise<RestoreReport> {
    const { snapshot, paths = [], deleted } = this.input
    if (deleted) return this.fromAll(await this.deletedParts(paths), [])
    const first = await this.fromOne({ snapshot, paths }).catch((error: unknown) => {
      if (snapshot === undefined && error instanceof InvalidInput && error.field === 'paths') return undefined
      throw error
    })
    const { unheld = paths, hollow = [] } = first ?? {}
    if (snapshot !== undefined) return this.fromAll([], unheld, first)

    const found = await this.findEach(unheld)
    const parts = found.flatMap((entry) => (entry ? { snapshot: entry.snapshotPath, paths: [entry.path] } : []))
    const unknown = unheld.filter((_, index) => !found[index])
    return this.fromAll([...parts, ...(await this.lastFilesOf(hollow))], unknown, first)
  }

  /** A folder that turns out to have been emptied before it went gets its last files too. */
  private async fromAll(parts: Part[], unheld: string[], first?: RestoreResult): Promise<RestoreReport> {
    const results = first ? [first] : []
    for (const part of parts) {
      const result = await this.fromOne(part)
      results.push(result)
      for (const files of await this.lastFilesOf(result.hollow)) results.push(await this.fromOne(files))
    }
    if (results.length === 0)
      throw new InvalidInput(msg('No snapshot holds "{path}".', { path: printable(unheld[0] ?? '') }), 'paths')
    const report = results.map(({ unheld: _, hollow: __, ...each }): RestoreReport => each).reduce(joinedReport)
    const reason = this.input.snapshot === undefined ? msg('is in no snapshot') : msg('is not in this snapshot')
    const skipped = [...unheld.map((path) => ({ path, reason })), ...report.skipped]
    return { ...report, skipped, skippedCount: report.skippedCount + unheld.length }
  }

  private fromOne(part: Part): Promise<RestoreResult> {
    const { context, target, sources } = this
    const { to, keepBoth = to === undefined, overwrite, replace = [] } = this.input
    const onConflict = overwrite ? 'replace' : keepBoth ? 'keep-both' : 'skip'
    const order = { ...part, to: to && expandPath(to), sources, onConflict, replace } as const
    const jobId = target.job?.job.id
    return fromFirst(target.stores, async ({ engine, place, driveId }) => {
      const result = await callEngine(engine, 'restore', { ...order, place }, { ...this.watchers, key: jobId })
      if (jobId === undefined || driveId === undefined || result.damagedCount === 0) return result
      // The report matters most when the data folder's own disk is failing too.
      await updateNotes(context.home, jobId, (notes) => withDamage(notes, driveId, result.damagedCount)).catch(() => {})
      context.emit({ type: 'changed', topics: ['jobs'] })
      return result
    })
  }

  /** One after another, since each is a search. */
  private async findEach(typed: string[]): Promise<(FoundEntry | undefined)[]> {
    const found = []
    for (const each of typed) found.push(await this.find(each))
    return found
  }

  /** What has the last of these parts as its name. Where a search finds too many, the folders above narrow it. */
  private async endingWith(parts: string[], count: number = 1): Promise<FoundEntry[]> {
    const text = ['**', ...parts.slice(-count).map((part) => part.replace(/[*?\\]/g, '\\$&'))].join('/')
    const found = await searchIn(this.target, { folder: '', text, limit: LIMITS.previewCount }, this.watchers)
    return found.length === LIMITS.previewCount && count < parts.length ? this.endingWith(parts, count + 1) : found
  }

  /** What a typed path names in any snapshot. Where no reading of it fits, the end of a path will do, if only one has it. */
  private async find(typed: string): Promise<FoundEntry | undefined> {
    const parts = typed.replaceAll(sep, '/').split('/').filter(Boolean)
    const found = await this.endingWith(parts)
    const slashed = folded(`/${parts.join('/')}`)
    const origin = /^[~/]|^\w:/.test(typed) && expandPath(typed).replaceAll(sep, '/')
    const tests: ((entry: FoundEntry) => boolean)[] = [
      (entry) => entry.origin === origin,
      ...readings(typed, { sources: nameSources(this.sources) }).flatMap((paths) => [
        ({ path }: FoundEntry) => paths.includes(path),
        ({ path }: FoundEntry) => paths.map(folded).includes(folded(path)),
      ]),
      ({ path }) => folded(`/${path}`).endsWith(slashed),
    ]
    const named = tests.map((fits) => found.filter(fits)).find(({ length }) => length > 0) ?? []
    const paths = list(
      named.slice(0, NAMED_PATHS).map(({ path }) => printable(path)),
      'or',
    )
    if (named.length > 1)
      throw new InvalidInput(
        msg('"{path}" could be {paths}. Give one of those.', { path: printable(typed), paths }),
        'paths',
      )
    return named[0]
  }

  /** The recently deleted files that lie within these paths, by the snapshot that has them, the latest first. */
  private async deletedWithin(paths: string[] | undefined): Promise<Part[]> {
    const { deleted, snapshot, inFolder } = this.input
    const narrowed = deleted ? { snapshot, folder: inFolder } : {}
    const bySnapshot = new Map<string, string[]>()
    const seen = new Set<string>()
    const deletions = await deletedIn(this.target, { ...narrowed, limit: Infinity }, this.watchers)
    for (const { snapshotPath, entries } of deletions)
      for (const { path } of entries) {
        if (seen.has(path) || paths?.every((folder) => !isWithin(path, folder))) continue
        seen.add(path)
        const files = bySnapshot.get(snapshotPath) ?? []
        files.push(path)
        bySnapshot.set(snapshotPath, files)
      }
    return [...bySnapshot].map(([snapshot, files]) => ({ snapshot, paths: files, areExact: true }))
  }

  /** For each of these folders, the files that went from it last. */
  private async lastFilesOf(folders: string[]): Promise<Part[]> {
    const parts: Part[] = []
    for (const folder of this.input.snapshot === undefined ? folders : []) {
      const all = await this.deletedWithin([folder])
      const last = all.find(({ paths }) => paths.some((path) => isVisibleFile({ path, type: 'file' })))
      if (last) parts.push(last)
    }
    return parts
  }

  private async deletedParts(typed: string[]): Promise<Part[]> {
    const paths = (await this.findEach(typed)).flatMap((entry) => entry?.path ?? [])
    const parts = await this.deletedWithin(typed.length > 0 ? paths : undefined)
    if (parts.length === 0) throw new InvalidInput(msg('No recently deleted file is there.'), 'paths')
    return parts
  }
}
