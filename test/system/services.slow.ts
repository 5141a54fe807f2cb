// The platform against python3-dbusmock's NetworkManager and UPower.
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { routedInterfaces } from '../../main/system/linux/network'
import { nodePlatform } from '../../main/system/node-platform'
import { canMockBus, privateBus } from './bus'

async function machine(...templates) {
  const bus = await privateBus(...templates)
  vi.stubEnv('DBUS_SYSTEM_BUS_ADDRESS', bus.env.DBUS_SYSTEM_BUS_ADDRESS)
  onTestFinished(() => void (bus.close(), vi.unstubAllEnvs()))
  return { bus, platform: nodePlatform() }
}

describe.runIf(canMockBus)('the system’s services', () => {
  test('NetworkManager says whether there is a network, whether it is metered, and which Wi-Fi it is', async () => {
    const { bus, platform } = await machine('networkmanager')
    const metered = []
    for (const value of [0, 1, 2, 3, 4]) {
      bus.setMetered(value)
      metered.push(await platform.isMetered())
    }
    expect(metered).toEqual([false, true, false, true, false])

    expect(await platform.wifiNames()).toEqual([])
    const name = `Café "5G", it's 家]>`
    const leave = bus.joinWifi(name)
    bus.joinWifi('Still connecting', 1)
    expect(await platform.wifiNames()).toEqual([name])
    leave()
    expect(await platform.wifiNames()).toEqual([])

    expect(await platform.hasNetwork()).toBe(true)
    bus.setOnline(false)
    expect(await platform.hasNetwork()).toBe(false)
  })

  test('a route that NetworkManager does not manage is a network all the same', async ({ skip }) => {
    const routed = (await routedInterfaces()).find((name) => name !== 'lo')
    skip(!routed, 'This machine has no default route.')
    const { bus, platform } = await machine('networkmanager')
    bus.setOnline(false)
    bus.manage('AddEthernetDevice', 'wired', routed, 10)
    expect(await platform.hasNetwork()).toBe(true)
  })

  test('UPower says whether it is on mains', async () => {
    const { bus, platform } = await machine('upower')
    expect(await platform.onMainsPower()).toBe(true)
    bus.setOnBattery(true)
    expect(await platform.onMainsPower()).toBe(false)
  })

  test('with no NetworkManager, neither is known', async () => {
    const { platform } = await machine()
    expect([await platform.isMetered(), await platform.wifiNames()]).toEqual([undefined, undefined])
  })
})
