// Times as they are typed on the command line.
import { durationMs } from '../../shared/duration'
import { InvalidInput } from '../../shared/problem'
import type { Schedule } from '../../shared/schedule'
import type { PhrasePreview } from '../../shared/views'
import type { Cli } from './cli'

/** ISO 8601 as an instant. With no offset it is a wall-clock time in the zone, the machine's by default. */
export async function instantOf(text: string, _zone?: string): Promise<number> {
  const ms = Date.parse(text)
  if (Number.isNaN(ms)) throw new InvalidInput(`"${text}" is not a date and time such as 2027-01-13T14:20.`)
  return ms
}

/** A lone `$` starts a command only where all before it is a schedule, so no word of the text can go unread. */
async function readWords(cli: Cli, words: string, at: { zone?: string; from?: number }): Promise<PhrasePreview> {
  const preview = await cli.call('phrase.preview', { text: `${words} $ true`, ...at, count: 1 })
  const { action } = preview.job
  if (action.kind === 'script' && action.command === 'true') return preview
  throw new InvalidInput(`"${words}" is not a time, such as "tomorrow 9am" or "every Friday at 17:00".`)
}

export async function scheduleOfWords(
  cli: Cli,
  words: string,
  at: { zone?: string; from?: number },
): Promise<Schedule> {
  return (await readWords(cli, words, at)).job.schedule
}

/** A duration from now, an ISO time, or words such as "tomorrow 9am". */
export async function laterInstant(cli: Cli, text: string): Promise<number> {
  if (!Number.isNaN(durationMs(text))) return Date.now() + durationMs(text)
  if (/^\d{4}-/.test(text)) return instantOf(text)
  const { job, slots } = await readWords(cli, text, {})
  if (job.schedule.kind !== 'once' || !slots[0]) throw new InvalidInput(`"${text}" is not one single time.`)
  return slots[0].due
}

/** A duration ago, or an ISO time. */
export function earlierInstant(text: string): number | Promise<number> {
  return Number.isNaN(durationMs(text)) ? instantOf(text) : Math.max(0, Date.now() - durationMs(text))
}

/** Writes times as the machine's clock shows them, or with their offset in a zone that was named. */
export async function timeWriter(zone?: string): Promise<(ms: number) => string> {
  const { localTime } = await import('./text')
  if (zone === undefined) return (ms) => localTime(ms)
  const { toLocal } = await import('../schedule/zone')
  return (ms) => `${localTime(ms, toLocal(zone, ms) - ms)} ${zone}`
}
