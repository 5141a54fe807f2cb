import { t } from '../../../shared/messages/say'
import { answerFor, buttonLabels, ON_SCREEN_SECONDS } from '../notify/delivery'
import type { OperatingSystem } from '../operating-system'
import { onlyStreams } from '../posix/descriptors'
import { inhibitSleep } from '../posix/inhibitor'
import { posixShells } from '../posix/shells'
import { zoneStamp } from '../posix/zone'
import { numberFrom, outputOf } from '../programs'
import { startMarked } from './marker-file'
import { processes } from './processes'
import { macosProxy } from './proxy'
import { userService } from './user-service'

export const macos: OperatingSystem = {
  processes,
  userService,
  shells: { ...posixShells, start: startMarked },
  onlyStreams,

  async onMainsPower() {
    const source = /drawing from '(.+)'/.exec(await outputOf(['/usr/bin/pmset', ['-g', 'ps']]))?.[1]
    return source === undefined ? undefined : source === 'AC Power'
  },

  async hasDefaultRoute(interfaces) {
    const routes = (await outputOf(['/usr/sbin/netstat', ['-rn']])).match(/^default\s.*/gm) ?? []
    return routes.some((route) => route.split(/\s+/).some((word) => interfaces.includes(word)))
  },

  proxy: () => outputOf(['/usr/sbin/scutil', ['--proxy']]).then(macosProxy),

  async idleMs() {
    const ns = await numberFrom(['/usr/sbin/ioreg', ['-r', '-c', 'IOHIDSystem', '-d', '1']], /"HIDIdleTime" = (\d+)/)
    return ns && Math.round(ns / 1e6)
  },

  keepAwake: () => inhibitSleep(['/usr/bin/caffeinate', ['-i', '/bin/cat']]),

  async prepareNotice({ title, body, sound, answerable, onAnswer }) {
    const { default: NotificationCenter } = await import('node-notifier/notifiers/notificationcenter')
    // Only a notification with a button reports a click.
    const actions = onAnswer && (answerable ? buttonLabels() : [t('Open')])
    const options = { title, message: body, sound, actions, timeout: ON_SCREEN_SECONDS }
    return {
      send: (callback) => new NotificationCenter({ withFallback: false }).notify(options, callback),
      waits: actions !== undefined,
      answer: ({ metadata }) => answerFor(metadata),
    }
  },

  // The login keychain is open while the user is logged in. Only using it tells otherwise.
  keyringState: async () => 'open',
  zoneStamp,
}
