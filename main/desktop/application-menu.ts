import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import type { MainWindow } from './main-window'
import type { QuickEntryWindow } from './quick-entry-window'

const VIEWS = ['Today', 'Upcoming', 'Timeline', 'History', 'Jobs']
const separator: Item = { type: 'separator' }

interface Parts {
  main: MainWindow
  quickEntry: QuickEntryWindow
  quit(): void
}

export function setApplicationMenu({ main, quickEntry, quit }: Parts): void {
  const isMac = process.platform === 'darwin'
  const go = (label: string, route: string, key: string): Item => ({
    label,
    accelerator: `CommandOrControl+${key}`,
    click: () => main.show(route),
  })
  const settings = go('Settings…', '#/settings', ',')
  const quitItem: Item = { label: 'Quit Tickwheel', accelerator: 'CommandOrControl+Q', click: quit }
  const hiding: Item[] = [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }]

  const macApp: Item = {
    label: app.name,
    submenu: [{ role: 'about' }, separator, settings, separator, { role: 'services' }, ...hiding, separator, quitItem],
  }
  const file: Item = {
    label: '&File',
    submenu: [
      go('New Job…', '#/new', 'N'),
      { label: 'Quick Add…', click: () => quickEntry.show() },
      separator,
      go('Import…', '#/import', 'I'),
      go('Export…', '#/export', 'E'),
      separator,
      ...(isMac ? [] : [settings, separator]),
      { role: 'close', label: 'Close Window' },
      ...(isMac ? [] : [quitItem]),
    ],
  }
  const view: Item = {
    label: '&View',
    submenu: [
      ...VIEWS.map((name, index) => go(name, `#/${name.toLowerCase()}`, String(index + 1))),
      separator,
      { role: 'resetZoom' },
      { role: 'zoomIn' },
      // The role's own key is Plus, which on most keyboards also takes Shift.
      { role: 'zoomIn', accelerator: 'CommandOrControl+=', visible: false },
      { role: 'zoomOut' },
      separator,
      { role: 'togglefullscreen' },
      ...(app.isPackaged ? [] : ([separator, { role: 'reload' }, { role: 'toggleDevTools' }] satisfies Item[])),
    ],
  }
  const menus: Item[] = [file, { role: 'editMenu' }, view]

  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() })
  const help: Item = { label: '&Help', submenu: [{ role: 'about' }] }
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [macApp, ...menus, { role: 'windowMenu' }] : [...menus, help]))
}
