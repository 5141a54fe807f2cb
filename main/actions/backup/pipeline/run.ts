import { deletedMs, schemeOf, type Settings } from '../../../../shared/actions/backup'
import { msg, type Text } from '../../../../shared/messages/text'
import { Failure, textOf } from '../../../../shared/problem'
import { errorCode, hasCode } from '../../../system/files'
import { readMarker } from '../../drive-identity'
import type { BackupOrder, Task } from '../engines/engine'
import { causeOf, failure } from '../errors'
import { Exclusions } from '../exclude'
import { holderAmong } from '../paths'
import { checkSources, findSources, liesWithin, type Roots, type Source } from '../sources'
import { trustedNow } from '../trusted-time'
import { Walk } from '../walk'
import { AppendOnly, type Kept } from './stages'

/** What the stages of one run share. */
export class Run {
  readonly startedAt = Date.now()
  readonly sources: Source[]
  readonly roots: Roots
  readonly exclusions: Exclusions
  /** The paths that are still in the sources, and that the new snapshot lacks for another reason than an exclusion. */
  readonly passedOver = new Set<string>()
  /** Upkeep that failed without harming the snapshot. */
  readonly troubles: Text[] = []
  /** What is worth knowing and needs nobody. */
  readonly remarks = new Set<Text>()

  constructor(
    readonly order: BackupOrder,
    readonly task: Task,
    /** The sources as the last backup had them. */
    private readonly earlier?: Kept['sources'],
  ) {
    this.sources = findSources(order.sources, earlier)
    this.roots = new Map(this.sources.map(({ name, realPath }) => [name, realPath]))
    this.exclusions = new Exclusions(order.exclude, this.sources)
  }

  get settings(): Settings {
    const { keep, exclude, excludeCaches } = this.order
    return { keep, exclude, excludeCaches }
  }

  /** `isOwn` says which names in the destination are the engine's. */
  walk(isOwn: (name: string, isFolder: boolean) => boolean): Walk {
    const { place, neverCopy, excludeCaches } = this.order
    const destination = schemeOf(place.location) ? undefined : { path: place.location, isOwn }
    return new Walk(
      { sources: this.sources, exclusions: this.exclusions, excludeCaches, neverCopy, destination },
      this.passedOver,
    )
  }

  /** The time up to which the ages of these snapshots, and of what went after them, are counted. */
  agesEndAt(snapshots: Kept[]): number {
    return trustedNow(this.order.readings ?? [], snapshots, Date.now(), deletedMs(this.order.keep))
  }

  isLeftOut(path: string, isFolder: boolean = false): boolean {
    return holderAmong(this.passedOver, path) !== undefined || this.exclusions.covers(path, isFolder)
  }

  refuseSourcesIn(folders: string[]): void {
    const inside = this.sources.find(({ realPath }) => folders.some((folder) => liesWithin(realPath, folder)))
    if (inside) throw new Failure(msg("The source {path} is part of this job's own snapshots.", { path: inside.path }))
  }

  /** Throws unless these counts, by each source's name, can make a snapshot. */
  checkSources(counts: Map<string, number>): void {
    checkSources(this.sources, counts, this.earlier)
  }

  checkDrive(): void {
    const { place, driveId } = this.order
    if (!schemeOf(place.location) && driveId !== undefined && readMarker(place.location) !== driveId)
      throw failure('ENODEV', msg('another drive is in its place'))
  }

  /** For work whose failure leaves the new snapshot whole. Later failures mostly have the first one's cause. */
  async upkeep<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      if (hasCode(error, 'STOPPED')) throw error
      const cause = errorCode(error) === undefined ? textOf(error) : msg('{problem}.', { problem: causeOf(error) })
      if (error instanceof AppendOnly) this.remarks.add(error.text)
      else if (this.troubles.length === 0)
        this.troubles.push(msg('The snapshot is stored, but its upkeep failed. {cause}', { cause }))
      return undefined
    }
  }
}
