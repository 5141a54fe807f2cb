import type { PhoneView } from '../../../shared/channels'
import { MINUTE_MS } from '../../../shared/duration'
import { duration, msg, type Text } from '../../../shared/messages/text'
import type { PhoneState } from '../../store/phone'
import { coveredUntil, type Ring } from './plan'

const SKEW_TO_TELL_MS = 2 * MINUTE_MS

/** How many messages on the server may still sound. */
export function waitingCount({ handed, skewMs }: PhoneState, nowMs: number): number {
  return Object.values(handed).filter(({ waiting, sending }) => ((sending ?? waiting)?.at ?? 0) > nowMs + skewMs).length
}

/** What this server or this computer keeps the phone from doing. */
export function shortcomings({ abilities, skewMs }: PhoneState): Text[] {
  const { canCancel = true, canAnswer = true, canSnooze = true } = abilities ?? {}
  const notes = [
    !canCancel &&
      msg(
        'This server cannot cancel a message, so none is handed over ahead. The phone rings only while this computer is on. Update ntfy on the server.',
      ),
    !canAnswer && msg('The phone gets no Done or Snooze button, since a button cannot sign in to this server.'),
    canCancel &&
      canAnswer &&
      !canSnooze &&
      msg('The phone gets no Snooze button, since a button cannot sign in to this server.'),
    Math.abs(skewMs) >= SKEW_TO_TELL_MS &&
      msg('This computer’s clock and the server’s differ by {time}. The phone rings by the server’s.', {
        time: duration(Math.round(Math.abs(skewMs) / MINUTE_MS) * MINUTE_MS, 2),
      }),
  ]
  return notes.filter((note) => note !== false)
}

export function phoneView(state: PhoneState, rings: Ring[], nowMs: number): PhoneView {
  const { isLeaving, skewMs } = state
  return {
    ahead: waitingCount(state, nowMs),
    coveredUntil: isLeaving ? undefined : coveredUntil(rings, state, nowMs + skewMs),
    notes: shortcomings(state),
    isLeaving,
  }
}
