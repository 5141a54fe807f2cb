import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { nodePlatform } from '../../main/system/node-platform'
import { linux, scratchFolder } from '../script/rig'
import { until } from '../support/product'

const hasBus = linux && ['dbus-daemon', 'dbus-monitor', 'dbus-send'].every((name) => !spawnSync(name, ['--help']).error)

describe.runIf(hasBus)('watching for the screen to be unlocked', () => {
  async function watch() {
    const address = `unix:path=${scratchFolder()}/bus`
    const bus = spawn('dbus-daemon', ['--session', '--nofork', '--print-address', `--address=${address}`])
    await once(bus.stdout, 'data')
    vi.stubEnv('DBUS_SESSION_BUS_ADDRESS', address)
    onTestFinished(() => void (bus.kill('SIGKILL'), vi.unstubAllEnvs()))
    const [stop, onUnlock] = [new AbortController(), vi.fn()]
    return { bus, stop, onUnlock, watching: nodePlatform().watchUnlock!(onUnlock, stop.signal) }
  }
  const send = (name, isActive) =>
    execFileSync('dbus-send', ['--session', '--type=signal', '/', `${name}.ActiveChanged`, `boolean:${isActive}`])

  test('an unlock is reported, and a lock or another signal is not', async () => {
    const { stop, onUnlock, watching } = await watch()
    for (let round = 0; round < 20; round++) {
      send('org.gnome.ScreenSaver', true)
      send('org.example.Player', false)
      await new Promise((resolve) => setTimeout(resolve, 20))
    }
    expect(onUnlock).not.toHaveBeenCalled()
    await until(() => (send('org.gnome.ScreenSaver', false), onUnlock.mock.calls.length))
    stop.abort()
    await expect(watching).resolves.toBeUndefined()
  })

  test('a bus that goes away ends the watch with its reason', async () => {
    const { bus, watching } = await watch()
    bus.kill('SIGKILL')
    await expect(watching).rejects.toThrow('session bus cannot be reached')
  })
})
