// One refresh: fetch the calendar, read it in a helper, and make all that follows from it one edit, outside undo.
import { NEEDS_ADDRESS } from '../../../shared/calendars'
import { clauses, msg, type Text } from '../../../shared/messages/text'
import { Conflict, Failure } from '../../../shared/problem'
import { localStamp } from '../../engine/time/time-text'
import type { CatalogData, Patch } from '../../store/catalog/format'
import type { StoredCalendar } from '../../store/catalog/stored-calendar'
import { isSame } from '../../store/catalog/stored-job'
import type { Feed } from '../../transfer/ical/subscription'
import { runTask } from '../../transfer/run-task'
import type { Context } from '../context'
import { checkExclusionSets } from '../jobs/check'
import { download, type Version } from './download'
import { withHolidays } from './holidays'
import { knownReminders, reminderChanges, remindersOf } from './reminders'

/** The calendar has lost all its events, which a fault of its server also looks like. */
export class Emptied extends Conflict {}

/** Ends an edit that would change nothing, so that nothing is written. */
class Unchanged extends Error {}

export interface RefreshOptions {
  /** The version that the reminders stand for. Nothing to read the calendar whatever it is. */
  known?: Version
  /** In place of the stored address. It is stored once it has given a calendar. */
  url?: string
  /** Follows a calendar that has become empty. */
  overwrite?: boolean
}

export interface Refreshed {
  version: Version
  /** Absent where no reminder and no day changed. */
  changes?: Text
}

export function today({ clock, engine }: Context): string {
  return localStamp(engine.zone, clock.wallMs()).slice(0, 10)
}

export function withCalendar({ calendars = [] }: Readonly<CatalogData>, calendar: StoredCalendar): StoredCalendar[] {
  const index = calendars.findIndex(({ id }) => id === calendar.id)
  return index < 0 ? [...calendars, calendar] : calendars.with(index, calendar)
}

/** An edit of the subscriptions, or of what they give. Undo knows nothing of it. */
export async function editCalendars(context: Context, plan: (draft: Readonly<CatalogData>) => Patch): Promise<void> {
  await context.edit((draft) => ({ ...plan(draft), summary: '', isUndoable: false }))
}

/** An edit that rests on the subscription as it was `read`. An undo may have taken it or its address away since. */
export async function updateCalendar(
  context: Context,
  read: StoredCalendar | undefined,
  plan: (draft: Readonly<CatalogData>) => Patch,
): Promise<void> {
  await editCalendars(context, (draft) => {
    if (read && !draft.calendars?.some((each) => isSame(each, read)))
      throw new Conflict(msg('{name} has been changed again since.', { name: read.name }))
    return plan(draft)
  })
}

async function addressOf({ secrets }: Context, calendar: StoredCalendar): Promise<string> {
  const { url } = await secrets.read(calendar.secrets)
  if (url === undefined) throw new Failure(NEEDS_ADDRESS)
  return url
}

export async function sealed({ secrets }: Context, url: string): Promise<StoredCalendar['secrets']> {
  const [id] = (await secrets.store([url.trim()])).values()
  return id === undefined ? undefined : { url: id }
}

function countToCome({ catalog, clock, engine }: Context, id: string): number {
  const nowMs = clock.wallMs()
  return remindersOf(catalog.jobs, id).filter((stored) => engine.timetable(stored).next(nowMs) !== undefined).length
}

interface Plan {
  patch: Patch
  learnt: Pick<StoredCalendar, 'given' | 'notes'>
  changes?: Text
  staleItems?: string[]
}

function planOf(
  context: Context,
  draft: Readonly<CatalogData>,
  calendar: StoredCalendar,
  feed: Feed,
  nowMs: number,
): Plan {
  if (feed.holidays) {
    const { exclusionSets, given } = withHolidays(draft.exclusionSets, calendar, feed.holidays, today(context))
    const learnt = { given, notes: feed.holidays.notes }
    if (isSame(exclusionSets, draft.exclusionSets)) return { patch: {}, learnt }
    checkExclusionSets(exclusionSets, [])
    return { patch: { exclusionSets }, learnt, changes: msg('its days have changed') }
  }
  const { staleItems, ...patch } = reminderChanges(context, draft, calendar.id, feed, nowMs)
  const added = patch.put.filter(({ job }) => !draft.jobs.has(job.id)).length
  const counts = [
    msg('{count, number} new', { count: added }),
    msg('{count, number} changed', { count: patch.put.length - added }),
    msg('{count, number} removed', { count: patch.remove.length }),
  ].filter(({ values }) => values.count !== 0)
  return {
    patch,
    learnt: { notes: feed.notes },
    changes: counts.length > 0 ? clauses(...counts) : undefined,
    staleItems,
  }
}

/** Saves `calendar` with what its address gives now. If anything fails, nothing is changed. */
export async function refresh(context: Context, calendar: StoredCalendar, options: RefreshOptions): Promise<Refreshed> {
  const { catalog, clock, closing, engine } = context
  const { id, name, warnBefore, holidays = false } = calendar
  const { known = {}, url, overwrite } = options
  const read = catalog.calendars.find((each) => each.id === id)
  const downloaded = await download(url ?? (await addressOf(context, calendar)), known, closing)
  if (!downloaded) {
    if (calendar.trouble)
      await updateCalendar(context, read, (draft) => ({
        calendars: withCalendar(draft, { ...calendar, trouble: undefined }),
      }))
    return { version: known }
  }

  const { base64, version } = downloaded
  const nowMs = clock.wallMs()
  const input = { base64, zone: engine.zone, nowMs, warnBefore, holidays, known: knownReminders(catalog.jobs, id) }
  const feed = await runTask('readFeed', input, closing)
  const count = !feed.holidays && feed.isEmpty && !overwrite ? countToCome(context, id) : 0
  if (count > 0)
    throw new Emptied(
      msg(
        '{name} is now empty. Following it would remove {count, plural, one {its # reminder} other {its # reminders}}.',
        {
          name,
          count,
        },
      ),
    )

  const secrets = url === undefined ? calendar.secrets : await sealed(context, url)
  let plan: Plan | undefined
  try {
    await updateCalendar(context, read, (draft) => {
      plan = planOf(context, draft, calendar, feed, nowMs)
      const after = { ...calendar, ...plan.learnt, secrets, trouble: undefined }
      // Notes name lines, which shift whenever the server puts its events in another order.
      const notes = after.notes?.length === calendar.notes?.length ? calendar.notes : after.notes
      if (!plan.changes && isSame(withCalendar(draft, { ...after, notes }), draft.calendars)) throw new Unchanged()
      const validators = { ...version.validators }
      return {
        ...plan.patch,
        calendars: withCalendar(draft, { ...after, validators, digest: version.digest, changedAt: nowMs }),
      }
    })
  } catch (error) {
    if (!(error instanceof Unchanged)) throw error
  }
  for (const item of plan?.staleItems ?? []) engine.inbox.withdraw(item)
  return { version, changes: plan?.changes }
}
