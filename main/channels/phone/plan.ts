// What should be on the phone's server now, and the steps that lead there. All of it is pure.
//
// A ring is one time that the phone should sound: an occurrence of a reminder, or an early reminder of one. It is known
// by its key and not by its time, which travel and quiet hours change. Once it has sounded it is owed again only if the
// user picks a later time for it. `nowMs` is always by the server's clock, since that decides what has rung.
import { DAY_MS, HOUR_MS, SECOND_MS } from '../../../shared/duration'
import type { Handed, PhoneState } from '../../store/phone'

/** ntfy takes nothing less than 10 seconds ahead. A nearer ring is sent when it sounds on the desktop. */
const NEAREST_MS = 15 * SECOND_MS
const LATEST_MS = DAY_MS
export const MOST_WAITING = 100
const SOON_MS = 12 * HOUR_MS
/**
 * ntfy.sh takes 250 messages a day, cancellations included. Each kind of ring stops once this many have been sent, so
 * that what matters more still has room, and so has cancelling.
 */
export const DAILY = { nudge: 100, distant: 150, soon: 200 }
/** Longer than the server keeps an answer. */
const REMEMBER_MS = 4 * DAY_MS

export interface Ring {
  key: string
  atMs: number
  /** The time that the user last picked for it, by a snooze or a move. */
  chosenMs?: number
  /** It has sounded on the desktop, and waits for an answer. */
  isRinging?: boolean
  isNudge?: boolean
  title: string
  message: string
  link?: string
  isUrgent?: boolean
}

export type Step = { key: string } & ({ do: 'cancel' } | { do: 'ring' | 'replace' | 'add'; ring: Ring })

export function isOwed({ chosenMs = 0 }: Ring, handed: Handed | undefined): boolean {
  return !handed?.rang || chosenMs > handed.rang.forMs
}

function owedRings(rings: Ring[], { handed }: PhoneState): Ring[] {
  return rings.filter((ring) => isOwed(ring, handed[ring.key])).sort((a, b) => a.atMs - b.atMs)
}

/** Whether the message on the server sounds when this ring should. */
function isOnTime(ring: Ring, { waiting }: Handed, nowMs: number): boolean {
  if (!waiting) return false
  return waiting.forMs === ring.atMs || (ring.isRinging === true && waiting.at < nowMs + NEAREST_MS)
}

function canSend({ atMs, isRinging }: Ring, { abilities, skewMs }: PhoneState, nowMs: number): boolean {
  if (isRinging) return nowMs - skewMs - atMs < LATEST_MS
  return abilities?.canCancel === true && atMs >= nowMs + NEAREST_MS && atMs + NEAREST_MS <= nowMs + abilities.reachMs
}

function dailyShare({ atMs, isNudge }: Ring, nowMs: number): number {
  if (isNudge) return DAILY.nudge
  return atMs > nowMs + SOON_MS ? DAILY.distant : DAILY.soon
}

/** The rings that the server should hold, or sound at once, nearest first. */
export function wantedOnServer(rings: Ring[], state: PhoneState, nowMs: number): Ring[] {
  const wanted: Ring[] = []
  let sent = state.sentAt.filter((at) => nowMs - at < DAY_MS).length
  for (const ring of owedRings(rings, state)) {
    const handed = state.handed[ring.key] ?? {}
    // To replace a message costs no more than to cancel it.
    const hasRoom = handed.waiting || (wanted.length < MOST_WAITING && sent < dailyShare(ring, nowMs))
    if (isOnTime(ring, handed, nowMs)) wanted.push(ring)
    else if (hasRoom && canSend(ring, state, nowMs)) {
      wanted.push(ring)
      sent++
    }
  }
  return wanted
}

/** What sounds now comes first, then what is wrong on the server, and then what is missing. */
export function stepsFor(rings: Ring[], state: PhoneState, nowMs: number, digestOf: (ring: Ring) => string): Step[] {
  const byKey = new Map(rings.map((ring) => [ring.key, ring]))
  const wanted = wantedOnServer(rings, state, nowMs)
  const wantedKeys = new Set(wanted.map(({ key }) => key))
  const cancelled = Object.entries(state.handed)
    .filter(([key, handed]) => {
      const ring = byKey.get(key)
      const isPutAway = !ring || (isOwed(ring, handed) && !ring.isRinging)
      const isKept = wantedKeys.has(key) || (handed.waiting?.isPhoneOnly && !isPutAway)
      return (handed.isShown && isPutAway) || (handed.waiting && !isKept)
    })
    .sort(([, a], [, b]) => (a.waiting?.at ?? 0) - (b.waiting?.at ?? 0))
    .map(([key]) => key)
  const sends = wanted.flatMap((ring): Step[] => {
    const { key } = ring
    const handed = cancelled.includes(key) ? {} : (state.handed[key] ?? {})
    const isReworded = !ring.isRinging && canSend(ring, state, nowMs) && handed.waiting?.digest !== digestOf(ring)
    if (isOnTime(ring, handed, nowMs) && !isReworded) return []
    if (ring.isRinging) return [{ key, do: 'ring', ring }]
    return canSend(ring, state, nowMs) ? [{ key, do: handed.waiting ? 'replace' : 'add', ring }] : []
  })
  const only = (kind: Step['do']): Step[] => sends.filter((step) => step.do === kind)
  return [...only('ring'), ...cancelled.map((key): Step => ({ key, do: 'cancel' })), ...only('replace'), ...only('add')]
}

/** If the computer were shut now, the phone would sound every ring before this time. */
export function coveredUntil(rings: Ring[], state: PhoneState, nowMs: number): number | undefined {
  if (!state.abilities?.canCancel) return undefined
  const isMissing = (ring: Ring): boolean =>
    !ring.isRinging && ring.atMs >= nowMs + NEAREST_MS && !isOnTime(ring, state.handed[ring.key] ?? {}, nowMs)
  return Math.min(owedRings(rings, state).find(isMissing)?.atMs ?? Infinity, nowMs + state.abilities.reachMs)
}

/** A ring that is over is remembered for a while, so that it does not sound again if its Done is taken back. */
export function tidied(rings: Ring[], state: PhoneState, nowMs: number): PhoneState['handed'] {
  const keys = new Set(rings.map(({ key }) => key))
  const entries = Object.entries(state.handed).flatMap(([key, handed]): [string, Handed][] => {
    const { closedAt, stamp, ...rest } = handed
    // An answer from before it was opened again no longer counts.
    if (keys.has(key)) return [[key, closedAt === undefined ? handed : rest]]
    if (handed.waiting || handed.sending || handed.isShown) return [[key, handed]]
    const closed = { ...rest, stamp, closedAt: closedAt ?? nowMs }
    return handed.rang && nowMs - closed.closedAt < REMEMBER_MS ? [[key, closed]] : []
  })
  return Object.fromEntries(entries)
}
