import { list, msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { folded } from '../../../shared/words'
import type { StoredJob } from './stored-job'

const IDS_NAMED = 10

/** Finds jobs by name without looking at the others. */
export class JobNames {
  /** By folded name. */
  private readonly named = new Map<string, Set<StoredJob>>()

  add(stored: StoredJob): void {
    const key = folded(stored.job.name)
    const alike = this.named.get(key) ?? new Set()
    this.named.set(key, alike.add(stored))
  }

  delete(stored: StoredJob): void {
    const key = folded(stored.job.name)
    const alike = this.named.get(key)
    alike?.delete(stored)
    if (alike?.size === 0) this.named.delete(key)
  }

  /**
   * The jobs with that name, finished ones aside. Letter case counts only where it tells two apart. Others can name the
   * events of a calendar, so those never stand in the way of the user's own jobs.
   */
  all(name: string): StoredJob[] {
    const open = this.alike(name).filter(({ finishedAt }) => finishedAt === undefined)
    const own = open.filter(({ calendar }) => !calendar)
    const alike = own.length > 0 ? own : open
    const exact = alike.filter(({ job }) => job.name === name)
    return exact.length > 0 ? exact : alike
  }

  /** The only job with that name, or else the one that was finished last. */
  find(name: string): StoredJob {
    const found = this.all(name)
    const only = found[0] ?? this.alike(name).sort((a, b) => (b.finishedAt ?? 0) - (a.finishedAt ?? 0))[0]
    if (!only) throw new InvalidInput(msg('There is no job named "{name}".', { name }))
    if (found.length <= 1) return only
    const ids = found.slice(0, IDS_NAMED).map(({ job }) => job.id)
    throw new InvalidInput(
      msg('{count, number} jobs are named "{name}". Give the id: {ids}.', {
        count: found.length,
        name,
        ids: list(ids, 'or'),
      }),
    )
  }

  private alike(name: string): StoredJob[] {
    return [...(this.named.get(folded(name)) ?? [])]
  }
}
