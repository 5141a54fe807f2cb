import type { JobInput } from '../../shared/job'
import type { ExclusionSet } from '../../shared/schedule'
import type { FieldChange } from '../../shared/transfer'

export function setsUsedBy({ schedule }: JobInput): string[] {
  return ('exclude' in schedule && schedule.exclude) || []
}

export interface MergedSets {
  /** Every set, should all of the file be imported. */
  all: ExclusionSet[]
  /** The file's names that had to give way, and what took their place. */
  renamed: Map<string, string>
  /** By name, the existing sets whose dates the file replaces. */
  changes: Map<string, FieldChange>
}

function onlyIn(set: ExclusionSet, other: ExclusionSet): string | undefined {
  const known = new Set(other.dates)
  return set.dates.filter((date) => !known.has(date)).join(', ') || undefined
}

/**
 * A set of the file replaces the one of its name, unless that would move the slots of a job that the import leaves
 * alone: then it arrives under another name. `pinned` holds the names that such jobs use.
 */
export function mergeSets(
  existing: readonly ExclusionSet[],
  incoming: ExclusionSet[],
  pinned: Set<string>,
): MergedSets {
  const all = new Map(existing.map((set) => [set.name, set]))
  const taken = new Set(incoming.map((set) => set.name))
  const [renamed, changes] = [new Map<string, string>(), new Map<string, FieldChange>()]
  for (const set of incoming) {
    for (let attempt = 0; ; attempt++) {
      const name = attempt === 0 ? set.name : `${set.name} (imported${attempt > 1 ? ` ${attempt}` : ''})`
      const old = all.get(name)
      const change = old && { field: `exclusion set ${name}`, before: onlyIn(old, set), after: onlyIn(set, old) }
      const differs = Boolean(change?.before ?? change?.after)
      if ((differs && pinned.has(name)) || (attempt > 0 && taken.has(name))) continue
      if (attempt > 0) renamed.set(set.name, name)
      if (change && differs) changes.set(name, change)
      if (!old || differs) all.set(name, { ...set, name })
      break
    }
  }
  return { all: [...all.values()], renamed, changes }
}
