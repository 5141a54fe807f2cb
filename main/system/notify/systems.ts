// Each system's class is imported alone, with no fallback: node-notifier's own choice may try Growl over the network.
import type { ExecFileException } from 'node:child_process'
import type { NotificationCallback } from 'node-notifier'
import { SECOND_MS } from '../../../shared/duration'
import type { Environment } from '../child-environment'
import type { Notice } from '../platform'
import { outputOf, sessionBusCall } from '../programs'

export const BUTTONS = { Done: 'done', Snooze: 'snooze' } as const
/** The action that a Linux desktop reports for a click on the notification itself. */
export const CLICK_ACTION = 'default'
export const ON_SCREEN_SECONDS = 60
const DAEMON_LIMIT_MS = 5 * SECOND_MS
const WINDOWS_APP_ID = 'app.tickwheel.Tickwheel'

/** A notice made ready for one system's notifier. */
export interface Delivery {
  send(callback: NotificationCallback): void
  variables?: Environment
  extraArgs?: string[]
  /** Whether the helper stays until the notification is answered or gone, or ends once it is shown. */
  waits: boolean
}

/** Asked first because a waiting notify-send looks the same whether the service has shown it or hangs. */
async function linuxCapabilities(): Promise<string> {
  try {
    return await outputOf(sessionBusCall('org.freedesktop.Notifications', 'GetCapabilities'), DAEMON_LIMIT_MS)
  } catch (error) {
    const { code, killed, stderr = '' } = error as ExecFileException & { stderr?: string }
    // With no gdbus to ask, take it for a usual desktop.
    if (code === 'ENOENT') return "'actions', 'body-markup'"
    const cause = killed ? 'it does not answer' : stderr.replace(/^Error.*?: /, '').trim()
    throw new Error(`The desktop's notification service cannot be reached: ${cause}.`, { cause: error })
  }
}

/** Before 0.7.10, notify-send refuses actions. */
async function notifySendHasActions(): Promise<boolean> {
  return (await outputOf(['notify-send', ['--help']]).catch(() => '')).includes('--action')
}

export async function forLinux(notice: Notice): Promise<Delivery> {
  const [{ default: NotifySend }, capabilities, hasActions] = await Promise.all([
    import('node-notifier/notifiers/notifysend'),
    linuxCapabilities(),
    notifySendHasActions(),
  ])
  const waits = notice.onAnswer !== undefined && hasActions && capabilities.includes("'actions'")
  const body = capabilities.includes("'body-markup'")
    ? notice.body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
    : notice.body
  const options = {
    title: notice.title,
    // notify-send reads backslash escapes in the body, and only there.
    message: body.replaceAll('\\', '\\\\'),
    'app-name': 'Tickwheel',
    icon: 'tickwheel-app',
    hint: notice.sound ? 'string:sound-name:alarm-clock-elapsed' : undefined,
    timeout: notice.answerable ? ON_SCREEN_SECONDS : ON_SCREEN_SECONDS / 4,
    actions: waits && notice.answerable ? Object.keys(BUTTONS) : undefined,
  }
  return {
    // Its own check for notify-send would remember a failure until Tickwheel restarts.
    send: (callback) => new NotifySend({ withFallback: false, suppressOsdCheck: true }).notify(options, callback),
    // In a locale that is not UTF-8, such as a service's, notify-send refuses all but ASCII.
    variables: { LC_ALL: 'C.UTF-8' },
    // node-notifier can only number its actions.
    extraArgs: waits ? [`--action=${CLICK_ACTION}=Open`] : [],
    waits,
  }
}

export async function forMac({ title, body, sound, answerable, onAnswer }: Notice): Promise<Delivery> {
  const { default: NotificationCenter } = await import('node-notifier/notifiers/notificationcenter')
  // Only a notification with a button reports a click.
  const actions = onAnswer && (answerable ? Object.keys(BUTTONS) : ['Open'])
  const options = { title, message: body, sound, actions, timeout: ON_SCREEN_SECONDS }
  return {
    send: (callback) => new NotificationCenter({ withFallback: false }).notify(options, callback),
    waits: actions !== undefined,
  }
}

export async function forWindows({ title, body, sound = false, answerable }: Notice): Promise<Delivery> {
  const { default: WindowsToaster } = await import('node-notifier/notifiers/toaster')
  // Windows drops the toasts of an id that no installer has registered.
  const installed =
    'electron' in process.versions && !Object.hasOwn(process, 'defaultApp') && !process.env.ELECTRON_RUN_AS_NODE
  const options = {
    title,
    message: body,
    sound,
    actions: answerable ? Object.keys(BUTTONS) : undefined,
    duration: answerable ? ('long' as const) : undefined,
    appID: installed ? WINDOWS_APP_ID : undefined,
  }
  return { send: (callback) => new WindowsToaster({ withFallback: false }).notify(options, callback), waits: true }
}
