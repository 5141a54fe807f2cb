// Every option of a job, by its dotted path in the job, such as `retry.times` or `action.cwd`.
import type { Action } from '../action'
import type { ActionFact } from '../actions/kind'
import { durationMs } from '../duration'
import type { JobInput } from '../job'
import { say } from '../messages/say'
import { duration, msg, type Text } from '../messages/text'
import { valueAt } from '../tree'
import { ACTION_OPTIONS } from './actions'
import { JOB_OPTIONS, type OptionGroup } from './job'
import type { Option } from './option'

export type PlacedOption = Option & { path: string }

export function optionsIn(...groups: OptionGroup[]): PlacedOption[] {
  return Object.entries(JOB_OPTIONS).flatMap(([path, option]) =>
    groups.includes(option.group) ? { ...option, path } : [],
  )
}

export function optionsOfAction(kind: Action['kind']): PlacedOption[] {
  return Object.entries(ACTION_OPTIONS[kind]).map(([path, option]) => ({ ...option, path: `action.${path}` }))
}

const OF_ANY_JOB = Object.entries(JOB_OPTIONS).map(([path, option]) => ({ ...option, path }))

/** The action's options, and then the job's own. */
export function optionsOf(kind: Action['kind']): PlacedOption[] {
  return [...optionsOfAction(kind), ...OF_ANY_JOB]
}

export function optionAt(kind: Action['kind'], path: string): PlacedOption | undefined {
  return optionsOf(kind).find((option) => option.path === path)
}

/** One value of the option, or one item of its list, as the editor words it. */
export function valueText({ type, choices }: Option, value: unknown): Text {
  if (type === 'switch') return value ? msg('Yes') : msg('No')
  if (value === null || type === 'secret') return msg('(secret)')
  if (value === false) return msg('Never')
  if (type === 'duration' || type === 'durations') return duration(durationMs(String(value)))
  return choices?.[String(value)] ?? String(value)
}

/** An action's own facts word these, or they say nothing of what the job does. Any other option is always shown. */
const WORDED_ELSEWHERE =
  /^(?:tags|action\.(?:message|link|command|stdin|cwd|shell|env|secret|notSecret|shards|sources|destination|exclude|excludeCaches|uploadLimit|engine))$/

/** The other options that the job sets, in words. */
export function optionFacts(job: JobInput): ActionFact[] {
  return optionsOf(job.action.kind).flatMap((option) => {
    const value = valueAt(job, option.path)
    if (value === undefined || WORDED_ELSEWHERE.test(option.path)) return []
    const values = [value].flat().map((each) => say(valueText(option, each)))
    const isProse = ['switch', 'choice', 'number', 'duration', 'durations'].includes(option.type)
    return { label: option.label, values, isProse }
  })
}
