// What the tray knows, and the icon and tooltip that follow from it.
import { LONGEST_COUNTDOWN_MS } from '../../shared/api/desktop'
import { MINUTE_MS, SECOND_MS } from '../../shared/duration'
import { wantsAnswer, type InboxItem } from '../../shared/inbox'
import { t } from '../../shared/messages/say'
import { duration, list, msg, type Text } from '../../shared/messages/text'
import type { Settings } from '../../shared/settings'
import type { Status, Timer, UpcomingSlot } from '../../shared/views'

export interface TrayState {
  status: Status
  settings: Settings
  slots: UpcomingSlot[]
  inbox: InboxItem[]
  timers: Timer[]
  /** How many reminders have no time yet. */
  undatedCount: number
  /** The accelerator of quick entry, where it works. */
  shortcut?: string
  shortcutProblem?: string
  nowMs: number
  locale: string
}

export type TrayIcon = 'idle' | 'running' | 'waiting' | 'paused' | 'reminder' | 'failed'

export function alertsOf({ inbox }: TrayState): InboxItem[] {
  return inbox.filter((item) => item.kind !== 'reminder' && item.snoozedUntil === undefined)
}

export function remindersToAnswer({ inbox }: TrayState): Text | undefined {
  const count = inbox.filter(wantsAnswer).length
  return count ? msg('{count, plural, one {# reminder is} other {# reminders are}} due', { count }) : undefined
}

function mostPressing(state: TrayState): { icon: TrayIcon; words?: Text } {
  const { storageProblem, runningCount, waitingCount, scriptsPaused } = state.status
  const reminders = remindersToAnswer(state)
  if (storageProblem || alertsOf(state).length > 0) return { icon: 'failed', words: msg('something needs attention') }
  if (reminders) return { icon: 'reminder', words: reminders }
  if (runningCount > 0)
    return {
      icon: 'running',
      words: msg('{runningCount, plural, one {# job} other {# jobs}} running', { runningCount }),
    }
  if (scriptsPaused) return { icon: 'paused', words: msg('scripts are paused') }
  if (waitingCount > 0)
    return {
      icon: 'waiting',
      words: msg('{waitingCount, plural, one {# job} other {# jobs}} waiting', { waitingCount }),
    }
  return { icon: 'idle' }
}

/** It counts minutes and then seconds, so that a long timer wakes the app seldom. */
function countdown({ slots, nowMs }: TrayState): { words: Text; changesInMs: number } | undefined {
  const first = slots.find(({ timer, skipped, paused }) => timer && !skipped && !paused)
  const leftMs = (first?.due ?? 0) - nowMs
  if (leftMs <= 0 || leftMs > LONGEST_COUNTDOWN_MS) return undefined
  const stepMs = leftMs > MINUTE_MS ? MINUTE_MS : SECOND_MS
  const left = duration(Math.ceil(leftMs / stepMs) * stepMs)
  return { words: msg('timer ends in {left}', { left }), changesInMs: leftMs % stepMs || stepMs }
}

/** The tooltip holds no user's text, since some panels read it as markup. */
export function trayLook(state: TrayState): { icon: TrayIcon; tooltip: string; changesInMs?: number } {
  const { icon, words } = mostPressing(state)
  const timer = countdown(state)
  const facts = [words, timer?.words, state.status.quietUntil && msg('reminders are quiet')].flatMap(
    (fact) => fact || [],
  )
  const tooltip = facts.length ? t('Tickwheel: {facts}', { facts: list(facts, 'commas') }) : 'Tickwheel'
  return { icon, tooltip, changesInMs: timer?.changesInMs }
}
