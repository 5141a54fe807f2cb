// Turns the options of `add` and `edit` into changes to a job. The API validates the result.
import { Option, type Command } from 'commander'
import { actionSchema } from '../../../shared/action'
import type { JobInput } from '../../../shared/job'
import { say, t } from '../../../shared/messages/say'
import { list, msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { hasTimes, scheduleSchema, type Schedule } from '../../../shared/schedule'
import { setAt, valueAt } from '../../../shared/tree'
import { scheduleFromExpression } from '../../schedule/cron/expression'
import { collect } from '../command'
import { flagOf, type JobOption, type WordReader } from './option'
import { JOB_OPTION_GROUPS, JOB_OPTIONS } from './options'

type Fields = Record<string, unknown>
/** The options that were typed, with the text of each time that they were. */
export type Given = Map<JobOption, string[]>
export type Draft = Partial<JobInput>

const VARIANTS = { schedule: scheduleSchema, action: actionSchema }
type Part = keyof typeof VARIANTS

/** Declares the options. The map fills as the command line is parsed. */
export function withJobOptions(command: Command): Given {
  const given: Given = new Map()
  for (const { heading, options } of JOB_OPTION_GROUPS)
    for (const option of options.filter((each) => JOB_OPTIONS.includes(each))) {
      const { flags, help, many } = option
      const declared = new Option(flags, many ? t('{help} (repeatable)', { help }) : say(help))
      if (many) declared.argParser(collect)
      command.addOption(declared.helpGroup(say(heading)))
      command.on(`option:${declared.name()}`, (text = '') => given.set(option, [...(given.get(option) ?? []), text]))
    }
  return given
}

/** The kind of schedule or action that the options choose. */
export function chosenKind(given: Given, part: Part): string | undefined {
  const choosing = [...given.keys()].filter(({ kind, path }) => kind && path.startsWith(`${part}.`))
  if (new Set(choosing.map(({ kind }) => kind)).size > 1)
    throw new InvalidInput(
      msg('A job has one {part, select, schedule {schedule} other {action}}, so {flags} do not go together.', {
        part,
        flags: list(choosing.map(flagOf)),
      }),
    )
  return choosing[0]?.kind
}

function kindHas(part: Part, kind: unknown, key: string): boolean {
  return VARIANTS[part].options.some(({ entries }) => entries.kind.literal === kind && key in entries)
}

function aboutOption(option: JobOption, text: Text): InvalidInput {
  return new InvalidInput(msg('{flag}: {text}', { flag: flagOf(option), text }))
}

/** Of two options that set one field, such as --at and --in, one would be lost. */
function refuseRivals(given: Given): void {
  const options = [...given.keys()].filter(({ many }) => many !== 'record')
  for (const { path } of options) {
    const flags = options.filter((other) => other.path === path).map(flagOf)
    if (flags.length > 1) throw new InvalidInput(msg('{flags} do not go together.', { flags: list(flags) }))
  }
}

async function readValue(option: JobOption, texts: string[], current: unknown, words: WordReader): Promise<unknown> {
  if (!option.flags.includes('<')) return option.value ?? true
  const values = await Promise.all(texts.map(async (text) => (option.read ? option.read(text, words) : text)))
  if (option.many === 'record') return { ...(current as Fields), ...Object.fromEntries(values as [string, unknown][]) }
  return option.many ? values.flat() : values[0]
}

/** A change of kind keeps what both kinds have, such as the zone and the allowed days. */
function changeKind(draft: Draft, part: Part, fresh: { kind: string }): void {
  const kept = Object.entries(draft[part] ?? {}).filter(([key]) => kindHas(part, fresh.kind, key))
  setAt(draft, [part], { ...Object.fromEntries(kept), ...fresh })
}

/**
 * Words say the days and hours anew, but are rarely meant to drop the zone, the holidays or the random delay. For the
 * same kind of event they keep all that they do not name, such as a folder's patterns.
 */
export function replaceSchedule(draft: Draft, fresh: Schedule): void {
  if (hasTimes(fresh) || fresh.kind !== draft.schedule?.kind) {
    const { timeZone, exclude, randomDelay } = { ...draft.schedule } as Fields
    const kept = Object.entries({ timeZone, exclude, randomDelay }).filter(([, value]) => value !== undefined)
    setAt(draft, ['schedule'], Object.fromEntries(kept))
  }
  changeKind(draft, 'schedule', fresh)
}

/** `--cron` takes all that `next` does. A dialect is kept only for an expression with as many fields as the last. */
function settleExpression(draft: Draft, before: unknown, hasNewDialect: boolean): void {
  if (draft.schedule?.kind !== 'cron' || draft.schedule.expression === before) return
  const { expression } = draft.schedule
  const fieldCount = (text: unknown): number => String(text).trim().split(/\s+/).length
  if (!hasNewDialect && fieldCount(expression) !== fieldCount(before)) delete draft.schedule.dialect
  changeKind(draft, 'schedule', scheduleFromExpression(expression))
}

export async function applyOptions(draft: Draft, given: Given, words: WordReader): Promise<void> {
  const expression = valueAt(draft, 'schedule.expression')
  for (const part of ['schedule', 'action'] as const) {
    const kind = chosenKind(given, part)
    if (kind) changeKind(draft, part, { kind })
  }
  refuseRivals(given)
  for (const [option, texts] of given) {
    const [part, key = ''] = option.path.split('.')
    if ((part === 'schedule' || part === 'action') && !kindHas(part, draft[part]?.kind, key))
      throw new InvalidInput(
        msg('{flag} does not apply to this job: its {part, select, schedule {schedule} other {action}} is "{kind}".', {
          flag: flagOf(option),
          part,
          kind: draft[part]?.kind,
        }),
      )
    try {
      setAt(draft, option.path, await readValue(option, texts, valueAt(draft, option.path), words))
    } catch (error) {
      throw error instanceof InvalidInput ? aboutOption(option, error.text) : error
    }
  }
  const hasNewDialect = [...given.keys()].some(({ path }) => path === 'schedule.dialect')
  settleExpression(draft, expression, hasNewDialect)
}

/** The zone belongs to the whole job, so each of its schedules that has times gets it, or loses it. */
export function setZone({ schedule, also = [] }: Draft, zone: string | undefined): void {
  for (const each of [schedule, ...also])
    if (each && kindHas('schedule', each.kind, 'timeZone')) setAt(each, 'timeZone', zone)
}

/** Puts the options with these names back to their defaults. */
export function clearOptions(draft: Draft, names: string[]): void {
  for (const name of names.flatMap((each) => each.split(','))) {
    const option = JOB_OPTIONS.find((each) => flagOf(each) === `--${name.trim().replace(/^--/, '')}`)
    if (!option)
      throw new InvalidInput(msg('--clear: there is no option "{name}". See "tickwheel edit --help".', { name }))
    if (option.path.endsWith('.kind'))
      throw new InvalidInput(msg('--clear: choose something in place of {flag}.', { flag: flagOf(option) }))
    // The delays mean nothing without a number of retries.
    const path = option.path === 'retry.times' ? 'retry' : option.path
    if (path === 'schedule.timeZone') setZone(draft, undefined)
    else setAt(draft, path, path === 'enabled' ? true : undefined)
  }
}

export function unsetVariables(draft: Draft, names: string[]): void {
  for (const name of names) {
    if (!Object.hasOwn(valueAt(draft, 'action.env') ?? {}, name))
      throw new InvalidInput(msg('--unset-env: this job has no variable "{name}".', { name }))
    for (const record of ['env', 'secret']) setAt(draft, ['action', record, name], undefined)
  }
}

/** The error, led by the option that sets the field at fault. */
export function namingOption(error: unknown): unknown {
  if (!(error instanceof InvalidInput) || !error.field) return error
  const field = `${error.field.replace(/^job\./, '')}.`
  const option = JOB_OPTIONS.find(({ path }) => field.startsWith(`${path}.`))
  if (!option) return error
  // The validator names a field by its key in a job set, which the user has not typed.
  const { text } = error
  return typeof text !== 'string' && 'key' in text.values
    ? new InvalidInput({ ...text, values: { ...text.values, key: flagOf(option) } })
    : aboutOption(option, text)
}
