import * as v from 'valibot'
import { optional, strictObject as object } from 'valibot'
import { HOUR_MS } from '../duration'
import * as field from '../fields'
import { chooseLanguage, LANGUAGES } from '../messages/languages'
import { currentLanguage } from '../messages/say'
import { call, nothing } from './call'

/** Today and the tray count down to a one-off reminder that is due within this time. */
export const LONGEST_COUNTDOWN_MS = 2 * HOUR_MS

/** The window and the tray write dates as the system does, unless the user has chosen a language over the system's. */
export function displayLocale(systemLocale: string): string {
  const language = currentLanguage()
  return chooseLanguage('system', [systemLocale]) === language ? systemLocale : LANGUAGES[language].locale
}

/** A time that the user is asked to type. `id` is the inbox item to snooze, or else the job, and `due` its slot that moves. */
const timeRequest = object({
  purpose: v.picklist(['snooze', 'move', 'remind', 'quiet']),
  name: optional(field.path),
  id: optional(field.path),
  due: optional(field.instant),
})
export type TimeRequest = v.InferOutput<typeof timeRequest>

/** The route of the page that asks for it. */
export function timeRoute(request: TimeRequest): string {
  return `#/time?${new URLSearchParams({ request: JSON.stringify(request) })}`
}

/** What only the desktop app can do for its windows. In a browser the renderer does without. */
export const DESKTOP_CALLS = {
  'desktop.info': call('live', nothing)<{ shortcutProblem?: string; loginProblem?: string }>(),
  'desktop.pick': call(
    'live',
    object({ kind: v.picklist(['file', 'folder']), multiple: optional(v.boolean()), title: optional(field.name) }),
  )<string[]>(),
  /** Opens a folder in the file manager. */
  'desktop.reveal': call('live', object({ path: field.path }))<null>(),
  'desktop.openLink': call('live', object({ link: field.path }))<null>(),
  'desktop.saveFile': call('live', object({ name: field.name, text: v.string() }))<{ path?: string }>(),
  /** Brings up the main window at a route, such as `#/history`. */
  'desktop.show': call('live', object({ route: optional(field.path) }))<null>(),
  /** Asks in a window of its own, because the reminder window cannot take the keyboard. */
  'desktop.askTime': call('live', timeRequest)<null>(),
  /** Closes, or fits to its content, the window that calls. */
  'desktop.close': call('live', nothing)<null>(),
  'desktop.resize': call('live', object({ height: field.wholeNumber(1, 4000) }))<null>(),
}
