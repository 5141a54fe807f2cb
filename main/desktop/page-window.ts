import { join } from 'node:path'
import { app, BrowserWindow, nativeTheme, type BrowserWindowConstructorOptions } from 'electron'
import type { ApiEvent } from '../../shared/api'
import { EVENT_CHANNEL } from './channels'
import { onPageFailure, type OnFailure } from './page-failure'
import { PAGE_URL, WEB_PREFERENCES } from './security'

/** A window, not yet shown, that holds the one page at a route. */
export function openPage(route: string, options: BrowserWindowConstructorOptions): BrowserWindow {
  const window = new BrowserWindow({
    show: false,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#19191d' : '#ffffff',
    icon: join(app.getAppPath(), 'build', 'icons', '256x256.png'),
    ...options,
    // Electron writes into this object, and one window's settings must not reach the next.
    webPreferences: { ...WEB_PREFERENCES },
  })
  // The title given here tells the windows apart; the page's own would replace it.
  window.on('page-title-updated', (event) => event.preventDefault())
  // A load that fails is reported by onPageFailure.
  window.loadURL(PAGE_URL + route).catch(() => {})
  return window
}

/** A small frameless window above the others, on whichever workspace is in view. */
export function openPopup(
  route: string,
  options: BrowserWindowConstructorOptions,
  onFailure: OnFailure,
): BrowserWindow {
  const window = openPage(route, {
    frame: false,
    alwaysOnTop: true,
    skipTaskbar: true,
    resizable: false,
    minimizable: false,
    maximizable: false,
    fullscreenable: false,
    acceptFirstMouse: true,
    // A panel floats over full-screen apps and leaves the app in front active.
    ...(process.platform === 'darwin' && { type: 'panel' }),
    ...options,
  })
  onPageFailure(window, (cause) => {
    window.destroy()
    onFailure(cause)
  })
  window.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true })
  if (process.platform !== 'darwin') window.removeMenu()
  return window
}

export function send(window: BrowserWindow, event: ApiEvent): void {
  if (!window.isDestroyed() && !window.webContents.isCrashed()) window.webContents.send(EVENT_CHANNEL, event)
}

/** A page that is still loading would miss the event, so it is loaded at the route instead. */
export function navigate(window: BrowserWindow, route: string): void {
  if (window.webContents.isLoading()) window.loadURL(PAGE_URL + route).catch(() => {})
  else send(window, { type: 'navigate', route })
}

export function isWayland(): boolean {
  return Boolean(process.env.WAYLAND_DISPLAY) && app.commandLine.getSwitchValue('ozone-platform') !== 'x11'
}

/** Enough for three short reminders, or for a typed line with its readings. */
const ROOMY_HEIGHT = 400

/** A Wayland compositor may refuse to resize a window that is already shown, so there a popup starts with room to grow. */
export function popupHeight(contentHeight: number): number {
  return isWayland() ? Math.max(contentHeight, ROOMY_HEIGHT) : contentHeight
}

/** Pages measure in CSS pixels, and zooming the main window zooms them all. */
export function zoomed(window: BrowserWindow, cssPixels: number): number {
  return Math.ceil(cssPixels * window.webContents.getZoomFactor())
}
