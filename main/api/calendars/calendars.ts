import { contentOf, type CalendarPreview, type CalendarView } from '../../../shared/calendars'
import { msg, type Text } from '../../../shared/messages/text'
import { Failure, InvalidInput } from '../../../shared/problem'
import { folded } from '../../../shared/words'
import type { StoredCalendar } from '../../store/catalog/stored-calendar'
import { newId } from '../../store/catalog/undo-steps'
import type { Feed } from '../../transfer/ical/subscription'
import { runTask } from '../../transfer/run-task'
import type { Context, Handlers } from '../context'
import { nextRun } from '../jobs/view'
import { download } from './download'
import { isToCome } from './holidays'
import { editCalendars, today, withCalendar } from './refresh'
import { importedTwin, remindersOf } from './reminders'
import type { WithSubscriptions } from './subscriptions'

/** Additions take turns under this key, so that two at once cannot take one name. */
const ADDING = ''

function viewOf(context: WithSubscriptions, calendar: StoredCalendar): CalendarView {
  const { id, name, warnBefore, holidays, given, secrets, trouble, notes = [] } = calendar
  const times = remindersOf(context.catalog.jobs, id).flatMap((stored) => nextRun(context, stored) ?? [])
  const days = given ? [...given.dates, ...given.workdays].filter((entry) => isToCome(entry, today(context))) : []
  return {
    id,
    name,
    warnBefore,
    holidays,
    count: holidays ? days.length : times.length,
    next: times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined,
    checkedAt: context.subscriptions.checkedAt(calendar),
    needsAddress: secrets ? undefined : true,
    trouble: trouble && { from: trouble.since, cause: trouble.cause, isEmptied: trouble.isEmptied },
    notes,
  }
}

function previewOf(context: Context, feed: Feed): CalendarPreview {
  const { name } = feed
  if (feed.holidays) {
    const toCome = (entries: string[]): string[] => entries.filter((entry) => isToCome(entry, today(context)))
    const dates = toCome(feed.holidays.dates)
    const workdays = toCome(feed.holidays.workdays)
    const count = dates.length + workdays.length
    return { name, holidays: true, count, first: [], dates, workdays, notes: feed.holidays.notes }
  }
  const { count, first, wanted } = feed
  const twins = wanted.filter((each) => importedTwin(context.catalog.jobs, each)).length
  const takenOver = msg(
    'It takes over {count, plural, one {# reminder} other {# reminders}} that you imported from it earlier.',
    { count: twins },
  )
  const notes = twins > 0 ? [takenOver, ...feed.notes] : feed.notes
  return { name, holidays: false, count, first, dates: [], workdays: [], notes }
}

function checkName({ catalog }: Context, name: string, ownId?: string): void {
  if (catalog.calendars.some((other) => other.id !== ownId && folded(other.name) === folded(name)))
    throw new InvalidInput(msg('There is already a calendar named "{name}".', { name }), 'name')
}

/** The same calendar twice would ring twice. As reminders and as days off, it gives different things. */
async function checkAddressIsNew({ catalog, secrets }: Context, url: string, own: StoredCalendar): Promise<void> {
  const plain = (address: string = ''): string => address.trim().replace(/^\w+:/, '')
  for (const other of catalog.calendars) {
    if (other.id === own.id || other.holidays !== own.holidays) continue
    if (plain((await secrets.read(other.secrets)).url) === plain(url))
      throw new InvalidInput(msg('You already subscribe to this address, as "{name}".', { name: other.name }), 'url')
  }
}

function stateOf(context: WithSubscriptions, id: string): Text[] {
  const view = viewOf(context, context.subscriptions.find(id))
  return [msg('{content}.', { content: contentOf(view) }), ...view.notes]
}

export const calendarHandlers: Handlers<
  `calendars.${'list' | 'preview' | 'add' | 'update' | 'refresh' | 'remove'}`,
  WithSubscriptions
> = {
  'calendars.list': (context) => context.catalog.calendars.map((calendar) => viewOf(context, calendar)),

  async 'calendars.preview'(context, { url, warnBefore, holidays }) {
    const { clock, closing, engine } = context
    const downloaded = await download(url, {}, closing)
    if (!downloaded) throw new Failure(msg('The address gives no calendar.'))
    const input = {
      base64: downloaded.base64,
      zone: engine.zone,
      nowMs: clock.wallMs(),
      warnBefore,
      holidays,
      known: [],
    }
    return previewOf(context, await runTask('readFeed', input, closing))
  },

  'calendars.add': (context, { url, ...given }) =>
    context.subscriptions.inTurn(ADDING, async () => {
      const { catalog, subscriptions } = context
      const set = given.holidays
        ? catalog.exclusionSets.find(({ name }) => folded(name) === folded(given.name))
        : undefined
      const name = set?.name ?? given.name.trim()
      const calendar = {
        id: newId(),
        name,
        ...(given.holidays ? { holidays: true } : { warnBefore: given.warnBefore }),
      }
      checkName(context, name)
      await checkAddressIsNew(context, url, calendar)
      await subscriptions.inTurn(calendar.id, () => subscriptions.save(calendar, { url }))
      return { summary: msg('Subscribed to {name}', { name }), notes: stateOf(context, calendar.id) }
    }),

  'calendars.update'(context, input) {
    const { subscriptions } = context
    const { id } = subscriptions.find(input.calendar)
    return subscriptions.inTurn(id, async () => {
      const before = subscriptions.find(id)
      const { name = before.name, warnBefore = before.warnBefore, url, overwrite } = input
      if (before.holidays && name !== before.name)
        throw new InvalidInput(msg('A holiday calendar has the name of the list that it fills.'), 'name')
      checkName(context, name, id)
      const calendar = { ...before, name, warnBefore }
      if (url !== undefined) await checkAddressIsNew(context, url, calendar)
      const mustRead = url !== undefined || (warnBefore !== before.warnBefore && before.secrets !== undefined)
      if (mustRead) await subscriptions.save(calendar, { url, overwrite })
      else await editCalendars(context, (draft) => ({ calendars: withCalendar(draft, calendar) }))
      return { summary: msg('Changed {name}', { name }), notes: mustRead ? stateOf(context, id) : [] }
    })
  },

  async 'calendars.refresh'({ subscriptions }, { calendar, overwrite }) {
    const { id, name } = subscriptions.find(calendar)
    const { changes } = await subscriptions.refresh(id, { overwrite })
    const summary = changes
      ? msg('Updated {name}: {changes}', { name, changes })
      : msg('{name} is up to date', { name })
    return { summary, notes: changes ? (subscriptions.find(id).notes ?? []) : [] }
  },

  'calendars.remove'(context, { calendar }) {
    const { subscriptions } = context
    const { id, name, holidays } = subscriptions.find(calendar)
    return subscriptions.inTurn(id, async () => {
      await editCalendars(context, ({ calendars = [], jobs }) => ({
        calendars: calendars.filter((each) => each.id !== id),
        remove: remindersOf(jobs, id).map(({ job }) => job.id),
      }))
      subscriptions.forget(id)
      const notes = holidays ? [msg('The days that it gave stay in {name}.', { name })] : []
      return { summary: msg('Unsubscribed from {name}', { name }), notes }
    })
  },
}
