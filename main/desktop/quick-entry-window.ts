import { screen, type BrowserWindow, type Rectangle } from 'electron'
import { openPopup, zoomed } from './page-window'

const WIDTH = 640
const FIRST_HEIGHT = 120

function place(area: Rectangle, width: number, height: number): Rectangle {
  const top = Math.round(area.height / 5)
  const size = { width: Math.min(width, area.width), height: Math.min(height, area.height - top) }
  return { x: area.x + Math.round((area.width - size.width) / 2), y: area.y + top, ...size }
}

export class QuickEntryWindow {
  private window?: BrowserWindow

  show(): void {
    if (this.window) return this.window.focus()
    const { workArea } = screen.getDisplayNearestPoint(screen.getCursorScreenPoint())
    this.window = openPopup('#/quick', { title: 'Tickwheel quick entry', ...place(workArea, WIDTH, FIRST_HEIGHT) })
    this.window.on('closed', () => (this.window = undefined))
  }

  /** The page's first measurement also shows the window, so that no key is typed before there is a field. */
  fit(window: BrowserWindow, height: number): void {
    if (window !== this.window) return
    const { workArea } = screen.getDisplayMatching(window.getBounds())
    window.setBounds(place(workArea, zoomed(window, WIDTH), zoomed(window, height)))
    if (window.isVisible()) return
    window.show()
    window.focus()
  }
}
