import { outputOf, powerShell, sessionBusCall, type Command } from './programs'

/** A program that prints the idle time, where the number stands in its output, and that number's unit. */
type Source = [command: Command, pattern: RegExp, unitMs: number]

const LAST_INPUT = `Add-Type -Namespace Tickwheel -Name Input -MemberDefinition '
[DllImport("user32.dll")] static extern bool GetLastInputInfo([In, Out] uint[] info);
public static uint Idle() { uint[] info = { 8, 0 }; GetLastInputInfo(info); return unchecked((uint)Environment.TickCount - info[1]); }
'; [Tickwheel.Input]::Idle()`

function sources(): Source[] {
  if (process.platform === 'win32') return [[powerShell(LAST_INPUT.replaceAll('\n', ' ')), /(\d+)/, 1]]
  if (process.platform === 'darwin')
    return [[['/usr/sbin/ioreg', ['-r', '-c', 'IOHIDSystem', '-d', '1']], /"HIDIdleTime" = (\d+)/, 1e-6]]
  const gnome: Source = [sessionBusCall('org.gnome.Mutter.IdleMonitor', 'GetIdletime', '/Core'), /uint64 (\d+)/, 1]
  const kde: Source = [sessionBusCall('org.freedesktop.ScreenSaver', 'GetSessionIdleTime'), /uint32 (\d+)/, 1]
  const x11: Source = [['xprintidle', []], /^(\d+)/, 1]
  // Under Wayland, X sees only the input that goes to its own windows.
  if (process.env.WAYLAND_DISPLAY) return [gnome]
  return process.env.XDG_CURRENT_DESKTOP === 'KDE' ? [x11, kde] : [gnome, x11]
}

/** The time since the last key press or pointer movement. */
export async function idleMs(): Promise<number | undefined> {
  for (const [command, pattern, unitMs] of sources()) {
    const amount = pattern.exec(await outputOf(command).catch(() => ''))?.[1]
    if (amount !== undefined) return Math.round(Number(amount) * unitMs)
  }
  return undefined
}
