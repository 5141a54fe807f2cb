// The events and to-dos of a file, grouped by UID.
import { say } from '../../../shared/messages/say'
import { msg, type Text } from '../../../shared/messages/text'
import { addTo, checkItemCount, invalidItem, type Groups, type Reading } from '../reader'
import type { Component } from './components'
import type { Source } from './event'
import { titleOf } from './item'
import { CalendarZones } from './zones'

const UNTITLED = msg('Untitled event')

/** The name of a component's reminder. The title of the event itself serves an override that has none. */
export function reminderName(component: Component, main: Component | undefined): string {
  return titleOf(component) ?? (main && titleOf(main)) ?? say(UNTITLED)
}

/** As much of a title as can be had from an item that may be flawed. */
export function labelOf(component: Component): Text {
  try {
    return titleOf(component) ?? UNTITLED
  } catch {
    return UNTITLED
  }
}

/** Whatever is no event or to-do, or has a UID that cannot be read, is listed in `reading`. */
export function groupByUid(
  calendars: Component[],
  reading: Reading,
  zone: string,
  nowMs: number,
): Groups<string, Source> {
  const groups: Groups<string, Source> = new Map()
  checkItemCount(calendars.reduce((sum, { children }) => sum + children.length, 0))
  for (const calendar of calendars) {
    const zones = new CalendarZones(calendar, zone, nowMs)
    const isWithdrawn = calendar.word('METHOD') === 'CANCEL'
    for (const component of calendar.children) {
      const { name, line } = component
      if (name === 'VTIMEZONE' || name === 'VCALENDAR') continue
      try {
        if (name === 'VEVENT' || name === 'VTODO') {
          const uid =
            component.text('UID') ?? ['SUMMARY', 'DTSTART', 'DUE'].map((each) => component.text(each)).join('\n')
          addTo(groups, uid, { component, zones, isWithdrawn })
        } else
          reading.skipped.push({
            line,
            name: titleOf(component) ?? name,
            reason: msg('It is neither an event nor a to-do.'),
          })
      } catch (error) {
        reading.items.push(invalidItem(line, labelOf(component), error))
      }
    }
  }
  return groups
}
