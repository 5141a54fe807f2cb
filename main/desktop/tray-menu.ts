// What the tray shows for a state. It holds no Electron, so it is tested without.
import type { MenuItemConstructorOptions as Item } from 'electron'
import type { CallName, Input } from '../../shared/api'
import { DAY_MS, durationWords, HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { wantsAnswer } from '../../shared/inbox'
import type { InboxItem } from '../../shared/run'
import type { RunView, Status, UpcomingSlot } from '../../shared/views'
import { counted } from '../../shared/words'
import { menuText } from './menu-text'

export const SLOTS_SHOWN = 5
const MOST_PER_GROUP = 5
const REMINDER_PRESETS_MS = [5, 15, 30, 60].map((minutes) => minutes * MINUTE_MS)
const PAUSES_MS = [30 * MINUTE_MS, HOUR_MS, 2 * HOUR_MS, 8 * HOUR_MS, DAY_MS]

export interface TrayState {
  status: Status
  slots: UpcomingSlot[]
  inbox: InboxItem[]
  startAtLogin: boolean
  /** The accelerator of quick entry, where it works. */
  shortcut?: string
  shortcutProblem?: string
  nowMs: number
  locale: string
}

export interface TrayActions {
  call<Name extends CallName>(name: Name, input: Input<Name>): void
  remindIn(delayMs: number): void
  pauseFor(lengthMs: number): void
  show(route?: string): void
  quickAdd(): void
  quit(): void
}

export type TrayIcon = 'idle' | 'running' | 'waiting' | 'paused' | 'reminder' | 'failed'

const separator: Item = { type: 'separator' }
const troubles = (state: TrayState): InboxItem[] =>
  state.inbox.filter((item) => item.kind !== 'reminder' && item.snoozedUntil === undefined)
const reminderCount = (state: TrayState): number => state.inbox.filter(wantsAnswer).length

/** The most pressing thing. The tooltip holds no user's text, since some panels read it as markup. */
export function trayLook(state: TrayState): { icon: TrayIcon; tooltip: string } {
  const { storageProblem, runningCount, waitingCount, scriptsPaused } = state.status
  const look = (icon: TrayIcon, words: string) => ({ icon, tooltip: `Tickwheel: ${words}` })
  if (storageProblem || troubles(state).length > 0) return look('failed', 'something needs attention')
  if (reminderCount(state) > 0) return look('reminder', `${counted(reminderCount(state), 'reminder')} to answer`)
  if (runningCount > 0) return look('running', `${counted(runningCount, 'job')} running`)
  if (scriptsPaused) return look('paused', 'scripts are paused')
  if (waitingCount > 0) return look('waiting', `${counted(waitingCount, 'job')} waiting`)
  return { icon: 'idle', tooltip: 'Tickwheel' }
}

/** "14:20" today, "Thu 14:20" within the week, and a date beyond that. */
function when(ms: number, { nowMs, locale, status }: TrayState): string {
  const format = (at: number, options: Intl.DateTimeFormatOptions): string =>
    new Date(at).toLocaleString(locale, { ...options, timeZone: status.zone })
  const isSame = (options: Intl.DateTimeFormatOptions): boolean => format(ms, options) === format(nowMs, options)
  const time = format(ms, { timeStyle: 'short' })
  if (isSame({ dateStyle: 'short' })) return time
  if (ms - nowMs < 6 * DAY_MS) return `${format(ms, { weekday: 'short' })} ${time}`
  const year = isSame({ year: 'numeric' }) ? undefined : 'numeric'
  return `${format(ms, { day: 'numeric', month: 'short', year })} ${time}`
}

function logRoute(job: string | undefined, run: string | undefined): string {
  if (!job) return '#/today'
  return `#/history?${new URLSearchParams(run ? { job, run } : { job })}`
}

function capped(items: Item[], total: number, actions: TrayActions): Item[] {
  const shown = items.slice(0, MOST_PER_GROUP)
  const rest = total - shown.length
  return rest > 0 ? [...shown, { label: `and ${rest} more…`, click: () => actions.show('#/today') }] : shown
}

function attention(state: TrayState, actions: TrayActions): Item[] {
  const { storageProblem } = state.status
  const today = (label: string): Item => ({ label, click: () => actions.show('#/today') })
  const items = troubles(state).map((item) => ({
    label: `⚠ ${menuText(item.title, 64)}`,
    click: () => actions.show(logRoute(item.jobId, item.runId)),
  }))
  return [
    ...(storageProblem ? [today(`⚠ ${menuText(storageProblem, 64)}`)] : []),
    ...capped(items, items.length, actions),
    ...(reminderCount(state) > 0 ? [today(`${counted(reminderCount(state), 'reminder')} to answer`)] : []),
  ]
}

function openRuns({ status }: TrayState, actions: TrayActions): Item[] {
  const item = (run: RunView): Item => ({
    label: `${run.outcome === 'running' ? 'Running' : 'Waiting'}: ${menuText(run.jobName)}`,
    submenu: [
      ...(run.outcome === 'waiting' ? [{ label: menuText(run.reason, 100), enabled: false }] : []),
      { label: 'Show', click: () => actions.show(logRoute(run.jobId, run.id)) },
      { label: 'Stop', click: () => actions.call('runs.stop', { jobId: run.jobId, runId: run.id }) },
    ],
  })
  const group = (outcome: RunView['outcome'], total: number): Item[] =>
    capped(status.open.filter((run) => run.outcome === outcome).map(item), total, actions)
  return [...group('running', status.runningCount), ...group('waiting', status.waitingCount)]
}

function nextSlots(state: TrayState, actions: TrayActions): Item[] {
  if (state.slots.length === 0) return [{ label: 'Nothing is scheduled', enabled: false }]
  return state.slots.map(({ jobId: job, jobName, due, skipped, paused, willWait }) => {
    const note = skipped ? 'skipped' : paused ? 'paused' : willWait && `will wait: ${menuText(willWait)}`
    return {
      label: `${when(due, state)}  ${menuText(jobName)}${note ? ` (${note})` : ''}`,
      submenu: [
        { label: 'Run now', click: () => actions.call('jobs.run', { job }) },
        skipped
          ? { label: 'Undo skip', click: () => actions.call('jobs.unskip', { job, due }) }
          : { label: 'Skip', click: () => actions.call('jobs.skip', { job, due }) },
      ],
    }
  })
}

function pause(state: TrayState, actions: TrayActions): Item[] {
  const paused = state.status.scriptsPaused
  if (paused)
    return [
      { label: `Scripts are paused${paused.until ? ` until ${when(paused.until, state)}` : ''}`, enabled: false },
      { label: 'Resume scripts', click: () => actions.call('jobs.resume', {}) },
    ]
  const timed = PAUSES_MS.map((ms) => ({ label: `For ${durationWords(ms)}`, click: () => actions.pauseFor(ms) }))
  const forGood = { label: 'Until I resume', click: () => actions.call('jobs.pause', {}) }
  return [{ label: 'Pause scripts', submenu: [...timed, forGood] }]
}

export function trayMenu(state: TrayState, actions: TrayActions): Item[] {
  const groups: Item[][] = [
    [
      { label: 'Quick add…', accelerator: state.shortcut, registerAccelerator: false, click: actions.quickAdd },
      ...(state.shortcutProblem ? [{ label: 'Fix the shortcut…', click: () => actions.show('#/settings') }] : []),
      // Not a submenu, which some panels open only on a third click.
      ...REMINDER_PRESETS_MS.map((ms) => ({
        label: `Remind me in ${durationWords(ms)}`,
        click: () => actions.remindIn(ms),
      })),
    ],
    [...attention(state, actions), ...openRuns(state, actions)],
    nextSlots(state, actions),
    [
      ...pause(state, actions),
      {
        label: 'Start at login',
        type: 'checkbox',
        checked: state.startAtLogin,
        click: () => actions.call('settings.update', { startAtLogin: !state.startAtLogin }),
      },
    ],
    [
      { label: 'Open Tickwheel', click: () => actions.show() },
      { label: 'Quit', click: actions.quit },
    ],
  ]
  return groups.filter((group) => group.length > 0).flatMap((group, index) => (index ? [separator, ...group] : group))
}
