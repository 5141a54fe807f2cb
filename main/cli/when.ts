// Times as they are typed on the command line.
import { durationMs } from '../../shared/duration'
import { msg, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import type { Schedule } from '../../shared/schedule'
import { instantOf, lastInstantOf, readDateTime } from '../schedule/date-time'
import { toLocal, zoneNamed } from '../schedule/zones/zone'
import { systemZone } from '../system/system-zone'
import type { Cli } from './cli'
import { answered } from './questions'
import { localTime } from './text'

/** Which instant of its day a bare date stands for. */
type Edge = 'start' | 'end'
/** The zone and the "now" that words are read in, and what they are for. */
type Viewpoint = { zone?: string; from?: number; forReminder?: boolean }

/** With no offset it is a wall-clock time in the zone. */
export function isoInstant(text: string, edge: Edge = 'start', zone: string = systemZone()): number {
  const ms = (edge === 'end' ? lastInstantOf : instantOf)(readDateTime(text, 'time'), zoneNamed(zone))
  if (ms < 0) throw new InvalidInput(msg('"{text}" is before 1970, where the calendar of Tickwheel begins.', { text }))
  return ms
}

/** What there was nobody to answer is added to `unasked`. */
export async function scheduleOfWords(
  cli: Cli,
  text: string,
  at: Viewpoint & { replaced?: Schedule },
  unasked: Text[],
): Promise<Schedule> {
  const { reading } = await answered(cli, { text }, (line) => cli.call('schedule.read', { ...line, ...at, count: 0 }))
  unasked.push(...reading.questions.map(({ message }) => message))
  return reading.schedule
}

/** Words for one time, such as "14:20" or "tomorrow 9am". */
export async function instantOfWords(
  cli: Cli,
  text: string,
  at: Viewpoint & { keepTimeOf?: number } = {},
  unasked: Text[] = [],
): Promise<number> {
  const { reading } = await answered(cli, { text }, (line) => cli.call('time.read', { ...line, ...at }))
  unasked.push(...reading.questions.map(({ message }) => message))
  return reading.at
}

/** A duration from now, an ISO time, or words. Words that name only a day get the time of day of `keepTimeOf`. */
export async function laterInstant(cli: Cli, text: string, edge?: Edge, keepTimeOf?: number): Promise<number> {
  if (!Number.isNaN(durationMs(text))) return Date.now() + durationMs(text)
  return /^\d{4}-\S+$/.test(text) ? isoInstant(text, edge) : instantOfWords(cli, text, { keepTimeOf })
}

/** A duration ago, or an ISO time. */
export function earlierInstant(text: string, edge?: Edge): number {
  return Number.isNaN(durationMs(text)) ? isoInstant(text, edge) : Math.max(0, Date.now() - durationMs(text))
}

/** As the machine's clock shows it, or the clock of a zone that was named. */
export function timeIn(zone: string | undefined, ms: number): string {
  return zone === undefined ? localTime(ms) : `${localTime(ms, toLocal(zone, ms) - ms)} ${zone}`
}
