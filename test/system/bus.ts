// A private D-Bus, on which python3-dbusmock plays the system's services.
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { until } from '../support/product'

const PYTHON = '/usr/bin/python3'
const MANAGER = 'org.freedesktop.NetworkManager'
const SERVICES = {
  networkmanager: MANAGER,
  upower: 'org.freedesktop.UPower',
  gnome_screensaver: 'org.gnome.ScreenSaver',
}

export const canMockBus =
  spawnSync(PYTHON, ['-c', 'import dbusmock']).status === 0 &&
  ['dbus-daemon', 'dbus-monitor', 'gdbus'].every((name) => !spawnSync(name, ['--help']).error)

/** It stands for the system's bus and for the session's. Give `env` to whatever is to use it, and `close` it at the end. */
export async function privateBus(...templates: (keyof typeof SERVICES)[]) {
  const folder = mkdtempSync(join(tmpdir(), 'tickwheel-bus-'))
  const address = `unix:path=${folder}/bus`
  const env = { DBUS_SYSTEM_BUS_ADDRESS: address, DBUS_SESSION_BUS_ADDRESS: address }
  const daemon = spawn('dbus-daemon', ['--session', '--nofork', '--print-address', `--address=${address}`])
  await once(daemon.stdout, 'data')
  const mocks = templates.map((template) =>
    spawn(PYTHON, ['-m', 'dbusmock', '--template', template], { env: { ...process.env, ...env }, stdio: 'ignore' }),
  )

  /** Gives the first quoted text of the answer, such as the path of an object that was made. */
  function call(service: string, method: string, args: unknown[] = [], path = `/${service.replaceAll('.', '/')}`) {
    const words = ['call', '--address', address, '--dest', service, '--object-path', path, '--method', method]
    return /'(.*?)'/.exec(execFileSync('gdbus', [...words, ...args.map(String)], { encoding: 'utf8' }))?.[1]
  }
  for (const template of templates) {
    const wait = ['wait', '--session', '--timeout', '30', SERVICES[template]]
    await until(() => spawnSync('gdbus', wait, { env: { ...process.env, ...env } }).status === 0)
  }
  const manage = (method: string, ...args: unknown[]) =>
    call(MANAGER, `org.freedesktop.DBus.Mock.${method}`, args, '/org/freedesktop')
  const set = (service: string, name: string, value: string) =>
    call(service, 'org.freedesktop.DBus.Properties.Set', [service, name, `<${value}>`])
  if (templates.includes('networkmanager'))
    call(MANAGER, 'org.freedesktop.DBus.Mock.AddProperty', [MANAGER, 'Metered', '<uint32 4>'])

  let networks = 0
  return {
    env,
    manage,
    setOnline: (isOnline: boolean) => manage('SetGlobalConnectionState', isOnline ? 70 : 20),
    /** 1 and 2 are the user's yes and no, and 3 and 4 are guesses. */
    setMetered: (value: number) => set(MANAGER, 'Metered', `uint32 ${value}`),
    setOnBattery: (isOn: boolean) => set(SERVICES.upower, 'OnBattery', String(isOn)),
    setLocked: (isLocked: boolean) => call(SERVICES.gnome_screensaver, 'org.gnome.ScreenSaver.SetActive', [isLocked]),
    /** Returns the function that leaves the network. State 2 is connected, and 1 is on its way. */
    joinWifi(name: string, state = 2) {
      const id = `n${++networks}`
      const ssid = JSON.stringify(name)
      const device = manage('AddWiFiDevice', id, `wlan${networks}`, 100)
      const point = manage('AddAccessPoint', device, id, ssid, "'00:23:F8:7E:12:BA'", 2, 2425, 5400, 80, 0)
      const profile = manage('AddWiFiConnection', device, id, ssid, "''")
      const active = manage('AddActiveConnection', `['${device}']`, profile, point, id, state)
      return () => manage('RemoveActiveConnection', device, active)
    },
    close() {
      for (const child of [...mocks, daemon]) child.kill('SIGKILL')
      rmSync(folder, { recursive: true, force: true })
    },
  }
}
