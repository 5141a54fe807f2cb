// Toasts, through the SnoreToast that node-notifier carries. Under an installed app's id it writes no answer to
// node-notifier's pipe, so the answer is read from its exit status and its output.
import { createRequire } from 'node:module'
import { SECOND_MS } from '../../../shared/duration'
import { msg, type Text } from '../../../shared/messages/text'
import { buttonLabels, type Delivery, type NotifierEnding } from '../notify/delivery'
import { unpacked } from '../build'
import type { Notice, NoticeAnswer } from '../platform'

const APP_ID = 'app.tickwheel.Tickwheel'
/** SnoreToast's exit statuses. Those between mean that the toast went away unanswered. */
const STATUS = { clicked: 0, button: 4 }
/** SnoreToast prints a button's label only up to its first character outside Latin-1, so Done is known by this. */
const DONE_MARK = ' '

function answer({ status, printed }: NotifierEnding): NoticeAnswer | undefined {
  if (status === STATUS.button) return printed.startsWith(DONE_MARK) ? 'done' : 'snooze'
  return status === STATUS.clicked ? 'open' : undefined
}

/** With notifications off, SnoreToast exits as it does for a click. */
function failure({ status, complaint }: NotifierEnding): Text | undefined {
  const reason = /^Notifications are disabled\s+Reason: (\w+)/m.exec(complaint)?.[1]
  if (reason === 'DisabledByGroupPolicy') return msg('An administrator has switched notifications off in Windows.')
  if (reason) return msg('Notifications are switched off. Turn them on in Windows Settings > System > Notifications.')
  // Anything but its own five answers means that it failed, or never started.
  const isAnswer = typeof status === 'number' && status >= STATUS.clicked && status <= STATUS.button
  return isAnswer ? undefined : msg('Windows did not show the notification.')
}

export async function prepareNotice({ title, body, sound = false, answerable }: Notice): Promise<Delivery> {
  const { default: WindowsToaster } = await import('node-notifier/notifiers/toaster')
  // Windows drops the toasts of an id that no installer has registered.
  const isInstalled =
    'electron' in process.versions && !Object.hasOwn(process, 'defaultApp') && !process.env.ELECTRON_RUN_AS_NODE
  const [done, snooze] = buttonLabels()
  const options = {
    title,
    message: body,
    sound,
    icon: unpacked(createRequire(import.meta.url).resolve('#icon')),
    actions: answerable ? [DONE_MARK + done, snooze] : undefined,
    duration: answerable ? ('long' as const) : undefined,
    appID: isInstalled ? APP_ID : undefined,
  }
  return {
    send: (callback) => new WindowsToaster({ withFallback: false }).notify(options, callback),
    waits: true,
    startMs: 2 * SECOND_MS,
    answer,
    failure,
  }
}
