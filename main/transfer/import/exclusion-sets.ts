// The date sets of a file, beside those that exist.
import { LIMITS } from '../../../shared/limits'
import { t } from '../../../shared/messages/say'
import { list, msg, type Text } from '../../../shared/messages/text'
import type { ExclusionSet } from '../../../shared/schedule'
import type { FieldChange } from '../../../shared/transfer'
import { shortened } from '../../../shared/words'

export interface MergedSets {
  /** Every set, should all of the file be imported. */
  all: ExclusionSet[]
  /** The file's sets that arrive under another name: the new name by the old. */
  renamed: Map<string, string>
  /** By name, the existing sets whose dates the file replaces. */
  changes: Map<string, FieldChange>
}

/** The days of the set that the other lacks. */
function onlyIn(set: ExclusionSet, other: ExclusionSet): Text | undefined {
  const missing = (key: 'dates' | 'workdays'): string[] => {
    const known = new Set(other[key])
    return (set[key] ?? []).filter((date) => !known.has(date))
  }
  const days = [...missing('dates'), ...missing('workdays').map((date) => msg('working day {date}', { date }))]
  return days.length > 0 ? list(days, 'commas') : undefined
}

/** "Tea (imported)", then "Tea (imported 2)". */
export function importedName(name: string, attempt: number): string {
  const marked = (name: string): string =>
    attempt > 1 ? t('{name} (imported {attempt})', { name, attempt }) : t('{name} (imported)', { name })
  return marked(shortened(name, LIMITS.nameLength - marked('-').length + 1))
}

/** A set of the file that differs from the one of its name replaces it if `mayReplace`, or else takes another name. */
export function mergeSets(
  existing: readonly ExclusionSet[],
  incoming: ExclusionSet[],
  mayReplace: (name: string) => boolean,
): MergedSets {
  const all = new Map(existing.map((set) => [set.name, set]))
  const taken = new Set(incoming.map((set) => set.name))
  const renamed = new Map<string, string>()
  const changes = new Map<string, FieldChange>()
  for (const set of incoming) {
    for (let attempt = 0; ; attempt++) {
      const name = attempt === 0 ? set.name : importedName(set.name, attempt)
      const old = all.get(name)
      const before = old && onlyIn(old, set)
      const after = old && onlyIn(set, old)
      const differs = (before ?? after) !== undefined
      if ((differs && !mayReplace(name)) || (attempt > 0 && taken.has(name))) continue
      if (attempt > 0) renamed.set(set.name, name)
      if (differs) changes.set(name, { field: msg('list of days off {name}', { name }), before, after })
      if (!old || differs) all.set(name, { ...set, name })
      break
    }
  }
  return { all: [...all.values()], renamed, changes }
}

/** What the user must be told about a set that the import writes. */
export function noteOnSet(name: string, { renamed, changes }: MergedSets): Text {
  if (changes.has(name)) return msg('The days of the list "{name}" are replaced.', { name })
  const [original] = [...renamed].find(([, newName]) => newName === name) ?? []
  return original === undefined
    ? msg('The list of days off "{name}" is added.', { name })
    : msg('A different list of days off "{original}" is already here. It stays, and this one arrives as "{name}".', {
        original,
        name,
      })
}
