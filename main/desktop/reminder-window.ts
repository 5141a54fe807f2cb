import { screen, type BrowserWindow, type Rectangle } from 'electron'
import { HOUR_MS, SECOND_MS } from '../../shared/duration'
import { wantsAnswer } from '../../shared/inbox'
import { t } from '../../shared/messages/say'
import type { EngineLink } from './engine-link'
import type { OnFailure } from './page-failure'
import { isWayland, openPopup, popupHeight, send, zoomed } from './page-window'

const WIDTH = 440
const FIRST_HEIGHT = 160
const MARGIN = 16
const REOPEN_DELAY_MS = 2 * SECOND_MS

/** A right-hand corner of the screen: the one that the system's notifications usually leave free. */
function place(width: number, wantedHeight: number): Rectangle {
  const area = screen.getPrimaryDisplay().workArea
  const height = Math.min(wantedHeight, area.height - 2 * MARGIN)
  const y = process.platform === 'win32' ? area.y + MARGIN : area.y + area.height - height - MARGIN
  return { x: area.x + area.width - width - MARGIN, y, width, height }
}

/** Open exactly while the inbox holds a reminder that wants an answer. It never takes the keyboard. */
export class ReminderWindow {
  private window?: BrowserWindow
  /** Doubles while the window keeps failing, and starts afresh once it has been drawn. */
  private reopenDelayMs = REOPEN_DELAY_MS

  constructor(
    private readonly engine: EngineLink,
    private readonly onFailure: OnFailure,
  ) {
    engine.subscribe((event) => {
      if (event.type !== 'reminder' || !this.window?.isVisible()) return
      // A Wayland window cannot raise itself.
      if (!isWayland()) this.window.moveTop()
      send(this.window, event)
    })
    // The corner moves when a screen is plugged in or out.
    const replace = (): void => {
      if (this.window) this.window.setBounds(place(this.window.getBounds().width, this.window.getBounds().height))
    }
    screen.on('display-added', replace).on('display-removed', replace).on('display-metrics-changed', replace)
  }

  async update(): Promise<void> {
    const { items } = await this.engine.ask('inbox.list', {})
    if (items.some(wantsAnswer)) this.window ??= this.open()
    else {
      const window = this.window
      this.window = undefined
      window?.destroy()
    }
  }

  /** The page's first measurement also shows the window, so that it never appears empty. */
  fit(window: BrowserWindow, height: number): void {
    if (window !== this.window) return
    this.reopenDelayMs = REOPEN_DELAY_MS
    window.setBounds(place(zoomed(window, WIDTH), zoomed(window, popupHeight(height))))
    if (!window.isVisible()) window.showInactive()
  }

  private open(): BrowserWindow {
    const options = { title: t('Tickwheel reminders'), focusable: false, ...place(WIDTH, FIRST_HEIGHT) }
    const window = openPopup('#/reminders', options, this.onFailure)
    window.on('closed', () => {
      if (this.window !== window) return
      // Its renderer died, or something else closed it. That is no answer.
      this.window = undefined
      setTimeout(() => this.engine.isConnected && this.update().catch(console.error), this.reopenDelayMs)
      this.reopenDelayMs = Math.min(2 * this.reopenDelayMs, HOUR_MS)
    })
    return window
  }
}
