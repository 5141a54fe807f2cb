// Answers to the inbox, and changes to a job's next occurrence.
import type { InboxItem } from '../../shared/inbox'
import { say } from '../../shared/messages/say'
import { list, msg, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import { folded } from '../../shared/words'
import { isOccurrence, itemId } from '../engine/alerts/items'
import { findRecord } from '../store/history/history'
import type { Context, Handlers } from './context'
import { editSlot } from './jobs/pauses'
import { nextRun } from './jobs/view'
import { whenText } from './jobs/save'
import { setTime, takesNewTime } from './reminders'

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

function isReminderId(reference: string): boolean {
  return [itemId('reminder', ''), itemId('warning', '')].some((start) => reference.startsWith(start))
}

function notInInbox(reference: string): InvalidInput {
  if (isReminderId(reference)) return new InvalidInput(msg('That reminder has already been answered.'))
  return new InvalidInput(msg('Nothing in the inbox is named "{reference}".', { reference }))
}

function choiceNeeded({ title, offers = [] }: InboxItem): Text {
  const labels = offers.map(({ label }) => label)
  return msg('"{title}" needs a choice: {offers}.', { title, offers: list(labels, 'or') })
}

export const inboxHandlers: Handlers<`inbox.${'list' | 'done' | 'snooze' | 'reopen'}` | `jobs.${'done' | 'move'}`> = {
  'inbox.list'({ engine }, { offset = 0, limit = Infinity }) {
    const items = engine.inbox.list()
    const snoozed = items.filter(({ snoozedUntil }) => snoozedUntil !== undefined).length
    return { items: items.slice(offset, offset + limit), total: items.length, snoozed }
  },

  async 'inbox.done'(context, { items: references, dismiss = false, ahead = false, ...options }) {
    const { catalog, engine, ledger } = context
    const found = [...new Set(references)].map((reference) => ({ reference, items: findItems(context, reference) }))
    const named = [...(references ? new Set(found.flatMap(({ items }) => items)) : ledger.state.inbox.values())]
    const items = named.filter(({ needsChoice }) => !needsChoice)
    const choices = named.filter(({ needsChoice }) => needsChoice).map(choiceNeeded)
    if (references && choices[0] && items.length === 0) throw new InvalidInput(choices[0])

    const missing = found.find((each) => each.items.length === 0)?.reference
    if (missing !== undefined) {
      // One job at a time, so that a mistyped list marks nothing.
      const meansJob = ahead && !dismiss && found.length === 1 && !isReminderId(missing)
      if (!meansJob) throw notInInbox(missing)
      return { ...(await engine.answers.done(catalog.find(missing), options)), count: 1 }
    }
    const change = await engine.answers.clear(items, !dismiss, options.at)
    return { ...change, notes: [...change.notes, ...choices], count: items.length }
  },

  async 'inbox.snooze'(context, { item: reference, until }) {
    const items = findItems(context, reference)
    const [first] = items
    if (!first) throw notInInbox(reference)
    const change = await context.engine.answers.snooze(items, until)
    return { ...change, item: { ...first, snoozedUntil: until, held: undefined } }
  },

  async 'inbox.reopen'({ engine, home }, { runId }) {
    await engine.flushed()
    return engine.answers.reopen(await findRecord(home, runId))
  },

  'jobs.done': ({ catalog, engine }, { job, ...options }) => engine.answers.done(catalog.find(job), options),

  'jobs.move'(context, { job, due: asked, to }) {
    const { catalog, clock, engine } = context
    const target = catalog.find(job)
    const { name } = target.job
    const from = asked ?? nextRun(context, target)
    if (from === undefined) {
      const hasRung = engine.reminders.unanswered(target.job.id).length > 0
      if (!hasRung && takesNewTime(context, target) && target.job.enabled) return setTime(context, target, to)
      throw new InvalidInput(
        hasRung
          ? msg('{name} has already rung. Snooze it instead.', { name })
          : msg('{name} has no next time to move.', { name }),
      )
    }
    if (to <= clock.wallMs()) throw new InvalidInput(msg('The new time must be in the future.'), 'to')
    const summary = msg('Moved {name} from {from} to {to}', {
      name,
      from: whenText(context, from),
      to: whenText(context, to),
    })
    return editSlot(context, target, summary, (stored) => engine.slotEdits.move(stored, { from, to }))
  },
}
