// The desktop app's entry, and the order in which it starts.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { app, dialog, nativeTheme, powerMonitor, systemPreferences } from 'electron'
import { chooseLanguage } from '../../shared/messages/languages'
import { currentLanguage, t, useLanguage } from '../../shared/messages/say'
import { msg } from '../../shared/messages/text'
import { messageOf } from '../../shared/problem'
import { hasOnlyReminders } from '../../shared/reminders'
import { dataFolder } from '../system/paths'
import { setApplicationMenu } from './application-menu'
import { desktopHandlers } from './desktop-calls'
import { electronPlatform } from './electron-platform'
import { EngineLink } from './engine-link'
import { follow } from './follow'
import { carryCalls } from './ipc'
import { APP_ID, handOverToCommandLine, readArguments } from './launch'
import { LoginItem, wasOpenedAtLogin } from './login-item'
import { MainWindow } from './main-window'
import { EntryWindow } from './entry-window'
import { failureNotifier } from './page-failure'
import { setUpQuitting } from './quitting'
import { ReminderWindow } from './reminder-window'
import { lockDown, servePages } from './security'
import { Shortcut } from './shortcut'
import { showTray } from './tray'

async function start(home: string, hidden: boolean): Promise<void> {
  servePages()
  const platform = electronPlatform()
  const engine = new EngineLink(home, platform)
  const main = new MainWindow(platform)
  const onPopupFailure = failureNotifier(platform)
  const quickEntry = new EntryWindow(msg('Tickwheel quick entry'), '#/quick', onPopupFailure)
  const timePrompt = new EntryWindow(msg('Tickwheel: choose a time'), '#/time', onPopupFailure)
  const reminders = new ReminderWindow(engine, onPopupFailure)
  const shortcut = new Shortcut(() => quickEntry.show(), platform, main)
  const loginItem = new LoginItem()
  const quit = setUpQuitting(engine, main)

  let menuLanguage: string | undefined
  let onlyReminders = true
  let refreshTray: (() => void) | undefined
  function showMenus(): void {
    menuLanguage = currentLanguage()
    setApplicationMenu({ main, quickEntry, quit }, onlyReminders)
    refreshTray ??= showTray({ engine, platform, main, quickEntry, timePrompt, shortcut, quit })
    refreshTray()
  }

  const applySettings = async (): Promise<void> => {
    const settings = await engine.ask('settings.get', {})
    await useLanguage(chooseLanguage(settings.language, app.getPreferredSystemLanguages()))
    nativeTheme.themeSource = settings.theme
    shortcut.set(settings.shortcut)
    if (shortcut.active) quickEntry.prepare()
    loginItem.set(settings.startAtLogin)
    if (menuLanguage !== currentLanguage()) showMenus()
  }

  const followKinds = async (): Promise<void> => {
    const before = onlyReminders
    onlyReminders = hasOnlyReminders(await engine.ask('status', {}))
    if (onlyReminders !== before) showMenus()
  }

  engine.subscribe((event) => event.type === 'navigate' && main.show(event.route))
  powerMonitor.on('resume', () => engine.reconcile())
  powerMonitor.on('unlock-screen', () => engine.reconcile())
  carryCalls(engine, desktopHandlers({ main, quickEntry, timePrompt, reminders, shortcut, loginItem, applySettings }))
  app.on('second-instance', (_event, _argv, _folder, request) => answer(request as Request))

  await engine.connect()
  await applySettings()
  follow(engine, ['settings'], applySettings)
  follow(engine, ['jobs'], followKinds, (tookMs) => 10 * tookMs)
  follow(engine, ['inbox'], () => reminders.update())
  app.on('activate', () => main.show())
  answer({ hidden, quick: launch.quick })

  function answer(request: Request): void {
    if (request.quick) quickEntry.show()
    else if (!request.hidden) main.show()
  }
}

/** Nothing is scheduling at this point, so a dialog holds nothing up. */
async function giveUp(error: unknown): Promise<void> {
  console.error(t('Tickwheel cannot start: {cause}', { cause: messageOf(error) }))
  await app.whenReady()
  const message = t('Tickwheel cannot start')
  await dialog.showMessageBox({ type: 'error', message, detail: messageOf(error), buttons: [t('Quit')], defaultId: 0 })
  app.exit(1)
}

async function boot(): Promise<void> {
  if (launch.dataFolder) process.env.TICKWHEEL_HOME = launch.dataFolder
  const home = dataFolder()
  // Electron allows one instance for each profile, so a data folder of one's own gets a profile of its own.
  const profile = process.env.TICKWHEEL_HOME ? join(home, 'desktop') : join(app.getPath('appData'), 'tickwheel-desktop')
  mkdirSync(profile, { recursive: true, mode: 0o700 })
  app.setPath('userData', profile)
  if (!app.requestSingleInstanceLock({ hidden: launch.hidden, quick: launch.quick })) return app.exit(0)

  if (process.platform === 'win32') app.setAppUserModelId(APP_ID)
  // App Nap delays the timers of an app with no window in view. A power-save blocker would also keep the Mac awake.
  if (process.platform === 'darwin') systemPreferences.setUserDefault('NSAppSleepDisabled', 'boolean', true)
  // Wayland grants global shortcuts only through this portal.
  if (process.platform === 'linux') app.commandLine.appendSwitch('enable-features', 'GlobalShortcutsPortal')
  lockDown()
  // Without a listener, closing the last window would quit.
  app.on('window-all-closed', () => {})
  await app.whenReady()
  await start(home, launch.hidden || wasOpenedAtLogin())
}

// Electron's answer to these is a dialog that stops the scheduler until somebody closes it.
process.on('uncaughtException', (error) => console.error(error))
process.on('unhandledRejection', (error) => console.error(error))
// The terminal that started the app may be gone, and failing to report an error must not be another.
process.stderr.on('error', () => {})

const launch = readArguments(process.argv.slice(process.defaultApp ? 2 : 1))
type Request = Pick<typeof launch, 'hidden' | 'quick'>

if (app.isPackaged && launch.isCommand && process.platform === 'linux') handOverToCommandLine()
else boot().catch(giveUp)
