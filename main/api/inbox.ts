// Answers to the inbox, and changes to a job's next occurrence.
import { actionKind } from '../../shared/action'
import type { InboxItem } from '../../shared/inbox'
import { say } from '../../shared/messages/say'
import { list, msg, type Text } from '../../shared/messages/text'
import { Failure, InvalidInput } from '../../shared/problem'
import type { Change } from '../../shared/views'
import { folded } from '../../shared/words'
import { isOccurrence } from '../engine/alerts/items'
import { withMove } from '../engine/edits/slots'
import type { StoredJob } from '../store/catalog/stored-job'
import { findRecord } from '../store/history/history'
import type { InboxChange } from '../store/journal/entries'
import type { Context, Handlers } from './context'
import { nextRun } from './jobs/view'
import { reviseJobs, whenText } from './jobs/save'

/** The item with that id. Or else, of each job with that id or name: its alerts, and its newest occurrence. */
function findItems({ catalog, engine, ledger: { state } }: Context, reference: string): InboxItem[] {
  const byId = state.inbox.get(reference)
  if (byId) return [byId]
  const wanted = folded(reference)
  const isNamed = ({ jobId = '', title }: InboxItem): boolean =>
    jobId === reference || [say(title), catalog.jobs.get(jobId)?.job.name ?? ''].some((name) => folded(name) === wanted)
  const named = [...state.inbox.values()].filter(isNamed)
  const isNewest = (item: InboxItem): boolean => engine.reminders.unanswered(item.jobId ?? '')[0] === item
  const hasOccurrence = named.some(isOccurrence)
  return named.filter((item) => (isOccurrence(item) ? isNewest(item) : !(item.isWarning && hasOccurrence)))
}

function notInInbox(reference: string): InvalidInput {
  return new InvalidInput(msg('Nothing in the inbox is named "{reference}".', { reference }))
}

/**
 * An answer holds at once, also on a full disk, and is acknowledged once it is in the journal. It then becomes an edit,
 * which can be undone, and which takes the one-off reminders that it finishes out of the job list.
 */
async function answer(context: Context, summary: Text, inbox: InboxChange[], notes: Text[] = []): Promise<Change> {
  const { engine, ledger } = context
  for (const change of inbox) engine.reminders.apply(change)
  if (!(await ledger.synced()))
    throw new Failure(
      msg('Your answer holds until Tickwheel closes, but is not saved yet: {problem}.', { problem: ledger.problem }),
    )
  const answered = inbox.filter(
    ({ before, after }) => !after.item && (after.done || (before.item && isOccurrence(before.item))),
  )
  const jobIds = [...new Set(answered.flatMap(({ jobId }) => jobId ?? []))]
  const edit = context.edit(({ jobs }) => {
    const remove = jobIds.filter((id) => jobs.has(id) && engine.reminders.isFinished(jobs.get(id)!))
    return { summary, notes, inbox, remove }
  })
  return edit.catch(() => ({
    summary,
    notes: [...notes, msg('This cannot be undone, because the job list could not be written.')],
  }))
}

/** What the user should know after answering these items. */
function notesOn(context: Context, items: InboxItem[]): Text[] {
  const [item, ...others] = items
  if (!item || others.length > 0) return []
  if (item.kind === 'overdue') return [msg('It comes back each week until the job succeeds.')]
  if (item.isWarning && item.eventAt !== undefined && item.eventAt > context.clock.wallMs())
    return [
      msg('That was a warning ahead. The reminder itself still comes at {time}.', {
        time: whenText(context, item.eventAt),
      }),
    ]
  const count = isOccurrence(item) ? context.engine.reminders.unanswered(item.jobId ?? '').length - 1 : 0
  return count > 0
    ? [msg('{count, plural, one {# other occurrence is} other {# other occurrences are}} still unanswered.', { count })]
    : []
}

function doneSummary(items: InboxItem[], isDone: boolean): Text {
  const [item] = items
  if (!item || items.length > 1)
    return msg('Answered {count, plural, one {# item} other {# items}}', { count: items.length })
  const { title } = item
  return isDone && isOccurrence(item) ? msg('Marked {title} done', { title }) : msg('Dismissed {title}', { title })
}

/** Marks the occurrence at `asked` done, or else the one that is due now, or else the next. */
function markDone(context: Context, stored: StoredJob, asked?: number): Promise<Change> {
  const { engine } = context
  const { id, name, action } = stored.job
  if (!actionKind(action).wantsAnswer)
    throw new InvalidInput(msg('{name} is not a reminder, and has nothing in the inbox.', { name }))
  engine.collect(stored)
  const item = engine.reminders.unanswered(id).find(({ due }) => due === (asked ?? due))
  if (item)
    return answer(context, doneSummary([item], true), [engine.reminders.answerOf(item, true)], notesOn(context, [item]))

  const due = engine.timetables.nextToRun(stored)
  if (due === undefined) throw new InvalidInput(msg('{name} has nothing to answer, and no time to come.', { name }))
  if (due !== (asked ?? due))
    throw new InvalidInput(msg('Only the next occurrence of {name} can be done before it is due.', { name }), 'due')
  const summary = msg('Marked {name} done for {time}', { name, time: whenText(context, due) })
  return answer(context, summary, [engine.reminders.recordAhead(stored, due)])
}

export const inboxHandlers: Handlers<`inbox.${'list' | 'done' | 'snooze' | 'reopen'}` | `jobs.${'done' | 'move'}`> = {
  'inbox.list'({ engine }, { offset = 0, limit = Infinity }) {
    const items = engine.inbox.list()
    const snoozed = items.filter(({ snoozedUntil }) => snoozedUntil !== undefined).length
    return { items: items.slice(offset, offset + limit), total: items.length, snoozed }
  },

  async 'inbox.done'(context, { items: references, dismiss = false, ahead = false }) {
    const { catalog, engine, ledger } = context
    const found = [...new Set(references)].map((reference) => ({ reference, items: findItems(context, reference) }))
    const unfound = found.filter(({ items }) => items.length === 0).map(({ reference }) => reference)
    const named = references ? new Set(found.flatMap(({ items }) => items)) : ledger.state.inbox.values()
    const [choices, items] = [[], []] as [InboxItem[], InboxItem[]]
    for (const item of named) (item.needsChoice ? choices : items).push(item)
    const needChoice = choices.map(({ title, offers = [] }) =>
      msg('"{title}" needs a choice: {offers}.', {
        title,
        offers: list(
          offers.map(({ label }) => label),
          'or',
        ),
      }),
    )
    if (references && needChoice[0] && items.length === 0) throw new InvalidInput(needChoice[0])

    if (unfound[0] !== undefined) {
      // One job at a time, so that a mistyped list marks nothing.
      if (!ahead || dismiss || found.length > 1) throw notInInbox(unfound[0])
      return { ...(await markDone(context, catalog.find(unfound[0]))), count: 1 }
    }
    const summary = doneSummary(items, !dismiss)
    if (items.length === 0) return { summary, notes: needChoice, count: 0 }
    const changes = items.map((item) => engine.reminders.answerOf(item, !dismiss))
    return {
      ...(await answer(context, summary, changes, [...notesOn(context, items), ...needChoice])),
      count: items.length,
    }
  },

  async 'inbox.snooze'(context, { item: reference, until }) {
    const items = findItems(context, reference)
    const [first] = items
    if (!first) throw notInInbox(reference)
    if (until <= context.clock.wallMs()) throw new InvalidInput(msg('A snooze must end in the future.'), 'until')
    const snoozed = (item: InboxItem): InboxItem => ({ ...item, snoozedUntil: until, held: undefined })
    const changes = items.map((item) => ({ jobId: item.jobId, before: { item }, after: { item: snoozed(item) } }))
    const summary = msg('Snoozed {title} until {time}', { title: first.title, time: whenText(context, until) })
    return { ...(await answer(context, summary, changes)), item: snoozed(first) }
  },

  async 'inbox.reopen'(context, { runId }) {
    await context.engine.flushed()
    const run = await findRecord(context.home, runId)
    const change = run && context.engine.reminders.reopeningOf(run)
    if (!change) throw new InvalidInput(msg('That reminder is not marked done.'), 'runId')
    return answer(context, msg('Marked {name} not done', { name: run.jobName }), [change])
  },

  'jobs.done': (context, { job, due }) => markDone(context, context.catalog.find(job), due),

  'jobs.move'(context, { job, due: asked, to }) {
    const { catalog, clock, engine } = context
    const target = catalog.find(job)
    const { name } = target.job
    const from = asked ?? nextRun(context, target)
    if (from === undefined) {
      const hasRung = engine.reminders.unanswered(target.job.id).length > 0
      throw new InvalidInput(
        hasRung
          ? msg('{name} has already rung. Snooze it instead.', { name })
          : msg('{name} has no next slot to move.', { name }),
      )
    }
    if (to <= clock.wallMs()) throw new InvalidInput(msg('The new time must be in the future.'), 'to')
    const summary = msg('Moved {name} from {from} to {to}', {
      name,
      from: whenText(context, from),
      to: whenText(context, to),
    })
    return reviseJobs(context, [target], summary, (stored) =>
      withMove(engine.timetables.inZone(stored), { from, to }, engine.timetables, context.engine.moment()),
    )
  },
}
