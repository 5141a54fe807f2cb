import { screen, type BrowserWindow, type Display, type Rectangle } from 'electron'
import { say } from '../../shared/messages/say'
import type { Text } from '../../shared/messages/text'
import type { OnFailure } from './page-failure'
import { navigate, openPopup, popupHeight, zoomed } from './page-window'

const WIDTH = 640
const FIRST_HEIGHT = 92

function boundsIn(area: Rectangle, width: number, height: number): Rectangle {
  const top = Math.round(area.height / 5)
  const size = { width: Math.min(width, area.width), height: Math.min(height, area.height - top) }
  return { x: area.x + Math.round((area.width - size.width) / 2), y: area.y + top, ...size }
}

/**
 * A small window with one field, over whatever the user is doing. A page takes a moment to load, and keys typed
 * meanwhile would be lost. So the window can be loaded ahead, and closing it only hides it.
 */
export class EntryWindow {
  private window?: BrowserWindow
  private height = FIRST_HEIGHT

  constructor(
    private readonly title: Text,
    private readonly route: string,
    private readonly onFailure: OnFailure,
  ) {}

  prepare(route: string = this.route): BrowserWindow {
    if (this.window) return this.window
    // A page that is painted counts as visible, and would keep its clocks running.
    const window = openPopup(route, { title: say(this.title), paintWhenInitiallyHidden: false }, this.onFailure)
    window.on('close', (event) => {
      event.preventDefault()
      window.hide()
      navigate(window, this.route)
    })
    window.on('closed', () => (this.window = undefined))
    return (this.window = window)
  }

  /** Without a route, it shows what it holds already. */
  show(route?: string): void {
    if (route && this.window) navigate(this.window, route)
    const window = this.prepare(route)
    if (!window.isVisible()) this.place(window, screen.getDisplayNearestPoint(screen.getCursorScreenPoint()))
    window.show()
    window.focus()
  }

  fit(window: BrowserWindow, height: number): void {
    if (window !== this.window) return
    this.height = height
    this.place(window, screen.getDisplayMatching(window.getBounds()))
  }

  private place(window: BrowserWindow, { workArea }: Display): void {
    window.setBounds(boundsIn(workArea, zoomed(window, WIDTH), zoomed(window, popupHeight(this.height))))
  }
}
