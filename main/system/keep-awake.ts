import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { childEnvironment } from './child-environment'
import { powerShell, type Command } from './programs'

/** ES_CONTINUOUS | ES_SYSTEM_REQUIRED */
const WINDOWS_STAY_AWAKE = 0x80000001

/** A program that holds off sleep until its input closes, as it does however this process ends. */
function inhibitor(reason: string): Command {
  if (process.platform === 'darwin') return ['/usr/bin/caffeinate', ['-i', '/bin/cat']]
  if (process.platform === 'win32')
    return powerShell(
      `Add-Type -Namespace Tickwheel -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'; ` +
        `[Tickwheel.Power]::SetThreadExecutionState(${WINDOWS_STAY_AWAKE}); [Console]::In.ReadToEnd()`,
    )
  return ['systemd-inhibit', ['--what=sleep:idle', '--who=Tickwheel', `--why=${reason}`, 'cat']]
}

export function keepAwake(reason: string): () => void {
  const child = spawn(...inhibitor(reason), {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: childEnvironment(),
    windowsHide: true,
  })
  // The run goes ahead on a machine that cannot be kept awake.
  child.on('error', () => {}).unref()
  const input = child.stdin as Socket | undefined
  input?.on('error', () => {}).unref()
  return () => void input?.destroy()
}
