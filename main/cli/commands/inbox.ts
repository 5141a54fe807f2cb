import type { Command } from 'commander'
import { LIMITS } from '../../../shared/limits'
import { InvalidInput } from '../../../shared/problem'
import type { InboxItem } from '../../../shared/run'
import { counted, shortened } from '../../../shared/words'
import type { Cli } from '../cli'
import { defineCommand } from '../command'
import { localTime, NAME_WIDTH, oneLine, table } from '../text'
import { laterInstant } from '../when'

const DEFAULT_SNOOZE = '10m'

function itemRow(item: InboxItem): string[] {
  const notes = [
    item.message,
    item.link,
    item.count > 1 && `(${item.count} times)`,
    item.snoozedUntil && `(snoozed until ${localTime(item.snoozedUntil)})`,
  ]
  return [localTime(item.due), item.kind, shortened(item.title, NAME_WIDTH), item.id, notes.filter(Boolean).join(' ')]
}

export function register(program: Command, cli: Cli): void {
  defineCommand(program, 'inbox', 'list unanswered reminders, failures and notices', 'tickwheel inbox').action(
    async () => {
      const { items } = await cli.call('inbox.list', { limit: LIMITS.jobs })
      await cli.print(items, () =>
        items.length > 0
          ? table([['DUE', 'KIND', 'TITLE', 'ID', 'MESSAGE'], ...items.map(itemRow)])
          : 'The inbox is empty.',
      )
    },
  )

  defineCommand(program, 'done [items...]', 'answer inbox items, named by job or by id', 'tickwheel done tea')
    .option('--all', 'answer every item')
    .action(async (items: string[], { all = false }) => {
      if (all === items.length > 0) throw new InvalidInput('Name the items to answer, or give --all.')
      const answered = await cli.call('inbox.done', all ? {} : { items })
      await cli.print(answered, () => `Answered ${counted(answered.count, 'item')}.`)
    })

  defineCommand(
    program,
    'snooze <item> [time]',
    `put an inbox item off, for ${DEFAULT_SNOOZE} by default`,
    'tickwheel snooze tea 1h',
    "tickwheel snooze tea --until 'tomorrow 9am'",
  )
    .option('--for <duration>', 'for this long')
    .option('--until <time>', 'until this time')
    .action(async (item, time, options) => {
      const [end = DEFAULT_SNOOZE, second] = [time, options.for, options.until].filter((text) => text !== undefined)
      if (second !== undefined) throw new InvalidInput('Give only one time to snooze until.')
      const until = await laterInstant(cli, end)
      const snoozed = await cli.call('inbox.snooze', { item, until })
      await cli.print(snoozed, () => `Snoozed ${oneLine(snoozed.title)} until ${localTime(until)}.`)
    })
}
