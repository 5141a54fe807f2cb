// Why a slot was missed or ran late, told from the stretches in which nothing could fire.
import { MINUTE_MS } from '../../../shared/duration'
import { capitalized, list, msg, sentences, type Text } from '../../../shared/messages/text'
import type { Gap, Run } from '../../../shared/run'
import { clockText } from './time-text'

/** A slot less late than this is on time. */
export const GRACE_MS = MINUTE_MS

export interface Downtime {
  gaps: readonly Gap[]
  /** Since when no engine has run, if none runs now. */
  closedSince?: number
  zone: string
  hasZoneJustChanged: boolean
}

const CAUSES: Record<Gap['cause'], Text> = {
  asleep: msg('the computer was asleep'),
  closed: msg('Tickwheel was not running'),
  clock: msg('the clock was set forward'),
}

function causesBetween({ gaps, closedSince = Infinity }: Downtime, fromMs: number, untilMs: number): Text[] {
  const overlaps = ({ from, until, lastSeenAt = from }: Gap): boolean =>
    until >= fromMs && until > lastSeenAt && lastSeenAt < untilMs
  const causes = new Set(gaps.filter(overlaps).map(({ cause }) => cause))
  if (untilMs > closedSince) causes.add('closed')
  return [...causes].map((cause) => CAUSES[cause])
}

/** What is known of a run's wait. */
type Waiting = Pick<Run, 'due' | 'lastDue' | 'waitedFor'>

function conditionCauses({ waitedFor }: Waiting): Text[] {
  return waitedFor ? [msg('it was waiting for {needs}', { needs: list(waitedFor) })] : []
}

function asSentence(causes: Text[]): Text {
  return msg('{causes}.', { causes: capitalized(list(causes)) })
}

/** Why the slots did not start on time, and what became of them. For a run that `wasWaiting`, later gaps count too. */
export function missedReason(downtime: Downtime, slots: Waiting, consequence: Text, wasWaiting: boolean = false): Text {
  const untilMs = wasWaiting ? Infinity : (slots.lastDue ?? slots.due)
  // Slots that all fell in one gap were missed for that alone, whatever their run has waited for since.
  const isOneGap = downtime.gaps.some(
    ({ from, until, lastSeenAt = from }) => lastSeenAt <= slots.due && until >= untilMs,
  )
  const causes = [...causesBetween(downtime, slots.due, untilMs), ...(isOneGap ? [] : conditionCauses(slots))]
  if (causes.length > 0) return sentences(asSentence(causes), consequence)
  const cause = downtime.hasZoneJustChanged ? msg('The time zone changed.') : msg('The run was still waiting to start.')
  return sentences(cause, consequence)
}

/** For a run that is given up before it has started: what had kept its slots from running in their time, if anything. */
export function downtimeAt(downtime: Downtime, { due, lastDue = due }: Waiting): Text | undefined {
  const causes = causesBetween(downtime, due, lastDue)
  return causes.length > 0 ? asSentence(causes) : undefined
}

/**
 * A record stands under its slot's time, so a first attempt that began late says when. A gap is a cause only if it alone
 * made the slot late, or the run began as it ended. Any other came during a wait for something else.
 */
export function lateStartNote(downtime: Downtime, run: Run): Text | undefined {
  const { due, startedAt = due, attempt } = run
  if (attempt > 1 || startedAt - due < GRACE_MS) return undefined
  const time = clockText(downtime.zone, startedAt, due)
  const gaps = downtime.gaps.filter(
    ({ from, until, lastSeenAt = from }) =>
      (lastSeenAt <= due && until >= due + GRACE_MS) || until > startedAt - GRACE_MS,
  )
  const causes = [
    ...causesBetween({ ...downtime, gaps, closedSince: undefined }, due, startedAt),
    ...conditionCauses(run),
  ]
  return causes.length > 0
    ? msg('It ran late, at {time}, because {causes}.', { time, causes: list(causes) })
    : msg('It ran late, at {time}.', { time })
}
