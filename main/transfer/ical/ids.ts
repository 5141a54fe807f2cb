// A job's id comes from its event's UID, which is how a newer copy of a calendar finds it again. A moved occurrence
// adds its original time to that id, and the fixed alarms of a repeating event add a word.
import { createHash } from 'node:crypto'
import { compactText, type CalendarTime } from './times'

const OWN_UID = /^([^/]+)(\/\d+)?@tickwheel$/

/** The UID of an exported job. `part` numbers the events of a job that one event cannot say in full. */
export function uidOf(jobId: string, part?: number): string {
  return `${Buffer.from(jobId).toString('base64url')}${part === undefined ? '' : `/${part}`}@tickwheel`
}

/** The inverse of `uidOf`. */
export function exportedFrom(uid: string): { jobId: string; isPart: boolean } | undefined {
  const [, encoded, part] = OWN_UID.exec(uid) ?? []
  return encoded ? { jobId: Buffer.from(encoded, 'base64url').toString(), isPart: part !== undefined } : undefined
}

export function eventId(uid: string): string {
  return `cal-${createHash('sha256').update(uid).digest('hex').slice(0, 20)}`
}

export function occurrenceId(id: string, { wallMs, isDate }: CalendarTime): string {
  return `${id}--${compactText(wallMs).slice(0, isDate ? 8 : undefined)}`
}

export function alarmId(id: string): string {
  return `${id}--alarm`
}

/** For the occurrences of a series that remind at their start, because their alarms had passed. */
export function startId(id: string): string {
  return `${id}--start`
}

/** The id of the event that a job's id was made from. */
export function eventIdOf(jobId: string): string {
  return jobId.replace(/(?:--\d{8}(?:T\d{6})?)?(?:--alarm|--start)?$/, '')
}
