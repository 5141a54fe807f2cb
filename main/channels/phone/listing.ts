// What the server's list of messages tells: what has rung, what arrived or was lost, and what was pressed. It is pure.
import { SECOND_MS } from '../../../shared/duration'
import type { Handed } from '../../store/phone'
import { pressedAt, sequenceIdOf } from './message'
import { ANSWER_TAG, type Listed } from './ntfy'

/** The server's clock is known to the second, and a little late. */
const SLACK_MS = 2 * SECOND_MS

export const timeOf = ({ time }: Listed): number => time * SECOND_MS

/** Notes that a message whose time has come has sounded. */
export function withRung(handed: Handed, nowMs: number): Handed {
  const { waiting, ...rest } = handed
  if (!waiting || waiting.at > nowMs) return handed
  return { ...rest, rang: { at: waiting.at, forMs: waiting.forMs }, isShown: true }
}

/** Notes that the server has taken what was being sent. */
export function withTaken({ sending, ...rest }: Handed, listed: Listed, digest: string): Handed {
  if (!sending) return rest
  return { ...rest, waiting: { at: timeOf(listed), forMs: sending.forMs, digest, messageId: listed.id } }
}

/** Given the whole list, settles whether an unconfirmed message arrived, and forgets one that the server has lost. */
export function withListed(key: string, handed: Handed, all: Listed[], nowMs: number): Handed {
  const { sending, waiting, ...rest } = handed
  const sequenceId = sequenceIdOf(key)
  // A server that cannot cancel leaves the sequence out, and then the stamp tells.
  const isOwn = ({ sequence_id, actions, tags }: Listed): boolean =>
    !tags?.includes(ANSWER_TAG) &&
    (sequence_id === sequenceId || (handed.stamp !== undefined && JSON.stringify(actions ?? []).includes(handed.stamp)))
  const arrived =
    sending &&
    all.findLast((each) => each.id !== waiting?.messageId && timeOf(each) >= sending.at - SLACK_MS && isOwn(each))
  if (arrived) return withTaken(handed, arrived, '')
  const isLost = waiting && waiting.at > nowMs && !all.some(({ id }) => id === waiting.messageId)
  return isLost || !waiting ? rest : { ...rest, waiting }
}

/** When Done was first pressed on it. */
export function doneAt({ stamp }: Handed, answers: Listed[]): number | undefined {
  const answer = stamp && answers.find(({ message }) => message === stamp)
  return answer ? pressedAt(answer, stamp) : undefined
}

/** The copy that a press on Snooze has left waiting, if it is news. */
export function newSnooze(key: string, { waiting }: Handed, listed: Listed[], nowMs: number): Listed | undefined {
  const sequenceId = sequenceIdOf(key)
  const copy = listed.findLast(({ sequence_id, tags }) => sequence_id === sequenceId && tags?.includes(ANSWER_TAG))
  return copy && timeOf(copy) > nowMs && copy.id !== waiting?.messageId ? copy : undefined
}
