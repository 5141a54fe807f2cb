import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app, dialog, Menu, type BrowserWindow } from 'electron'
import { t } from '../../shared/messages/say'
import type { Platform } from '../system/platform'
import { clipboardItems } from './menu-text'
import { offerReopening, onPageFailure } from './page-failure'
import { navigate, openPage } from './page-window'

interface Question {
  message: string
  detail: string
  /** The label of the button that goes ahead. */
  yes: string
}

/** Exists only while it is open: closing it ends its renderer process. */
export class MainWindow {
  private window?: BrowserWindow
  /** Set while a quit waits to hear whether the window has closed. */
  private onClosing?: (hasClosed: boolean) => void

  constructor(private readonly platform: Platform) {}

  show(route?: string): BrowserWindow {
    const window = this.window
    if (!window) return this.open(route ?? '#/today')
    if (route) navigate(window, route)
    if (window.isMinimized()) window.restore()
    window.show()
    window.focus()
    return window
  }

  /** The dialog always has a parent: on macOS one without stops the scheduler until it is answered. */
  async confirm({ message, detail, yes }: Question): Promise<boolean> {
    const parent = this.show()
    parent.show()
    const { response } = await dialog.showMessageBox(parent, {
      type: 'question',
      title: message,
      message,
      detail,
      buttons: [t('Cancel'), yes],
      cancelId: 0,
      defaultId: 1,
      noLink: true,
    })
    return response === 1
  }

  /** False if the user would rather keep unsaved changes. */
  async closeToQuit(): Promise<boolean> {
    const window = this.window
    if (!window) return true
    const hasClosed = await new Promise<boolean>((resolve) => {
      this.onClosing = resolve
      window.once('unresponsive', () => resolve(true))
      window.close()
    })
    this.onClosing = undefined
    return hasClosed
  }

  private open(route: string): BrowserWindow {
    const window = openPage(route, {
      title: 'Tickwheel',
      name: 'main',
      windowStatePersistence: true,
      width: 1180,
      height: 780,
      minWidth: 720,
      minHeight: 480,
    })
    this.window = window
    window.once('ready-to-show', () => window.show())
    window.on('closed', () => {
      this.window = undefined
      if (this.onClosing) this.onClosing(true)
      else void this.explainOnce()
    })
    onPageFailure(window, (cause) => void this.giveUp(window, cause))
    window.webContents.on('will-prevent-unload', () => void this.closeDespiteChanges(window))
    window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
      if (isEditable || selectionText) Menu.buildFromTemplate(clipboardItems(isEditable)).popup({ window })
    })
    return window
  }

  private async giveUp(window: BrowserWindow, cause: string): Promise<void> {
    const wantsItAgain = await offerReopening(window, cause)
    if (wantsItAgain) window.once('closed', () => this.show())
    window.destroy()
  }

  private async closeDespiteChanges(window: BrowserWindow): Promise<void> {
    const question = { message: t('Discard your changes?'), detail: t('They have not been saved.'), yes: t('Discard') }
    if (await this.confirm(question)) window.destroy()
    else this.onClosing?.(false)
  }

  /** With no tray, nothing else would show that the app is still there. */
  private async explainOnce(): Promise<void> {
    try {
      await writeFile(join(app.getPath('userData'), 'closed-once'), '', { flag: 'wx' })
      await this.platform.notify({
        title: t('Tickwheel is still scheduling'),
        body: t('Open it from the tray, or by starting it again.'),
        onAnswer: () => this.show(),
      })
    } catch {
      // It has been said before, or there is no way to say it.
    }
  }
}
