import type { Command } from 'commander'
import { InvalidInput } from '../../../shared/problem'
import type { ExclusionSet } from '../../../shared/schedule'
import { DEFAULT_SETTINGS, type Settings } from '../../../shared/settings'
import { counted, listed } from '../../../shared/words'
import type { Cli } from '../cli'
import { defineCommand, numberOf } from '../command'
import { table } from '../text'

const SETTING_NAMES = Object.keys(DEFAULT_SETTINGS) as (keyof Settings)[]

/** `pool-size` is `poolSize` too. */
function settingNamed(typed: string): keyof Settings {
  const name = SETTING_NAMES.find((each) => each.toLowerCase() === typed.replaceAll('-', '').toLowerCase())
  if (!name) throw new InvalidInput(`There is no setting "${typed}". The settings are ${listed(SETTING_NAMES)}.`)
  return name
}

function settingValue(name: keyof Settings, text: string): unknown {
  if (typeof DEFAULT_SETTINGS[name] === 'string') return text
  if (typeof DEFAULT_SETTINGS[name] === 'number') return numberOf(text)
  if (text !== 'true' && text !== 'false') throw new InvalidInput(`${name} is true or false, not "${text}".`)
  return text === 'true'
}

async function settings(cli: Cli, typed?: string, text?: string, reset?: boolean): Promise<void> {
  const name = typed === undefined ? undefined : settingNamed(typed)
  if (reset && (!name || text !== undefined))
    throw new InvalidInput('--reset takes the name of a setting and no value.')
  const value = name && (reset ? DEFAULT_SETTINGS[name] : text === undefined ? text : settingValue(name, text))
  const all = await (name && value !== undefined
    ? cli.call('settings.update', { [name]: value })
    : cli.call('settings.get', {}))
  await cli.print(name ? { [name]: all[name] } : all, () =>
    table((name ? [name] : SETTING_NAMES).map((each) => [each, String(all[each] ?? 'not chosen')])),
  )
}

/** `change` gets the set's dates, or `undefined` where there is no such set, and answers likewise. */
async function changeSet(cli: Cli, name: string, change: (dates?: string[]) => string[] | undefined): Promise<void> {
  const before = await cli.call('exclusions.list', {})
  const old = before.find((set) => set.name.toLowerCase() === name.toLowerCase())
  const dates = change(old?.dates)
  const changed: ExclusionSet[] = dates ? [{ name: old?.name ?? name, dates: [...new Set(dates)] }] : []
  const sets = old ? before.flatMap((set) => (set === old ? changed : [set])) : [...before, ...changed]
  await cli.printChange(await cli.call('exclusions.save', { sets }))
}

function registerExclusions(program: Command, cli: Cli): void {
  const exclusions = defineCommand(
    program,
    'exclusions',
    'list or change the named sets of dates, such as holidays, that jobs can leave out',
    'tickwheel exclusions',
  ).action(async () => {
    const sets = await cli.call('exclusions.list', {})
    const rows = sets.map(({ name, dates }) => [name, dates.join(' ')])
    await cli.print(sets, () =>
      sets.length > 0 ? table([['NAME', 'DATES'], ...rows]) : 'There are no exclusion sets.',
    )
  })

  defineCommand(
    exclusions,
    'add <name> <dates...>',
    'add dates, yearly dates or ranges to a set, making it if need be',
    'tickwheel exclusions add Holidays 12-25 2027-03-26 2027-08-02..2027-08-13',
  ).action((name, added: string[]) => changeSet(cli, name, (dates = []) => [...dates, ...added]))

  defineCommand(
    exclusions,
    'remove <name> [dates...]',
    'remove dates from a set, or with none named the whole set',
    'tickwheel exclusions remove Holidays 2027-03-26',
  ).action((name, removed: string[]) =>
    changeSet(cli, name, (dates) => {
      if (!dates) throw new InvalidInput(`There is no exclusion set "${name}".`)
      const unknown = removed.find((date) => !dates.includes(date))
      if (unknown !== undefined) throw new InvalidInput(`"${name}" has no entry ${unknown}.`)
      return removed.length > 0 ? dates.filter((date) => !removed.includes(date)) : undefined
    }),
  )
}

export function register(program: Command, cli: Cli): void {
  defineCommand(program, 'settings [name] [value]', 'show the settings, or change one', 'tickwheel settings poolSize 8')
    .option('--reset', 'put the setting back to its default')
    .action((name, value, { reset }) => settings(cli, name, value, reset))

  registerExclusions(program, cli)

  const copies = defineCommand(program, 'copies', 'list the daily copies of the job list', 'tickwheel copies').action(
    async () => {
      const found = await cli.call('copies.list', {})
      const rows = found.map(({ date, jobCount }) => [date, counted(jobCount, 'job')])
      await cli.print(found, () => (found.length > 0 ? table(rows) : 'There are no daily copies yet.'))
    },
  )

  defineCommand(
    copies,
    'restore <date>',
    'go back to the job list of that day',
    'tickwheel copies restore 2027-01-12',
  ).action(async (date) => cli.printChange(await cli.call('copies.restore', { date })))
}
