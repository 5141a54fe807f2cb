import { text as readAll } from 'node:stream/consumers'
import type { Command } from 'commander'
import {
  contentOf,
  DEFAULT_WARN_BEFORE,
  troubleOf,
  type CalendarPreview,
  type CalendarView,
} from '../../../shared/calendars'
import { t } from '../../../shared/messages/say'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { Conflict, Failure, InvalidInput, textOf } from '../../../shared/problem'
import type { Change } from '../../../shared/views'
import type { Cli } from '../cli'
import { defineCommand } from '../command'
import { confirm } from '../confirm'
import { localTime, oneLine, table } from '../text'
import { offerToApply } from './exclusions'

interface Options {
  url?: string
  name?: string
  warnBefore?: string
  holidays?: boolean
  dryRun?: boolean
  yes?: boolean
}

/** `-` keeps the address out of the process list and the shell's history. */
async function addressOf(url: string | undefined): Promise<string | undefined> {
  return url === '-' ? (await readAll(process.stdin)).trim() : url
}

/** Makes the change. If it would empty the calendar, the user is asked first. */
async function agreed(change: (overwrite?: boolean) => Promise<Change>, { yes }: Options): Promise<Change> {
  try {
    return await change(yes)
  } catch (error) {
    if (!(error instanceof Conflict)) throw error
    await confirm(error.text)
    return change(true)
  }
}

function stateOf(calendar: CalendarView): Text {
  const { checkedAt, notes } = calendar
  const checked = checkedAt === undefined ? undefined : msg('Updated {time}.', { time: localTime(checkedAt) })
  return sentences(troubleOf(calendar, localTime) ?? checked, ...notes)
}

export function calendarTable(calendars: CalendarView[]): string {
  const rows = calendars.map((calendar) => [
    calendar.name,
    contentOf(calendar),
    calendar.next === undefined ? '-' : localTime(calendar.next),
    stateOf(calendar),
  ])
  return table([[t('CALENDAR'), t('GIVES'), t('NEXT'), t('STATE')], ...rows])
}

async function show(cli: Cli): Promise<void> {
  const calendars = await cli.call('calendars.list', {})
  await cli.print(calendars, () =>
    calendars.length > 0 ? calendarTable(calendars) : t('You subscribe to no calendar.'),
  )
}

function previewText(preview: CalendarPreview): string {
  const rows = [
    ...preview.first.map(({ name, due, eventAt }) => [
      localTime(due),
      name,
      eventAt === undefined ? '' : t('for {time}', { time: localTime(eventAt) }),
    ]),
    ...preview.dates.map((days) => [days, t('Day off')]),
    ...preview.workdays.map((days) => [days, t('Working day')]),
  ]
  const closing = [...preview.notes, msg('{content}.', { content: contentOf(preview) }), msg('Nothing was changed.')]
  return [table(rows), ...closing.map(oneLine)].join('\n').trimStart()
}

async function add(cli: Cli, name: string, options: Options): Promise<void> {
  const { warnBefore, holidays = false } = options
  const url = await addressOf(options.url)
  if (url === undefined) throw new InvalidInput(msg('Give the calendar’s address with --url.'))
  if (holidays && warnBefore !== undefined)
    throw new InvalidInput(msg('A holiday calendar gives no reminders, so it takes no --warn-before.'))
  if (options.dryRun) {
    const preview = await cli.call('calendars.preview', { url, warnBefore, holidays })
    return cli.print(preview, () => previewText(preview))
  }
  await cli.printChange(await cli.call('calendars.add', { name, url, warnBefore, holidays }))
  if (holidays) await offerToApply(cli, name)
}

async function edit(cli: Cli, calendar: string, options: Options): Promise<void> {
  const { name, warnBefore } = options
  const url = await addressOf(options.url)
  if ((name ?? url ?? warnBefore) === undefined) throw new InvalidInput(msg('Give --url, --warn-before or --name.'))
  const update = (overwrite?: boolean): Promise<Change> =>
    cli.call('calendars.update', { calendar, name, url, warnBefore, overwrite })
  await cli.printChange(await agreed(update, options))
}

/** One calendar that fails does not keep the others from being refreshed. */
async function refresh(cli: Cli, names: string[], options: Options): Promise<void> {
  const calendars = names.length > 0 ? names : (await cli.call('calendars.list', {})).map(({ name }) => name)
  const changes: Change[] = []
  for (const calendar of calendars) {
    try {
      changes.push(await agreed((overwrite) => cli.call('calendars.refresh', { calendar, overwrite }), options))
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      cli.note(oneLine(msg('error: {name}: {cause}', { name: calendar, cause: textOf(error) })))
      cli.exitStatus = Math.max(cli.exitStatus, error instanceof InvalidInput ? 2 : 1)
    }
  }
  const lines = changes.flatMap(({ summary, notes }) => [summary, ...notes]).map(oneLine)
  await cli.print(changes, () => (calendars.length > 0 ? lines.join('\n') : t('You subscribe to no calendar.')))
}

export function register(program: Command, cli: Cli): void {
  const url = ['--url <url>', t('the address, or - to read it from standard input')] as const
  const warnBefore = [
    '--warn-before <duration>',
    t('how long before an event with no alarm to remind ({time} by default)', { time: DEFAULT_WARN_BEFORE }),
  ] as const
  const yes = ['--yes', t('remove the reminders of a calendar that has become empty')] as const

  const calendars = defineCommand(
    program,
    'calendars',
    t('list the calendars that you subscribe to'),
    'tickwheel calendars',
  ).action(() => show(cli))

  defineCommand(
    calendars,
    'add <name>',
    t('subscribe to a calendar, and fetch it now'),
    'tickwheel calendars add Work --url https://example.org/work.ics --warn-before 15m',
    'tickwheel calendars add Holidays --url webcal://example.org/holidays.ics --holidays',
  )
    .option(...url)
    .option(...warnBefore)
    .option('--holidays', t('its events are days off, and fill the list of that name'))
    .option('--dry-run', t('show what would happen, and change nothing'))
    .action((name, options) => add(cli, name, options))

  defineCommand(
    calendars,
    'edit <calendar>',
    t('change a subscription'),
    'tickwheel calendars edit Work --warn-before 5m',
  )
    .option(...url)
    .option(...warnBefore)
    .option('--name <name>', t('a new name'))
    .option(...yes)
    .action((calendar, options) => edit(cli, calendar, options))

  defineCommand(
    calendars,
    'refresh [calendars...]',
    t('fetch these calendars now, or all of them'),
    'tickwheel calendars refresh',
  )
    .option(...yes)
    .action((names, options) => refresh(cli, names, options))

  defineCommand(
    calendars,
    'remove <calendar>',
    t('unsubscribe, and remove its reminders'),
    'tickwheel calendars remove Work',
  ).action(async (calendar) => cli.printChange(await cli.call('calendars.remove', { calendar })))
}
