import { InvalidInput } from '../../shared/problem'
import type { InboxItem } from '../../shared/run'
import type { Context, Handlers } from './context'

/** The item with that id, or else the items of the job with that id or name. */
function findItems({ ledger }: Context, reference: string): InboxItem[] {
  const { inbox } = ledger.state
  const byId = inbox.get(reference)
  if (byId) return [byId]
  const wanted = reference.toLowerCase()
  return [...inbox.values()].filter(({ jobId, title }) => jobId === reference || title.toLowerCase() === wanted)
}

function requireItems(context: Context, reference: string): InboxItem[] {
  const found = findItems(context, reference)
  if (found.length > 0) return found
  const named = [...context.catalog.jobs.values()].filter(
    ({ job }) => job.name.toLowerCase() === reference.toLowerCase(),
  )
  const ofJobs = named.flatMap(({ job }) => findItems(context, job.id))
  if (ofJobs.length === 0) throw new InvalidInput(`Nothing in the inbox is named "${reference}".`)
  return ofJobs
}

/** An answer, like an edit, is acknowledged only once it is on disk. */
async function saved({ ledger }: Context): Promise<void> {
  if (!(await ledger.synced()))
    throw new Error(`Your answer holds until Tickwheel closes, but is not saved yet: ${ledger.problem}.`)
}

export const inboxHandlers: Handlers<'inbox.list' | 'inbox.done' | 'inbox.snooze'> = {
  'inbox.list'({ ledger }, { offset = 0, limit = Infinity }) {
    const items = [...ledger.state.inbox.values()].reverse()
    return { items: items.slice(offset, offset + limit), total: items.length }
  },

  async 'inbox.done'(context, { items: references }) {
    const items = [
      ...new Set(references?.flatMap((each) => requireItems(context, each)) ?? context.ledger.state.inbox.values()),
    ]
    await context.engine.inbox.done(items)
    await saved(context)
    return { count: items.length }
  },

  async 'inbox.snooze'(context, { item, until }) {
    const items = requireItems(context, item)
    if (until <= context.clock.wallMs()) throw new InvalidInput('A snooze must end in the future.', 'until')
    const [first] = items.map((each) => context.engine.inbox.snooze(each, until))
    await saved(context)
    return first as InboxItem
  },
}
