// The tray's menu for a state. It holds no Electron, so it is tested without.
import type { MenuItemConstructorOptions as Item } from 'electron'
import type { CallName, Input } from '../../shared/api'
import type { TimeRequest } from '../../shared/api/desktop'
import { moveSteps } from '../../shared/api/upcoming'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { say, t } from '../../shared/messages/say'
import { capitalized, duration } from '../../shared/messages/text'
import { hasOnlyReminders } from '../../shared/reminders'
import type { RunView, UpcomingSlot } from '../../shared/views'
import { dayOf } from '../schedule/calendar'
import { toInstant, toLocal } from '../schedule/zones/zone'
import { menuText } from './menu-text'
import { alertsOf, remindersToAnswer, type TrayState } from './tray-state'

export const SLOTS_SHOWN = 5
const MOST_PER_GROUP = 5
const TIMERS_MS = [5, 15, 30, 60].map((minutes) => minutes * MINUTE_MS)
/** The lengths offered for a pause and for quiet. */
const BREAKS_MS = [30 * MINUTE_MS, HOUR_MS, 2 * HOUR_MS, 8 * HOUR_MS, DAY_MS]

export interface TrayActions {
  call<Name extends CallName>(name: Name, input: Input<Name>): void
  remindIn(delayMs: number): void
  askTime(request: TimeRequest): void
  show(route?: string): void
  quickAdd(): void
  quit(): void
}

const separator: Item = { type: 'separator' }

function format(ms: number, { locale, status }: TrayState, options: Intl.DateTimeFormatOptions): string {
  return new Date(ms).toLocaleString(locale, { ...options, timeZone: status.zone })
}

function daysAhead(ms: number, { nowMs, status }: TrayState): number {
  return dayOf(toLocal(status.zone, ms)) - dayOf(toLocal(status.zone, nowMs))
}

/** "today", "tomorrow", "Friday" within the week, and a date beyond that. */
function dayName(ms: number, state: TrayState): string {
  const days = daysAhead(ms, state)
  if (days < 2) return days === 1 ? t('tomorrow') : t('today')
  if (days < 7) return format(ms, state, { weekday: 'long' })
  const isThisYear = format(ms, state, { year: 'numeric' }) === format(state.nowMs, state, { year: 'numeric' })
  return format(ms, state, {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: isThisYear ? undefined : 'numeric',
  })
}

/** "14:20" today, and "tomorrow 14:20". */
function when(ms: number, state: TrayState): string {
  const time = format(ms, state, { timeStyle: 'short' })
  return daysAhead(ms, state) === 0 ? time : t('{day} {time}', { day: dayName(ms, state), time })
}

function logRoute(job: string | undefined, run: string | undefined): string {
  if (!job) return '#/today'
  return `#/history?${new URLSearchParams(run ? { job, run } : { job })}`
}

function capped(items: Item[], total: number, actions: TrayActions): Item[] {
  const shown = items.slice(0, MOST_PER_GROUP)
  const count = total - shown.length
  const rest = { label: t('and {count, number} more…', { count }), click: () => actions.show('#/today') }
  return count > 0 ? [...shown, rest] : shown
}

function attention(state: TrayState, actions: TrayActions): Item[] {
  const { storageProblem } = state.status
  const reminders = remindersToAnswer(state)
  const today = (label: string): Item => ({ label, click: () => actions.show('#/today') })
  const items = alertsOf(state).map((item) => ({
    label: `⚠ ${menuText(item.title, 64)}`,
    // Its offers are buttons in Today.
    click: () => actions.show(item.offers?.length ? '#/today' : logRoute(item.jobId, item.runId)),
  }))
  return [
    ...(storageProblem ? [today(`⚠ ${menuText(storageProblem, 64)}`)] : []),
    ...capped(items, items.length, actions),
    ...(reminders ? [today(say(reminders))] : []),
  ]
}

function openRuns({ status }: TrayState, actions: TrayActions): Item[] {
  const item = (run: RunView): Item => {
    const name = menuText(run.jobName)
    const waits = run.outcome === 'waiting'
    return {
      label: waits ? t('Waiting: {name}', { name }) : t('Running: {name}', { name }),
      submenu: [
        ...(waits ? [{ label: menuText(run.reason, 100), enabled: false }] : []),
        { label: t('Show'), click: () => actions.show(logRoute(run.jobId, run.id)) },
        { label: t('Stop'), click: () => actions.call('runs.stop', { jobId: run.jobId, runId: run.id }) },
      ],
    }
  }
  const group = (outcome: RunView['outcome'], total: number): Item[] =>
    capped(status.open.filter((run) => run.outcome === outcome).map(item), total, actions)
  return [...group('running', status.runningCount), ...group('waiting', status.waitingCount)]
}

function slotLabel({ jobName, due, skipped, paused, willWait, remedy }: UpcomingSlot, state: TrayState): string {
  const slot = `${format(due, state, { timeStyle: 'short' })}  ${menuText(jobName)}`
  if (skipped) return t('{slot} (skipped)', { slot })
  if (paused) return t('{slot} (paused)', { slot })
  if (remedy) return t('{slot} ({remedy})', { slot, remedy: menuText(remedy) })
  return willWait ? t('{slot} (will wait: {reason})', { slot, reason: menuText(willWait) }) : slot
}

function moves(slot: UpcomingSlot, state: TrayState, actions: TrayActions): Item[] {
  const { status } = state
  const { jobId: job, jobName, due } = slot
  const localMs = toLocal(status.zone, due)
  const isToday = daysAhead(due, state) === 0
  return [
    ...moveSteps(slot, toInstant(status.zone, localMs + DAY_MS), isToday).map(({ label, to }) => ({
      label: say(label),
      click: () => actions.call('jobs.move', { job, due, to }),
    })),
    { label: t('Move to…'), click: () => actions.askTime({ purpose: 'move', name: jobName, id: job, due }) },
  ]
}

function slotMenu(slot: UpcomingSlot, state: TrayState, actions: TrayActions): Item[] {
  const { jobId: job, due } = slot
  const isReminder = slot.kind === 'reminder'
  const runNow = { label: t('Run now'), click: () => actions.call('jobs.run', { job }) }
  const own = isReminder ? [] : [runNow]
  if (slot.skipped) return [...own, { label: t('Unskip'), click: () => actions.call('jobs.unskip', { job, due }) }]
  const done = { label: t('Done already'), click: () => actions.call('jobs.done', { job, due }) }
  const skip = { label: t('Skip'), click: () => actions.call('jobs.skip', { job, due }) }
  const pause = { label: t('Pause'), click: () => actions.call('timers.pause', { job }) }
  return [
    ...own,
    ...(slot.isNext && isReminder ? [done] : []),
    ...(slot.canPause ? [pause, ...timerMenu(job, actions)] : [skip]),
    separator,
    ...moves(slot, state, actions),
  ]
}

function timerMenu(job: string, actions: TrayActions): Item[] {
  return [
    { label: t('Restart'), click: () => actions.call('timers.restart', { job }) },
    { label: t('Delete'), click: () => actions.call('jobs.remove', { jobs: [job] }) },
  ]
}

/** What has no time: paused timers, and the reminders that wait on Today. */
function timeless({ timers, undatedCount: count }: TrayState, actions: TrayActions): Item[] {
  const paused = timers.flatMap(({ jobId: job, name, leftMs }) => {
    if (leftMs === undefined) return []
    const resume = { label: t('Resume'), click: () => actions.call('timers.resume', { job }) }
    const label = t('{name} (paused, {length} left)', { name: menuText(name), length: duration(leftMs, 2) })
    return { label, submenu: [resume, ...timerMenu(job, actions)] }
  })
  const label = t('{count, plural, one {# reminder} other {# reminders}} with no time yet', { count })
  return [
    ...capped(paused, paused.length, actions),
    ...(count > 0 ? [{ label, click: () => actions.show('#/today') }] : []),
  ]
}

/** Each job once, under the name of its day. */
function nextSlots(state: TrayState, actions: TrayActions): Item[] {
  if (state.slots.length === 0) return [{ label: t('Nothing is scheduled'), enabled: false }]
  const days = state.slots.map(({ due }) => say(capitalized(dayName(due, state))))
  return state.slots.flatMap((slot, index) => [
    ...(days[index] === days[index - 1] ? [] : [{ label: days[index], enabled: false }]),
    { label: slotLabel(slot, state), submenu: slotMenu(slot, state, actions) },
  ])
}

/** The end is worked out at the click, since the menu may have been built long before. */
function breaks(startUntil: (untilMs: number) => void): Item[] {
  return BREAKS_MS.map((ms) => ({
    label: t('For {length}', { length: duration(ms) }),
    click: () => startUntil(Date.now() + ms),
  }))
}

function pause(state: TrayState, actions: TrayActions): Item[] {
  const paused = state.status.scriptsPaused
  if (!paused) {
    if (hasOnlyReminders(state.status)) return []
    const timed = breaks((until) => actions.call('jobs.pause', { until }))
    const forGood = { label: t('Until I resume'), click: () => actions.call('jobs.pause', {}) }
    return [{ label: t('Pause scripts'), submenu: [...timed, forGood] }]
  }
  const label = paused.until
    ? t('Scripts are paused until {when}', { when: when(paused.until, state) })
    : t('Scripts are paused')
  return [
    { label, enabled: false },
    { label: t('Resume scripts'), click: () => actions.call('jobs.resume', {}) },
  ]
}

function quiet(state: TrayState, actions: TrayActions): Item[] {
  const { status, settings, nowMs } = state
  const setUntil = (quietUntil: number | null): void => actions.call('settings.update', { quietUntil })
  const typed = { label: t('Until…'), click: () => actions.askTime({ purpose: 'quiet' }) }
  return [
    {
      label: status.quietUntil
        ? t('Quiet until {when}', { when: when(status.quietUntil, state) })
        : t('Quiet reminders'),
      submenu: [...breaks(setUntil), typed],
    },
    // Quiet hours are a setting, and do not end here.
    ...((settings.quietUntil ?? 0) > nowMs ? [{ label: t('End quiet'), click: () => setUntil(null) }] : []),
  ]
}

export function trayMenu(state: TrayState, actions: TrayActions): Item[] {
  const startsAtLogin = state.settings.startAtLogin === true
  const groups: Item[][] = [
    [
      { label: t('Quick add…'), accelerator: state.shortcut, registerAccelerator: false, click: actions.quickAdd },
      ...(state.shortcutProblem ? [{ label: t('Fix the shortcut…'), click: () => actions.show('#/settings') }] : []),
      // Not a submenu, which some panels open only on a third click.
      ...TIMERS_MS.map((ms) => ({
        label: t('Remind me in {length}', { length: duration(ms) }),
        click: () => actions.remindIn(ms),
      })),
    ],
    [...attention(state, actions), ...openRuns(state, actions), ...timeless(state, actions)],
    nextSlots(state, actions),
    [
      ...quiet(state, actions),
      ...pause(state, actions),
      {
        label: t('Start at login'),
        type: 'checkbox',
        checked: startsAtLogin,
        click: () => actions.call('settings.update', { startAtLogin: !startsAtLogin }),
      },
    ],
    [
      { label: t('Open Tickwheel'), click: () => actions.show() },
      { label: t('Quit'), click: actions.quit },
    ],
  ]
  return groups.filter((group) => group.length > 0).flatMap((group, index) => (index ? [separator, ...group] : group))
}
