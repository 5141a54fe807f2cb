import type { ExportedCalendar } from '../../../shared/calendars'
import { folded } from '../../../shared/words'
import type { StoredCalendar } from '../../store/catalog/stored-calendar'
import { newId } from '../../store/catalog/undo-steps'
import type { Context } from '../context'
import { sealed } from './refresh'

/** The subscriptions that are here, with those of a job set. A running engine fetches the new ones by itself. */
export async function withImported(
  context: Context,
  calendars: StoredCalendar[],
  incoming: ExportedCalendar[],
): Promise<StoredCalendar[]> {
  const byName = new Map(calendars.map((calendar) => [folded(calendar.name), calendar]))
  for (const { name, warnBefore, holidays, url } of incoming) {
    const calendar = byName.get(folded(name)) ?? { id: newId(), name, warnBefore, holidays: holidays || undefined }
    const secrets = calendar.secrets ?? (url ? await sealed(context, url) : undefined)
    byName.set(folded(name), { ...calendar, secrets })
  }
  return [...byName.values()]
}
