import { randomUUID } from 'node:crypto'
import { LIMITS } from '../../shared/limits'
import { t } from '../../shared/messages/say'
import { msg } from '../../shared/messages/text'
import { Failure } from '../../shared/problem'
import { newAlert } from '../channels/forwarding'
import { itemId } from '../engine/alerts/items'
import { withSecretsMasked } from '../store/logs/mask'
import type { Handlers } from './context'

export const channelHandlers: Handlers<`channels.${'list' | 'add' | 'remove' | 'test' | 'example'}` | 'notify'> = {
  'channels.list': ({ channels }) => channels.list(),

  async 'channels.add'({ channels }, channel) {
    const notes = await channels.add(channel)
    return { summary: msg('Added the channel {name}', { name: channel.name }), notes }
  },

  async 'channels.remove'({ channels }, input) {
    const { view, uncancelled: count, isGone } = await channels.remove(input.name)
    const { name, waiting } = view
    const left = msg(
      '{count, plural, one {# reminder is} other {# reminders are}} still on the server, and may ring.',
      { count },
    )
    if (!isGone) {
      const advice = msg('Tickwheel goes on trying to cancel. To give that up, remove the channel again.')
      return { summary: msg('Removing the channel {name}', { name }), notes: [left, advice] }
    }
    const unsent = msg('{waiting, plural, one {# alert was} other {# alerts were}} never delivered to it.', { waiting })
    const notes = [...(waiting > 0 ? [unsent] : []), ...(count > 0 ? [left] : [])]
    return { summary: msg('Removed the channel {name}', { name }), notes }
  },

  async 'channels.test'({ channels }, { channel }) {
    return { summary: msg('The test message was accepted.'), notes: await channels.test(channel) }
  },

  'channels.example'({ clock }) {
    const name = t('Nightly sync')
    const reason = t('Exited with status {code}.', { code: 1 })
    const alert = newAlert('failure', t('{name} failed', { name }), reason, clock.wallMs(), name)
    return { ...alert, output: t('(the last lines of its output, with secrets masked)') }
  },

  async notify({ catalog, clock, engine, ledger, secrets }, input) {
    const prefix = itemId('alert', 'notify', '')
    const run = engine.findRun(input.run ?? '')
    // Only the job knows which of its variables the user has marked as secret.
    const values = Object.values(await secrets.read(run && catalog.jobs.get(run.jobId)?.secrets))
    const title = withSecretsMasked(input.title, values)
    const message = withSecretsMasked(input.message ?? '', values)
    const own = engine.inbox.list().filter(({ id }) => id.startsWith(prefix))
    // A script that says the same at each run keeps one item.
    const earlier = own.find((item) => item.title === title && item.jobId === run?.jobId)
    if (!earlier && own.length >= LIMITS.listItems)
      throw new Failure(
        msg('The inbox holds {count, number} alerts from scripts. Clear some first.', { count: own.length }),
      )
    if (earlier) engine.inbox.withdraw(earlier.id)
    const item = {
      title,
      message,
      due: clock.wallMs(),
      count: (earlier?.count ?? 0) + 1,
      jobId: run?.jobId,
      runId: run?.id,
    }
    engine.inbox.raise({ id: prefix + randomUUID(), kind: 'alert', ...item })
    if (!(await ledger.synced()))
      throw new Failure(msg('The alert is not saved yet: {cause}.', { cause: ledger.problem }))
    return { summary: msg('Raised the alert {title}', { title }), notes: [] }
  },
}
