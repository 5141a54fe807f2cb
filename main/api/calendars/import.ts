import type { ExportedCalendar } from '../../../shared/calendars'
import { folded } from '../../../shared/words'
import type { StoredCalendar } from '../../store/catalog/stored-calendar'
import { newId } from '../../store/catalog/undo-steps'
import type { Context } from '../context'
import { editCalendars, sealed } from './refresh'

/** Saves the subscriptions of a job set. A running engine fetches them by itself. */
export async function importCalendars(context: Context, incoming: ExportedCalendar[]): Promise<void> {
  if (incoming.length === 0) return
  const arrived: StoredCalendar[] = []
  for (const { name, warnBefore, holidays, url } of incoming) {
    const secrets = url ? await sealed(context, url) : undefined
    arrived.push({ id: newId(), name, warnBefore, holidays: holidays || undefined, secrets })
  }
  await editCalendars(context, ({ calendars = [] }) => {
    const byName = new Map(calendars.map((calendar) => [folded(calendar.name), calendar]))
    for (const calendar of arrived) {
      const here = byName.get(folded(calendar.name))
      byName.set(folded(calendar.name), here ? { ...here, secrets: here.secrets ?? calendar.secrets } : calendar)
    }
    return { calendars: [...byName.values()] }
  })
}
