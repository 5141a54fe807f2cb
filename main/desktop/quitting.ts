import { app, BaseWindow, powerMonitor, type Event } from 'electron'
import { SECOND_MS } from '../../shared/duration'
import { t } from '../../shared/messages/say'
import { system } from '../system/system'
import type { EngineLink } from './engine-link'
import type { MainWindow } from './main-window'
import { oneLine } from './menu-text'

/** Longer than a script is given to end by itself. Whatever is left then is recovered as after a crash. */
const GRACE_MS = 30 * SECOND_MS
const MOST_NAMED = 10

/** Ends the engine cleanly, however the app is told to go. Returns the user's Quit, which asks before anything is lost. */
export function setUpQuitting(engine: EngineLink, main: MainWindow): () => void {
  let leaving = false
  let asking = false

  function leave(): void {
    if (leaving) return
    leaving = true
    for (const window of BaseWindow.getAllWindows()) window.hide()
    setTimeout(() => app.exit(1), GRACE_MS)
    engine.close().then(
      () => app.exit(0),
      (error: unknown) => {
        console.error(error)
        app.exit(1)
      },
    )
  }

  async function mayStopRuns(): Promise<boolean> {
    const status = engine.isOwn ? await engine.call('status', {}) : undefined
    if (!status?.ok || status.value.runningCount === 0) return true
    const { open, runningCount } = status.value
    const named = open.filter((run) => run.outcome === 'running').slice(0, MOST_NAMED)
    const rest =
      runningCount > named.length ? [t('and {count, number} more', { count: runningCount - named.length })] : []
    const names = [...named.map((run) => `• ${oneLine(run.jobName)}`), ...rest].join('\n')
    return main.confirm({
      message: t('Quit and stop {runningCount, plural, one {# running job} other {# running jobs}}?', { runningCount }),
      detail: `${names}\n\n${t('Nothing rings or runs until Tickwheel starts again.')}`,
      yes: t('Stop and Quit'),
    })
  }

  async function quit(): Promise<void> {
    if (asking || leaving) return
    asking = true
    try {
      if ((await mayStopRuns()) && (await main.closeToQuit())) leave()
    } finally {
      asking = false
    }
  }

  app.on('before-quit', (event) => {
    event.preventDefault()
    // On macOS this is also the Dock's Quit. Elsewhere only the system sends it, and nobody is there to ask.
    if (process.platform === 'darwin') void quit()
    else leave()
  })
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, leave)
  powerMonitor.on('shutdown', (event?: Event) => {
    event?.preventDefault()
    leave()
  })
  // Windows tells only windows that the session ends. This one is never shown and has no renderer.
  if (process.platform === 'win32') {
    // The process is ended as soon as `session-end` returns, which is too soon to close the engine. So Windows is
    // asked to wait, and goes on once the app has exited.
    const window = new BaseWindow({ show: false, skipTaskbar: true })
    window.on('query-session-end', (event) => {
      // Windows waits for an app with no visible window only if the app gives a reason.
      system.setShutdownReason?.(window.getNativeWindowHandle(), t('Tickwheel is stopping its jobs.'))
      event.preventDefault()
      leave()
    })
  }

  return () => void quit()
}
