import type { ChildProcess } from 'node:child_process'
import type { NotificationMetadata } from 'node-notifier'
import { SECOND_MS } from '../../../shared/duration'
import { shortened } from '../../../shared/words'
import { childEnvironment } from '../child-environment'
import type { Notice, NoticeAnswer } from '../platform'
import { endAtExit, unrefChild } from '../programs'
import { watchHelpers } from './helper'
import { BUTTONS, CLICK_ACTION, forLinux, forMac, forWindows, ON_SCREEN_SECONDS } from './systems'

/** A helper that waits for an answer says nothing when it has shown the notice, but fails well within this time. */
const SHOWN_AFTER_MS = 750
const HELPER_LIMIT_MS = 10 * SECOND_MS
const MOST_HELPERS = 8
/** SnoreToast's -1, as Windows reports it. */
const TOAST_FAILED = 0xffffffff

/** Oldest first. */
const helpers = new Set<ChildProcess>()

function keep(helper: ChildProcess): void {
  unrefChild(helper)
  endAtExit(helper, 'process')
  const limit = setTimeout(() => helper.kill('SIGKILL'), ON_SCREEN_SECONDS * SECOND_MS + HELPER_LIMIT_MS).unref()
  helpers.add(helper)
  helper.once('close', () => {
    helpers.delete(helper)
    clearTimeout(limit)
  })
  if (helpers.size > MOST_HELPERS) helpers.values().next().value?.kill('SIGKILL')
}

/** Within what every notifier accepts: none takes an empty text or control characters. */
function fitted(notice: Notice): Notice {
  const clean = (text: string, length: number): string => shortened(text, length).replace(/[^\P{Cc}\n\t]/gu, '') || ' '
  return { ...notice, title: clean(notice.title, 200).replaceAll('\n', ' '), body: clean(notice.body, 1000) }
}

function answerOf(
  printed: string,
  { activationType = '', activationValue = activationType }: NotificationMetadata = {},
): NoticeAnswer | undefined {
  if (Object.hasOwn(BUTTONS, activationValue)) return BUTTONS[activationValue as keyof typeof BUTTONS]
  return printed.trim() === CLICK_ACTION || /clicked$/i.test(activationType) ? 'open' : undefined
}

function causeOf(error: NodeJS.ErrnoException): string {
  if (error.code === 'ENOENT' && process.platform === 'linux')
    return 'notify-send is not installed (Debian and Ubuntu have it in libnotify-bin).'
  return `The notifier failed: ${error.message.trim().split('\n').at(-1)}`
}

/** Settles once the notice is on the screen. Its answer, if any, comes later. */
export async function show(notice: Notice): Promise<void> {
  const prepare = process.platform === 'darwin' ? forMac : process.platform === 'win32' ? forWindows : forLinux
  const { send, variables, extraArgs = [], waits } = await prepare(fitted(notice))
  let helper: ChildProcess | undefined
  let printed = ''
  let timer: NodeJS.Timeout | undefined
  const stopWatching = watchHelpers({ ...childEnvironment(), ...variables }, extraArgs, (started) => {
    keep((helper = started))
    started.stdout?.on('data', (text) => (printed += text))
  })
  try {
    await new Promise<void>((resolve, reject) => {
      const giveUp = (): void => {
        reject(new Error('The notifier does not answer.'))
        helper?.kill('SIGKILL')
      }
      timer = waits ? setTimeout(resolve, SHOWN_AFTER_MS) : setTimeout(giveUp, HELPER_LIMIT_MS)
      send((error, _response, metadata) => {
        // On success the "error" is whatever the helper wrote to its standard error.
        if (error instanceof Error) return reject(new Error(causeOf(error)))
        if (helper?.exitCode === TOAST_FAILED) return reject(new Error('Windows did not show the notification.'))
        resolve()
        const answer = answerOf(printed, metadata)
        if (answer) notice.onAnswer?.(answer)
      })
    })
  } finally {
    clearTimeout(timer)
    stopWatching()
  }
}
