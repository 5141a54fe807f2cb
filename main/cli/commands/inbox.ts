import type { Command } from 'commander'
import type { CallName } from '../../../shared/api'
import { durationMs } from '../../../shared/duration'
import type { InboxItem, Offer } from '../../../shared/inbox'
import { LIMITS } from '../../../shared/limits'
import { say, t } from '../../../shared/messages/say'
import { list, msg, sentences, type Text } from '../../../shared/messages/text'
import { Conflict, InvalidInput } from '../../../shared/problem'
import type { Change } from '../../../shared/views'
import { folded, shortened } from '../../../shared/words'
import type { Cli } from '../cli'
import { defineCommand } from '../command'
import { confirm } from '../confirm'
import { KIND_WORDS, localTime, NAME_WIDTH, oneLine, table } from '../text'
import { isoInstant, laterInstant } from '../when'

const DEFAULT_SNOOZE = '10m'

/** The offers that need no window. */
function choicesOf({ offers = [] }: InboxItem): Extract<Offer, { call: string }>[] {
  return offers.filter((offer) => offer.call !== undefined)
}

function numbered(item: InboxItem): Text {
  return list(
    choicesOf(item).map(({ label }, index) => msg('{number} = {label}', { number: index + 1, label })),
    'commas',
  )
}

function itemRow(item: InboxItem): Text[] {
  const { count, eventAt, snoozedUntil } = item
  const notes = sentences(
    item.message,
    item.output,
    item.link,
    eventAt !== undefined && msg('(at {time})', { time: localTime(eventAt) }),
    count > 1 && msg('({count} times)', { count }),
    snoozedUntil !== undefined && msg('(snoozed until {time})', { time: localTime(snoozedUntil) }),
    item.held && msg('(has not rung yet)'),
    choicesOf(item).length > 0 && msg('(answer with {choices})', { choices: numbered(item) }),
  )
  return [localTime(item.due), say(KIND_WORDS[item.kind]), shortened(say(item.title), NAME_WIDTH), item.id, notes]
}

function changeLines({ summary, notes }: Change): string {
  return [msg('{summary}.', { summary }), ...notes].map(oneLine).join('\n')
}

async function takeOffer(cli: Cli, reference: string, choice: string): Promise<void> {
  const { items } = await cli.call('inbox.list', { limit: LIMITS.jobs })
  const offering = items.filter((item) => choicesOf(item).length > 0)
  const jobId = offering.some(({ id }) => id === reference)
    ? undefined
    : (await cli.call('jobs.get', { job: reference })).id
  const [item, ...others] = offering.filter((each) => (jobId ? each.jobId === jobId : each.id === reference))
  if (!item) throw new InvalidInput(msg('No alert of "{reference}" offers a choice.', { reference }))
  if (others.length > 0) {
    const ids = list(
      [item, ...others].map(({ id }) => id),
      'or',
    )
    throw new InvalidInput(msg('"{reference}" has several alerts. Give the id: {ids}.', { reference, ids }))
  }
  const offer = choicesOf(item).find(({ label }, index) =>
    [String(index + 1), folded(say(label))].includes(folded(choice)),
  )
  if (!offer) throw new InvalidInput(msg('Choose by number: {choices}.', { choices: numbered(item) }))
  await cli.printChange((await cli.call(offer.call as CallName, offer.input as never)) as Change)
}

/** With nothing waiting, Done is for the reminder's next time. A terminal asks first, and a script gets one ahead at most. */
async function answer(cli: Cli, items: string[], { all = false, yes = false, dismiss = false }): Promise<void> {
  const isNamed = items.length > 0
  if (all === isNamed) throw new InvalidInput(msg('Name the items to answer, or give --all.'))
  const input = { items: all ? undefined : items, dismiss, ahead: true, ask: process.stdin.isTTY }
  const answered = await cli.call('inbox.done', { ...input, overwrite: yes }).catch(async (error) => {
    if (!(error instanceof Conflict)) throw error
    await confirm(error.text)
    return cli.call('inbox.done', { ...input, overwrite: true })
  })
  await cli.print({ count: answered.count }, () => changeLines(answered))
}

async function quiet(cli: Cli, words: string[], { off = false }): Promise<void> {
  if (off && words.length > 0) throw new InvalidInput(msg('Give a time or --off, not both.'))
  if (off || words.length > 0)
    await cli.call('settings.update', { quietUntil: off ? null : await laterInstant(cli, words.join(' ')) })
  const { quietUntil } = await cli.call('status', {})
  await cli.print({ quietUntil }, () =>
    quietUntil === undefined
      ? msg('Reminders ring as they come.')
      : msg('Quiet until {time}. Reminders that are not urgent wait in the inbox.', { time: localTime(quietUntil) }),
  )
}

export function register(program: Command, cli: Cli): void {
  defineCommand(program, 'inbox', t('list unanswered reminders, failures and notices'), 'tickwheel inbox').action(
    async () => {
      const { items } = await cli.call('inbox.list', { limit: LIMITS.jobs })
      const heads = [msg('DUE'), msg('KIND'), msg('TITLE'), msg('ID'), msg('MESSAGE')]
      await cli.print(items, () =>
        items.length > 0 ? table([heads, ...items.map(itemRow)]) : msg('The inbox is empty.'),
      )
    },
  )

  const answering = (usage: string, summary: string, example: string, dismiss: boolean): Command =>
    defineCommand(program, usage, summary, example)
      .option('--all', t('answer every item'))
      .action((items: string[], options) => answer(cli, items, { ...options, dismiss }))
  answering(
    'done [items...]',
    t('mark a reminder done, also before it is due, or clear an alert'),
    'tickwheel done tea',
    false,
  ).option('-y, --yes', t('mark the next time done without asking'))
  answering('dismiss [items...]', t('clear inbox items without marking them done'), 'tickwheel dismiss tea', true)

  defineCommand(
    program,
    'snooze <item> [time...]',
    t('put an inbox item off, for {time} by default', { time: DEFAULT_SNOOZE }),
    'tickwheel snooze tea 1h',
    'tickwheel snooze tea tomorrow 9am',
  )
    .option('--for <duration>', t('for this long'))
    .option('--until <time>', t('until this time'))
    .action(async (item, words: string[], options) => {
      const given = [words.length > 0 ? words.join(' ') : undefined, options.for, options.until]
      const [end = DEFAULT_SNOOZE, second] = given.filter((text) => text !== undefined)
      if (second !== undefined) throw new InvalidInput(msg('Give only one time to snooze until.'))
      const until = await laterInstant(cli, end)
      const { item: snoozed } = await cli.call('inbox.snooze', { item, until })
      await cli.print(snoozed, () =>
        oneLine(msg('Snoozed {title} until {time}.', { title: snoozed.title, time: localTime(until) })),
      )
    })

  defineCommand(
    program,
    'move <job> <time...>',
    t("move a job's next slot, and no other"),
    'tickwheel move rent friday 9am',
    'tickwheel move tea +10m',
  )
    .option('--due <time>', t('the slot at this time, in place of the next'))
    .action(async (job, words: string[], options) => {
      const time = words.join(' ')
      const due = options.due === undefined ? (await cli.call('jobs.get', { job })).state.next : isoInstant(options.due)
      const byMs = durationMs(/^\+(.*)/.exec(time)?.[1] ?? '')
      const to = due !== undefined && byMs > 0 ? due + byMs : await laterInstant(cli, time, 'start', due)
      await cli.printChange(await cli.call('jobs.move', { job, due, to }))
    })

  defineCommand(
    program,
    'reopen <job>',
    t('mark a finished reminder as not done'),
    "tickwheel reopen 'buy milk'",
  ).action(async (job) => cli.printChange(await cli.call('reminders.reopen', { job })))

  const timer = defineCommand(program, 'timer', t('pause, resume or restart a timer'), 'tickwheel timer pause tea')
  for (const [verb, summary] of [
    ['pause', t('stop its countdown')],
    ['resume', t('go on with the time that was left')],
    ['restart', t('start again at its full length')],
  ] as const)
    defineCommand(timer, `${verb} <job>`, summary, `tickwheel timer ${verb} tea`).action(async (job) =>
      cli.printChange(await cli.call(`timers.${verb}`, { job })),
    )

  defineCommand(
    program,
    'answer <item> <choice>',
    t('take one of the choices that an alert offers'),
    'tickwheel answer Documents 1',
  ).action((item, choice) => takeOffer(cli, item, choice))

  defineCommand(
    program,
    'quiet [until...]',
    t('keep reminders quiet until a time, or show until when they are'),
    'tickwheel quiet 2h',
  )
    .option('--off', t('end it now; quiet hours are a setting, and still apply'))
    .action((words, options) => quiet(cli, words, options))
}
