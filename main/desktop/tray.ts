import { join } from 'node:path'
import { app, Menu, nativeImage, powerMonitor, Tray, type NativeImage } from 'electron'
import { displayLocale, timeRoute } from '../../shared/api/desktop'
import { HOUR_MS, SECOND_MS } from '../../shared/duration'
import { t } from '../../shared/messages/say'
import { duration } from '../../shared/messages/text'
import { messageOf } from '../../shared/problem'
import { newTimer, onceAt } from '../../shared/reminders'
import type { Platform } from '../system/platform'
import type { EngineLink } from './engine-link'
import { follow } from './follow'
import type { MainWindow } from './main-window'
import type { EntryWindow } from './entry-window'
import type { Shortcut } from './shortcut'
import { SLOTS_SHOWN, trayMenu, type TrayActions } from './tray-menu'
import { trayLook, type TrayIcon, type TrayState } from './tray-state'

/** However many jobs there are and however often they fire, the tray takes little of the scheduler's thread. */
const restMs = (tookMs: number): number => Math.min(Math.max(SECOND_MS, 20 * tookMs), 3 * SECOND_MS)

interface Parts {
  engine: EngineLink
  platform: Platform
  main: MainWindow
  quickEntry: EntryWindow
  timePrompt: EntryWindow
  shortcut: Shortcut
  quit(): void
}

/** macOS tints a template to suit its bar. Other panels do not tell their colour, so those icons bring their own. */
function image(icon: TrayIcon): NativeImage {
  const name = process.platform === 'darwin' ? `${icon}Template` : icon
  return nativeImage.createFromPath(join(app.getAppPath(), 'build', 'tray', `${name}.png`))
}

async function readState({ engine, shortcut }: Parts): Promise<TrayState> {
  const [status, slots, timers, undated, inbox, settings] = await Promise.all([
    engine.ask('status', {}),
    engine.ask('upcoming.next', { limit: SLOTS_SHOWN }),
    engine.ask('timers.list', {}),
    engine.ask('reminders.undated', { limit: 0 }),
    engine.ask('inbox.list', {}),
    engine.ask('settings.get', {}),
  ])
  return {
    status,
    slots,
    timers,
    undatedCount: undated.total,
    inbox: inbox.items,
    settings,
    shortcut: shortcut.active,
    shortcutProblem: shortcut.problem,
    nowMs: Date.now(),
    // The one that the window uses.
    locale: displayLocale(app.getLocale()),
  }
}

function trayActions({ engine, platform, main, quickEntry, timePrompt, quit }: Parts): TrayActions {
  /** A menu has nowhere to show an error. */
  function attempt(work: Promise<unknown>): void {
    work
      .catch((error: unknown) => platform.notify({ title: t('Tickwheel could not do that'), body: messageOf(error) }))
      .catch(console.error)
  }

  async function remindIn(delayMs: number): Promise<void> {
    const schedule = onceAt(Date.now() + delayMs)
    const settings = await engine.ask('settings.get', {})
    const name = t('Timer for {length}', { length: duration(delayMs) })
    await engine.ask('jobs.save', { job: { name, schedule, action: newTimer(settings, delayMs) } })
    if (settings.startAtLogin !== null) return
    const body = t('Reminders ring only while Tickwheel is running. Turn on “Start at login” in its menu.')
    platform
      .notify({ title: t('{name} is set', { name }), body, onAnswer: () => main.show('#/today') })
      .catch(console.error)
  }

  return {
    call: (name, input) => attempt(engine.ask(name, input)),
    remindIn: (delayMs) => attempt(remindIn(delayMs)),
    askTime: (request) => timePrompt.show(timeRoute(request)),
    show: (route) => main.show(route),
    quickAdd: () => quickEntry.show(),
    quit,
  }
}

/** On a desktop with no tray this shows nothing and fails at nothing. Returns a way to bring it up to date. */
export function showTray(parts: Parts): () => void {
  const tray = new Tray(image('idle'))
  const actions = trayActions(parts)
  let shownIcon: TrayIcon = 'idle'
  let shownMenu = ''
  let hourly: NodeJS.Timeout | undefined
  let countdown: NodeJS.Timeout | undefined

  function showLook(state: TrayState): void {
    const { icon, tooltip, changesInMs } = trayLook({ ...state, nowMs: Date.now() })
    if (icon !== shownIcon) tray.setImage(image((shownIcon = icon)))
    tray.setToolTip(tooltip)
    clearTimeout(countdown)
    if (changesInMs) countdown = setTimeout(showLook, changesInMs, state)
  }

  async function update(): Promise<void> {
    const state = await readState(parts)
    showLook(state)

    // Setting the menu disturbs it if it is open, so it is set only when its words or their targets have changed.
    const template = trayMenu(state, actions)
    const targets = [state.slots, state.status.open.map((run) => run.id), state.inbox.map((item) => item.runId)]
    const menu = JSON.stringify([template, targets])
    if (menu !== shownMenu) tray.setContextMenu(Menu.buildFromTemplate(template))
    shownMenu = menu

    // "Thu 09:00" becomes "09:00" at midnight, with no event.
    clearTimeout(hourly)
    hourly = setTimeout(refresh, HOUR_MS - (Date.now() % HOUR_MS))
  }

  const refresh = follow(parts.engine, ['jobs', 'runs', 'inbox', 'settings'], update, restMs)
  powerMonitor.on('resume', refresh)
  // On macOS a click opens the menu, and on Linux a panel sends its own choice of gesture.
  if (process.platform === 'win32') tray.on('click', () => tray.popUpContextMenu())
  if (process.platform === 'linux') tray.on('click', () => parts.main.show())
  return refresh
}
