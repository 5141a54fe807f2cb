import type { TimeRequest } from '../../shared/api/desktop'
import { t } from '../../shared/messages/say'
import { msg, type Text } from '../../shared/messages/text'
import type { Change } from '../../shared/views'
import { call } from '../lib/api'

interface Purpose {
  title(request: TimeRequest): string
  verb: Text
  apply(request: TimeRequest, atMs: number): Promise<Change>
}

/** What a typed time can be for. */
export const PURPOSES: Record<TimeRequest['purpose'], Purpose> = {
  snooze: {
    title: ({ name }) => t('Snooze “{name}” until', { name }),
    verb: msg('Snooze'),
    apply: ({ id = '' }, until) => call('inbox.snooze', { item: id, until }),
  },
  move: {
    title: ({ name }) => t('Move “{name}” to', { name }),
    verb: msg('Move'),
    apply: ({ id = '', due }, to) => call('jobs.move', { job: id, due, to }),
  },
  remind: {
    title: ({ name }) => t('When should “{name}” ring?', { name }),
    verb: msg('Set'),
    apply: ({ id = '' }, at) => call('reminders.setTime', { job: id, at }),
  },
  quiet: {
    title: () => t('Keep reminders quiet until'),
    verb: msg('Keep quiet'),
    apply: (_request, quietUntil) => call('settings.update', { quietUntil }),
  },
}
