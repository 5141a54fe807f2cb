// Small calendars in the shapes that calendar apps write.

export function calendar(...parts: string[]): string {
  const lines = ['BEGIN:VCALENDAR', 'VERSION:2.0', 'PRODID:-//Test//EN', ...parts, 'END:VCALENDAR', '']
  return lines.join('\n').replaceAll('\n', '\r\n')
}

const component =
  (name: string) =>
  (...lines: string[]) =>
    [`BEGIN:${name}`, ...lines, `END:${name}`].join('\n')

/** The title is the UID unless one is given. */
const item =
  (name: string) =>
  (uid: string, ...lines: string[]) =>
    component(name)(
      `UID:${uid}`,
      ...lines,
      ...(lines.some((line) => line.startsWith('SUMMARY')) ? [] : [`SUMMARY:${uid}`]),
    )

export const event = item('VEVENT')
export const todo = item('VTODO')
export const alarm = (trigger: string, ...lines: string[]) => component('VALARM')(`TRIGGER${trigger}`, ...lines)

type Observance = [start: string, from: string, to: string, rule?: string]

export function timeZone(tzid: string, ...observances: Observance[]): string {
  const parts = observances.map(([start, from, to, rule]) =>
    component(to > from ? 'DAYLIGHT' : 'STANDARD')(
      `DTSTART:${start}`,
      `TZOFFSETFROM:${from}`,
      `TZOFFSETTO:${to}`,
      ...(rule ? [`RRULE:FREQ=YEARLY;${rule}`] : []),
    ),
  )
  return component('VTIMEZONE')(`TZID:${tzid}`, ...parts)
}
