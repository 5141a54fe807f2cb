// A three-way merge, as in version control. It lets a save or an undo change only the fields that it is about.
import { isSame } from '../../store/catalog/stored-job'

type Fields = Record<string, unknown>

/** Groups of unrelated fields, where an absent group means the same as an empty one. */
const GROUPS = new Set(['conditions', 'action.env', 'action.secret', 'secrets', 'drives'])
/** Lists whose items are added and removed one by one. Any other list is a single value. */
const SETS = new Set(['tags', 'extras', 'dates', 'workdays'])
/** Objects that are a single value. */
const WHOLES = new Set(['pause', 'scriptsPause', 'settings.quietHours', 'schedule.allowedHours'])

export interface Merged<Value> {
  value: Value
  /** The dotted paths of the fields that both sides changed, each in its own way. There, `value` has mine. */
  conflicts: string[]
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function mergeSets(base: unknown[] = [], mine: unknown[] = [], theirs: unknown[] = []): unknown[] {
  const byContent = (items: unknown[]): Map<string, unknown> =>
    new Map(items.map((item) => [JSON.stringify(item), item]))
  const [was, is, result] = [byContent(base), byContent(mine), byContent(theirs)]
  for (const key of was.keys()) if (!is.has(key)) result.delete(key)
  for (const [key, item] of is) if (!was.has(key)) result.set(key, item)
  return [...result.values()]
}

function mergeAt(path: string, versions: unknown[], conflicts: string[]): unknown {
  const [base, mine, theirs] = versions
  if (isSame(mine, base) || isSame(mine, theirs)) return theirs
  if (isSame(theirs, base)) return mine
  if (SETS.has(path)) {
    const items = mergeSets(...(versions as unknown[][]))
    return items.length > 0 ? items : mine && theirs && items
  }

  const groups = GROUPS.has(path) ? versions.map((each) => each ?? {}) : versions
  // The fields of one kind of schedule or action mean nothing to another kind.
  const isOneKind = groups.every(isFields) && new Set(groups.map(({ kind }) => kind)).size === 1
  if (!isOneKind || WHOLES.has(path)) {
    conflicts.push(path)
    return mine
  }
  const fields = groups.map((group) => new Map(Object.entries(group as Fields)))
  const entries = [...new Set(fields.flatMap((each) => [...each.keys()]))].flatMap((key) => {
    const values = fields.map((each) => each.get(key))
    const value = mergeAt(path ? `${path}.${key}` : key, values, conflicts)
    return value === undefined ? [] : [[key, value]]
  })
  return entries.length === 0 && GROUPS.has(path) ? undefined : Object.fromEntries(entries)
}

/** Makes the changes that lead from `base` to `mine` on `theirs`, which has moved on from `base` in its own way. */
export function merge<Value>(base: Value, mine: Value, theirs: Value): Merged<Value> {
  const conflicts: string[] = []
  return { value: mergeAt('', [base, mine, theirs], conflicts) as Value, conflicts }
}
