import type { Command } from 'commander'
import { t } from '../../../shared/messages/say'
import { list, msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { DEFAULT_SETTINGS, type Settings } from '../../../shared/settings'
import type { Cli } from '../cli'
import { defineCommand, numberOf } from '../command'
import { hours } from '../job-options/schedules'
import { localTime, table } from '../text'
import { laterInstant } from '../when'

type Name = keyof Settings

const NAMES = Object.keys(DEFAULT_SETTINGS) as Name[]

function trueOrFalse(text: string): boolean {
  if (text !== 'true' && text !== 'false') throw new InvalidInput(msg('This is true or false, not "{text}".', { text }))
  return text === 'true'
}

/** How a setting is typed, where it is not plain text. */
const READERS: Partial<Record<Name, (text: string, cli: Cli) => unknown>> = {
  poolSize: numberOf,
  maxHistoryMb: numberOf,
  maxLogsMb: numberOf,
  startAtLogin: trueOrFalse,
  sound: trueOrFalse,
  quietHours: hours,
  quietUntil: (text, cli) => laterInstant(cli, text),
}

/** `pool-size` is `poolSize` too. */
function settingNamed(typed: string): Name {
  const name = NAMES.find((each) => each.toLowerCase() === typed.replaceAll('-', '').toLowerCase())
  if (name) return name
  throw new InvalidInput(msg('There is no setting "{typed}". The settings are {names}.', { typed, names: list(NAMES) }))
}

function settingText(all: Settings, name: Name): string {
  const value = all[name]
  if (value === null) return t('not chosen')
  if (name === 'quietUntil') return localTime(value as number)
  if (typeof value !== 'object') return String(value)
  return value.off ? t('not chosen') : `${value.from}-${value.to}`
}

async function settings(cli: Cli, typed?: string, text?: string, reset?: boolean): Promise<void> {
  const name = typed === undefined ? undefined : settingNamed(typed)
  if (reset && (!name || text !== undefined))
    throw new InvalidInput(msg('--reset takes the name of a setting and no value.'))
  if (name && reset) await cli.call('settings.update', { [name]: DEFAULT_SETTINGS[name] })
  else if (name && text !== undefined)
    await cli.call('settings.update', { [name]: await (READERS[name] ?? String)(text, cli) })
  const all = await cli.call('settings.get', {})
  await cli.print(name ? { [name]: all[name] } : all, () =>
    table((name ? [name] : NAMES).map((each) => [each, settingText(all, each)])),
  )
}

export function register(program: Command, cli: Cli): void {
  defineCommand(
    program,
    'settings [name] [value]',
    t('show the settings, or change one'),
    'tickwheel settings poolSize 8',
    'tickwheel settings quietHours 22:00-07:00',
  )
    .option('--reset', t('put the setting back to its default'))
    .action((name, value, { reset }) => settings(cli, name, value, reset))

  const copies = defineCommand(
    program,
    'copies',
    t('list the daily copies of the job list'),
    'tickwheel copies',
  ).action(async () => {
    const found = await cli.call('copies.list', {})
    const rows = found.map(({ date, jobCount }) => [
      date,
      t("{jobCount, plural, one {# job} other {# jobs}}, before that day's first change", { jobCount }),
    ])
    await cli.print(found, () => (found.length > 0 ? table(rows) : t('There are no daily copies yet.')))
  })

  defineCommand(
    copies,
    'restore <date>',
    t("go back to the job list as it was before that day's first change"),
    'tickwheel copies restore 2027-01-12',
  ).action(async (date) => cli.printChange(await cli.call('copies.restore', { date })))
}
