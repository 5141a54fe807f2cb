// An import's preview in words, the same in the window and on the command line.
import { actionKind } from './action'
import type { JobInput } from './job'
import { say } from './messages/say'
import { clauses, list, msg, type Text } from './messages/text'
import { optionAt, optionFacts, valueText } from './options/options'
import { isAboutSchedule, type FieldChange, type ImportItem, type ImportReport } from './transfer'

/** One line of what a job does. Only the first line of a list has a label. */
interface Fact {
  label: string
  text: string
  /** A command or a path, and not prose. */
  isCode: boolean
}

/** Characters that show as nothing or as a space, or that reorder the text around them. */
const HIDDEN = /[^\P{Cc}\t\n]|[^\P{Cf}\u200d]|[^\P{Z} ]/gu

/** The text with each such character spelled out, as in <U+00A0>. */
export function revealed(text: string): string {
  return text.replace(HIDDEN, (found) => `<U+${found.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}>`)
}

/** Everything that the job would run, read or write, ready to be shown: this is what the user approves. */
export function factsOf(job: JobInput): Fact[] {
  const facts = [...actionKind(job.action).facts(job.action), ...optionFacts(job)]
  return facts.flatMap(({ label, values = [], isProse = false }) =>
    [values].flat().map((text, index) => ({
      label: index === 0 ? say(label) : '',
      text: isProse ? text : revealed(text),
      isCode: !isProse,
    })),
  )
}

/** One changed field, with the label and the values that the editor shows for it. */
function worded({ action }: JobInput, change: FieldChange): FieldChange {
  const { field } = change
  if (typeof field !== 'string') return change
  if (field === 'name') return { ...change, field: msg('Name') }
  const [, group = field, variable] = /^(action\.(?:env|secret))\.([^]*)/.exec(field) ?? []
  if (variable !== undefined) {
    const label =
      group === 'action.env' ? msg('Variable {variable}', { variable }) : msg('{variable} is secret', { variable })
    return { ...change, field: label }
  }
  const option = optionAt(action.kind, field)
  if (!option) return change
  // The values have travelled as text, and a list as its items with commas between them.
  const inWords = (value: Text | undefined): Text | undefined => {
    if (typeof value !== 'string' || !['switch', 'choice', 'duration', 'durations'].includes(option.type)) return value
    const items = value.split(', ').map((item) => valueText(option, item === 'false' ? false : item))
    return list(items, 'commas')
  }
  const unset = option.type === 'switch' ? valueText(option, false) : undefined
  return { field: option.label, before: inWords(change.before) ?? unset, after: inWords(change.after) ?? unset }
}

/** What the import would change, in words. Where the schedule reads differently, its fields are one change. */
export function changesOf({ job, changes = [], description, descriptionBefore }: ImportItem): FieldChange[] {
  if (!job) return []
  const readsDifferently = description && descriptionBefore && say(description) !== say(descriptionBefore)
  if (!readsDifferently) return changes.map((change) => worded(job, change))
  const others = changes.filter((change) => !isAboutSchedule(change)).map((change) => worded(job, change))
  return [{ field: msg('When'), before: descriptionBefore, after: description }, ...others]
}

/** "6 new, 12 unchanged, 1 invalid". */
export function tallyOf({ items, skipped, removed }: ImportReport): Text {
  const counts = { new: 0, changed: 0, same: 0, invalid: 0 }
  for (const { status } of items) counts[status]++
  const parts = [
    msg('{count, number} new', { count: counts.new }),
    msg('{count, number} changed', { count: counts.changed }),
    msg('{count, number} unchanged', { count: counts.same }),
    msg('{count, number} invalid', { count: counts.invalid }),
    msg('{count, number} skipped', { count: skipped.length }),
    msg('{count, number} removed', { count: removed.length }),
  ].filter(({ values }) => values.count !== 0)
  return parts.length > 0 ? clauses(...parts) : msg('No jobs found')
}
