import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import { say, t } from '../../shared/messages/say'
import { msg } from '../../shared/messages/text'
import type { MainWindow } from './main-window'
import { clipboardItems } from './menu-text'
import type { EntryWindow } from './entry-window'

const VIEWS = {
  today: msg('Today'),
  upcoming: msg('Upcoming'),
  timeline: msg('Timeline'),
  history: msg('History'),
  jobs: msg('Jobs'),
  backups: msg('Backups'),
}
const separator: Item = { type: 'separator' }

interface Parts {
  main: MainWindow
  quickEntry: EntryWindow
  quit(): void
}

export function setApplicationMenu({ main, quickEntry, quit }: Parts, onlyReminders: boolean): void {
  const isMac = process.platform === 'darwin'
  const go = (label: string, route: string, key: string): Item => ({
    label,
    accelerator: `CommandOrControl+${key}`,
    click: () => main.show(route),
  })
  const settings = go(t('Settings…'), '#/settings', ',')
  const quitItem: Item = { label: t('Quit Tickwheel'), accelerator: 'CommandOrControl+Q', click: quit }
  const hiding: Item[] = [
    { role: 'hide', label: t('Hide Tickwheel') },
    { role: 'hideOthers', label: t('Hide Others') },
    { role: 'unhide', label: t('Show All') },
  ]

  const macApp: Item = {
    label: app.name,
    submenu: [
      { role: 'about', label: t('About Tickwheel') },
      separator,
      settings,
      separator,
      { role: 'services', label: t('Services') },
      ...hiding,
      separator,
      quitItem,
    ],
  }
  const file: Item = {
    label: t('&File'),
    submenu: [
      go(onlyReminders ? t('New Reminder…') : t('New Job…'), '#/new', 'N'),
      { label: t('Quick Add…'), click: () => quickEntry.show() },
      separator,
      go(t('Import…'), '#/import', 'I'),
      go(t('Export…'), '#/export', 'E'),
      separator,
      ...(isMac ? [] : [settings, separator]),
      { role: 'close', label: t('Close Window') },
      ...(isMac ? [] : [quitItem]),
    ],
  }
  const edit: Item = {
    label: t('&Edit'),
    submenu: [
      { role: 'undo', label: t('Undo') },
      { role: 'redo', label: t('Redo') },
      separator,
      ...clipboardItems(true),
    ],
  }
  const views = onlyReminders ? { ...VIEWS, jobs: msg('Reminders') } : VIEWS
  const view: Item = {
    label: t('&View'),
    submenu: [
      ...Object.entries(views).map(([name, label], index) => go(say(label), `#/${name}`, String(index + 1))),
      separator,
      { role: 'resetZoom', label: t('Actual Size') },
      { role: 'zoomIn', label: t('Zoom In') },
      // The role's own key is Plus, which on most keyboards also takes Shift.
      { role: 'zoomIn', accelerator: 'CommandOrControl+=', visible: false },
      { role: 'zoomOut', label: t('Zoom Out') },
      separator,
      { role: 'togglefullscreen', label: t('Toggle Full Screen') },
      ...(app.isPackaged ? [] : ([separator, { role: 'reload' }, { role: 'toggleDevTools' }] satisfies Item[])),
    ],
  }
  const menus: Item[] = [file, edit, view]

  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() })
  const help: Item = { label: t('&Help'), submenu: [{ role: 'about', label: t('About Tickwheel') }] }
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(isMac ? [macApp, ...menus, { role: 'windowMenu', label: t('Window') }] : [...menus, help]),
  )
}
