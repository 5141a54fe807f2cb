// The Linux desktop around the app: its pointer, keyboard, tray and notification daemon.
import { execFile, spawn, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { eventually } from './app'

const succeeds = (program: string, ...args: string[]) => spawnSync(program, args).status === 0

export const hasDunst = succeeds('dunstctl', 'is-paused') && succeeds('sh', '-c', 'command -v dbus-monitor')
/** Only on a desktop that was set up for it do the tests take over the pointer and the keyboard. */
export const hasTestDesktop = hasDunst && succeeds('xdotool', 'search', '--class', 'trayer')

/** What it prints. A search that finds nothing prints nothing. */
export async function xdotool(...args: (string | number)[]): Promise<string> {
  const { stdout } = await promisify(execFile)('xdotool', args.map(String)).catch((error) => {
    if (args[0] !== 'search') throw error
    return error
  })
  return stdout.trim()
}

export async function geometry(window: string) {
  const text = await xdotool('getwindowgeometry', '--shell', window)
  const value = (name: string) => Number(new RegExp(`^${name}=(.*)`, 'm').exec(text)![1])
  return { x: value('X'), y: value('Y'), width: value('WIDTH'), height: value('HEIGHT') }
}

export async function visibleWindows(title: string = ''): Promise<string[]> {
  return (await xdotool('search', '--onlyvisible', '--name', title)).split('\n').filter(Boolean)
}

export const windowNamed = (title: string) => eventually(async () => (await visibleWindows(title))[0])

/** Whether the window shows more than a plain background: text brings many shades. */
export async function isDrawn(window: string): Promise<boolean> {
  const { stdout } = await promisify(execFile)('import', ['-silent', '-window', window, '-format', '%k', 'info:'])
  return Number(stdout) > 50
}

/** Keeps a picture of the whole screen in the folder that TICKWHEEL_SHOTS names, if it names one. */
export function screenshot(name: string): void {
  const folder = process.env.TICKWHEEL_SHOTS
  if (folder) spawnSync('import', ['-pause', '2', '-window', 'root', join(folder, `${name}.png`)])
}

/** Listens to what is sent to the notification daemon. */
export async function watchNotifications() {
  const monitor = spawn('dbus-monitor', ["interface='org.freedesktop.Notifications',member='Notify'"])
  let traffic = ''
  monitor.stdout.setEncoding('utf8').on('data', (text) => (traffic += text))
  await eventually(() => traffic.includes('NameLost'))
  const call = /member=Notify\n +string "Tickwheel"\n +uint32 \d+\n.*\n +string "(.*)"\n +string "([^]*?)"\n +array/g
  return {
    received: () => [...traffic.matchAll(call)].map(([, title, body]) => ({ title, body })),
    stop: () => monitor.kill(),
  }
}
