// The texts of a job that may hold a path or a secret, and what each of them is.
import type { JobInput } from '../../shared/job'
import type { OptionType } from '../../shared/options/option'
import { optionsOf } from '../../shared/options/options'
import { valueAt, withValueAt } from '../../shared/tree'
import { mapSchedules } from '../store/catalog/stored-job'

/** A shell reads a `command`. A program gets a `value` or its `input` as it is. In a `path`, `~` is the home folder. */
export type Role = 'command' | 'path' | 'value' | 'input'

/** `key` is the name of the variable, where the text is a variable's value. */
type Change = (text: string, role: Role, key?: string) => string

type Field = { path: string; type: OptionType }

const ROLES: Partial<Record<OptionType, Role>> = {
  command: 'command',
  file: 'path',
  folder: 'path',
  folders: 'path',
  values: 'value',
  variables: 'value',
  input: 'input',
}

const TRIGGER_FIELDS: Field[] = [
  { path: 'folders', type: 'folders' },
  { path: 'folder', type: 'folder' },
]

function mapValue(value: unknown, role: Role, change: Change, key?: string): unknown {
  if (typeof value === 'string') return change(value, role, key)
  if (Array.isArray(value)) return value.map((item) => mapValue(item, role, change))
  if (!value) return value
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapValue(item, role, change, name)]))
}

function mapFields<Tree extends object>(tree: Tree, fields: Field[], change: Change): Tree {
  let mapped = tree
  for (const { path, type } of fields) {
    const role = ROLES[type]
    const value = valueAt(tree, path)
    if (role && value !== undefined) mapped = withValueAt(mapped, path, mapValue(value, role, change))
  }
  return mapped
}

/** A copy of the job with each of these texts changed. They are always visited in the same order. */
export function mapTexts<Given extends JobInput>(job: Given, change: Change): Given {
  const mapped = mapFields(job, optionsOf(job.action.kind), change)
  return mapSchedules(mapped, (schedule) => mapFields(schedule, TRIGGER_FIELDS, change))
}

export function textsOf(job: JobInput): { text: string; role: Role }[] {
  const texts: { text: string; role: Role }[] = []
  mapTexts(job, (text, role) => (texts.push({ text, role }), text))
  return texts
}
