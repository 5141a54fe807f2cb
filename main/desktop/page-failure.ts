// A window whose page has died, or never came up, could only stay blank. It says so, and is then given up.
import { dialog, type BrowserWindow } from 'electron'
import { t } from '../../shared/messages/say'
import { messageOf } from '../../shared/problem'
import { Updated, wasUpdated } from '../system/build'
import type { Platform } from '../system/platform'

/** A newer navigation took over, which is no failure. */
const ABORTED = -3

export type OnFailure = (cause: string) => void

/** Calls back once, with the cause. */
export function onPageFailure(window: BrowserWindow, listener: OnFailure): void {
  const { webContents } = window
  let hasFailed = false
  const fail = (cause: string): void => {
    if (hasFailed || window.isDestroyed()) return
    hasFailed = true
    console.error(`${window.getTitle()}: ${cause}`)
    // Electron does not allow a window to be destroyed from inside its own event.
    setImmediate(() => window.isDestroyed() || listener(wasUpdated() ? messageOf(new Updated()) : cause))
  }
  const failToLoad = (cause: string): void => fail(t('Its page could not be loaded ({cause}).', { cause }))

  webContents.on('render-process-gone', (_event, { reason }) => {
    fail(t('Its process ended ({reason}).', { reason }))
  })
  webContents.on('did-fail-load', (_event, code, description) => {
    if (code !== ABORTED) failToLoad(description)
  })
  // A page also counts as loaded when its script is missing or throws. The script's last step sets this attribute.
  webContents.on('did-finish-load', () => {
    void webContents.executeJavaScript('document.documentElement.hasAttribute("data-started")').then(
      (hasStarted) => hasStarted || failToLoad(t('its script did not run')),
      () => {},
    )
  })
}

/** For small windows, which have no room for a dialog. One that fails at each try says so once. */
export function failureNotifier(platform: Platform): OnFailure {
  let lastCause: string | undefined
  return (cause) => {
    if (cause === lastCause) return
    lastCause = cause
    platform.notify({ title: t('A window of Tickwheel stopped working'), body: cause }).catch(console.error)
  }
}

/** Whether the user wants the window again. The dialog has a parent: on macOS one without stops the scheduler. */
export async function offerReopening(window: BrowserWindow, cause: string): Promise<boolean> {
  const message = t('The window stopped working')
  window.show()
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    title: message,
    message,
    detail: `${cause}\n${t('Your reminders and jobs go on.')}`,
    buttons: [t('Close'), t('Open it again')],
    cancelId: 0,
    defaultId: 1,
    noLink: true,
  })
  return response === 1
}
