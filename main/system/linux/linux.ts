import type { OperatingSystem } from '../operating-system'
import { onlyStreams } from '../posix/descriptors'
import { inhibitSleep } from '../posix/inhibitor'
import { zoneStamp } from '../posix/zone'
import { outputOf } from '../programs'
import { idleMs } from './idle'
import { hasDefaultRoute } from './network'
import { networkManager } from './network-manager'
import { prepareNotice } from './notify'
import { onMainsPower } from './power'
import { processes } from './processes'
import { gnomeProxy } from './proxy'
import { keyringState } from './secret-service'
import { shells } from './shells'
import { watchUnlock } from './unlock'
import { userService } from './user-service'

export const linux: OperatingSystem = {
  processes,
  shells,
  onlyStreams,
  onMainsPower,
  hasDefaultRoute,
  network: networkManager,
  proxy: () => outputOf(['gsettings', ['list-recursively', 'org.gnome.system.proxy']]).then(gnomeProxy),
  idleMs,
  keepAwake: (reason) =>
    inhibitSleep(['systemd-inhibit', ['--what=sleep:idle', '--who=Tickwheel', `--why=${reason}`, 'cat']]),
  prepareNotice,
  userService,
  watchUnlock,
  keyringState,
  zoneStamp,
}
