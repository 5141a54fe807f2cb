import type { Command } from 'commander'
import { ranOutText } from '../../../shared/calendars'
import { say, t } from '../../../shared/messages/say'
import { list, msg, sentences, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { ExclusionSet } from '../../../shared/schedule'
import { folded, shortened } from '../../../shared/words'
import type { Cli } from '../cli'
import { defineCommand } from '../command'
import { agrees } from '../confirm'
import { oneLine, table } from '../text'
import { readInputFile } from './transfer'

async function findSet(cli: Cli, name: string): Promise<ExclusionSet | undefined> {
  return (await cli.call('exclusions.list', {})).find((set) => folded(set.name) === folded(name))
}

async function requireSet(cli: Cli, name: string): Promise<ExclusionSet> {
  const set = await findSet(cli, name)
  if (!set) throw new InvalidInput(msg('There is no list of days off named "{name}".', { name }))
  return set
}

/** In a terminal it asks. Elsewhere it says which command does it. */
export async function offerToApply(cli: Cli, name: string): Promise<void> {
  const reminders = await cli.call('exclusions.unapplied', { name })
  if (reminders.length === 0) return
  const names = shortened(say(list(reminders.map((reminder) => reminder.name))), 200)
  const fact = msg('These reminders are for working days, and do not use {name}: {names}.', { name, names })
  if (!cli.json && (await agrees(sentences(fact, msg('Apply it to them? [y/N]')))))
    return cli.printChange(await cli.call('exclusions.apply', { name }))
  cli.note(oneLine(sentences(fact, msg('To apply it, run "tickwheel exclusions apply" with its name.'))))
}

/** `opened` is the set as it was read, so that a change made meanwhile is kept. */
async function save(cli: Cli, set: ExclusionSet, opened?: ExclusionSet, notes: Text[] = []): Promise<void> {
  const workdays = set.workdays?.length ? [...new Set(set.workdays)] : undefined
  const change = await cli.call('exclusions.put', {
    set: { ...set, dates: [...new Set(set.dates)], workdays },
    replaces: opened?.name,
    opened,
  })
  await cli.printChange({ ...change, notes: [...notes, ...change.notes] })
  const hasNewWorkdays = (workdays?.length ?? 0) > (opened?.workdays?.length ?? 0)
  if (!opened || hasNewWorkdays) await offerToApply(cli, set.name)
}

async function show(cli: Cli): Promise<void> {
  const sets = await cli.call('exclusions.list', {})
  const calendars = await cli.call('calendars.list', {})
  const today = new Date().toLocaleDateString('sv')
  const rows = sets.flatMap((set) => {
    const { name, dates, workdays } = set
    const isSubscribed = calendars.some((calendar) => calendar.holidays && calendar.name === name)
    const remarks = [
      workdays && t('working days: {dates}', { dates: workdays.join(' ') }),
      ranOutText(set, today, isSubscribed),
    ]
    return [[name, dates.join(' ')], ...remarks.flatMap((remark) => (remark ? [['', remark]] : []))]
  })
  await cli.print(sets, () =>
    sets.length > 0 ? table([[t('NAME'), t('DATES')], ...rows]) : t('There are no lists of days off.'),
  )
}

async function add(
  cli: Cli,
  name: string,
  typed: string[],
  options: { workdays?: boolean; calendar?: string },
): Promise<void> {
  if (typed.length === 0 && options.calendar === undefined)
    throw new InvalidInput(msg('Give the dates to add, or a file with --calendar.'))
  const old = await findSet(cli, name)
  const set = { name, dates: [], workdays: [], ...old } satisfies ExclusionSet
  const read =
    options.calendar === undefined
      ? undefined
      : await cli.call('transfer.readHolidays', { base64: await readInputFile(options.calendar) })
  const dates = [...set.dates, ...(read?.dates ?? []), ...(options.workdays ? [] : typed)]
  const workdays = [...set.workdays, ...(read?.workdays ?? []), ...(options.workdays ? typed : [])]
  await save(cli, { ...set, dates, workdays }, old, read?.notes)
}

async function remove(cli: Cli, name: string, removed: string[]): Promise<void> {
  const set = await requireSet(cli, name)
  if (removed.length === 0) return cli.printChange(await cli.call('exclusions.remove', { name: set.name }))
  const date = removed.find((each) => !set.dates.includes(each) && !set.workdays?.includes(each))
  if (date !== undefined) throw new InvalidInput(msg('"{name}" has no entry {date}.', { name, date }))
  const stays = (each: string): boolean => !removed.includes(each)
  await save(cli, { ...set, dates: set.dates.filter(stays), workdays: set.workdays?.filter(stays) }, set)
}

export function register(program: Command, cli: Cli): void {
  const exclusions = defineCommand(
    program,
    'exclusions',
    t('list or change the lists of holidays and days off, that jobs can leave out'),
    'tickwheel exclusions',
  ).action(() => show(cli))

  defineCommand(
    exclusions,
    'add <name> [dates...]',
    t('add dates, yearly dates or ranges to a set, making it if need be'),
    'tickwheel exclusions add Holidays 12-25 2027-03-26 2027-08-02..2027-08-13',
    'tickwheel exclusions add Holidays --workdays 2027-02-20',
    'tickwheel exclusions add Holidays --calendar holidays.ics',
  )
    .option('--workdays', t('these dates are working days, although they fall on a weekend'))
    .option('--calendar <file>', t('also add the dates of a holiday calendar'))
    .action((name, dates, options) => add(cli, name, dates, options))

  defineCommand(
    exclusions,
    'china',
    t("add or renew the set of China's public holidays and make-up working days"),
    'tickwheel exclusions china',
  ).action(async () => {
    const { set, opened, note } = await cli.call('schedule.chinaDays', {})
    await save(cli, set, opened, [note])
  })

  defineCommand(
    exclusions,
    'apply <name> [reminders...]',
    t('make these reminders for working days, or all of them, keep to a list'),
    'tickwheel exclusions apply Holidays',
  ).action(async (name, jobs: string[]) =>
    cli.printChange(await cli.call('exclusions.apply', { name, jobs: jobs.length > 0 ? jobs : undefined })),
  )

  defineCommand(
    exclusions,
    'remove <name> [dates...]',
    t('remove dates from a set, or with none named the whole set'),
    'tickwheel exclusions remove Holidays 2027-03-26',
  ).action((name, dates) => remove(cli, name, dates))

  defineCommand(
    exclusions,
    'rename <name> <new-name>',
    t('rename a set, also in the jobs that use it'),
    "tickwheel exclusions rename Holidays 'Days off'",
  ).action(async (name, newName) => {
    const set = await requireSet(cli, name)
    await save(cli, { ...set, name: newName }, set)
  })
}
