import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { LIMITS } from '../../../shared/limits'
import type { OperatingSystem } from '../operating-system'
import { outputOf } from '../programs'
import { readHandle, user32 } from './api'
import { hasDefaultRoute, idleMs, isMetered, keepAwake, onMainsPower } from './machine'
import { prepareNotice } from './notify'
import { processes } from './processes'
import { windowsProgram } from './programs'
import { PROXY_KEY, windowsProxy } from './proxy'
import { shells } from './shells'

/** There is no file to watch for a change of zone, so Windows is asked again this often. */
const ZONE_RECHECK_MS = 10 * SECOND_MS

/** PowerShell may be forbidden by policy, so schtasks is asked. */
async function listTasks(): Promise<string> {
  // schtasks prints in its console's code page. This hidden console is its own, and is switched to UTF-8.
  const line = [windowsProgram('chcp.com'), '65001', '>nul', '&', windowsProgram('schtasks.exe'), '/query', '/xml']
  const { stdout } = await promisify(execFile)(windowsProgram('cmd.exe'), ['/d', '/c', ...line], {
    encoding: 'latin1',
    timeout: MINUTE_MS,
    maxBuffer: LIMITS.importBytes,
    windowsHide: true,
  })
  return stdout
}

export const windows: OperatingSystem = {
  processes,
  shells,
  onlyStreams: (streams) => streams,
  onMainsPower,
  hasDefaultRoute,
  // The name of a Wi-Fi network is told only to programs that may know the user's location.
  network: { isMetered },
  proxy: () => outputOf([windowsProgram('reg.exe'), ['query', PROXY_KEY]]).then(windowsProxy),
  idleMs,
  keepAwake,
  prepareNotice,
  listTasks,
  setShutdownReason: (window, reason) => void user32().ShutdownBlockReasonCreate(readHandle(window), reason),
  // The Credential Manager is open while the user is logged in.
  keyringState: async () => 'open',
  zoneStamp: () => String(Math.floor(performance.now() / ZONE_RECHECK_MS)),
}
