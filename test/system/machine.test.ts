import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { defaultInterfaces } from '../../main/system/linux/network'
import { nodePlatform } from '../../main/system/node-platform'
import { hasMainsSupply } from '../../main/system/linux/power'
import { parseProcess as parseMac } from '../../main/system/macos/processes'
import { identifyProcess, isProcessAlive } from '../../main/system/processes'
import { system } from '../../main/system/system'
import { linux, posix, scratchFolder } from '../script/rig'
import { until } from '../support/product'
import { living, onlyPrograms, withPlatform } from './rig'

const canUnshare = linux && spawnSync('unshare', ['-Urmn', 'mount', '-t', 'tmpfs', 'none', '/etc']).status === 0

describe('process identity', () => {
  test('holds while the process lives, and for no other', async () => {
    const child = spawn(process.execPath, ['-e', 'process.stdin.resume()'])
    const identity = await identifyProcess(child.pid!)
    expect(await identifyProcess(child.pid!)).toEqual(identity)
    expect([await isProcessAlive(identity), await isProcessAlive({ ...identity, started: 'earlier' })]).toEqual([
      true,
      false,
    ])
    child.stdin.end()
    await once(child, 'close')
    expect(await Promise.all([isProcessAlive(identity), identifyProcess(0), identifyProcess(-1)])).toEqual([
      false,
      undefined,
      undefined,
    ])
  })

  test.runIf(linux)('is not fooled by a zombie or by an odd program name', async () => {
    const odd = join(scratchFolder(), 'a) Z 1 (b')
    symlinkSync('/bin/sh', odd)
    const parent = spawn(odd, ['-c', '(sleep 0.2 & echo $!; exec sleep 600) & read line; kill $!'])
    onTestFinished(() => void parent.stdin.end())
    const zombie = Number((await once(parent.stdout, 'data'))[0])
    await until(() => /^State:\s+Z/m.test(readFileSync(`/proc/${zombie}/status`, 'utf8')))
    expect(await identifyProcess(zombie)).toBeUndefined()
    expect((await identifyProcess(parent.pid!))?.started).toMatch(/^[\da-f-]{36}:\d+$/)
  })

  test('a system that does not answer never makes a living process dead', async () => {
    const identity = await identifyProcess(process.pid)
    const find = vi.spyOn(system.processes, 'find').mockRejectedValue(new Error('blocked'))
    onTestFinished(() => find.mockRestore())
    expect(await isProcessAlive(identity!)).toBe(true)
  })

  test("reads macOS's listing", () => {
    const mac = { pid: 501, parent: 1, leader: 500, started: 'Sat Jan 2 05:28:48 2027' }
    expect(parseMac('  501     1   500 Ss   Sat Jan  2 05:28:48 2027     /bin/sh -c x A=1')).toMatchObject(mac)
    expect(parseMac('501 1 500 Ss Sat Jan  2 05:28:48 2027\n')).toMatchObject(mac)
    expect(parseMac('501 1 500 Z+ Sat Jan  2 05:28:48 2027')).toBeUndefined()
    expect(parseMac('')).toBeUndefined()
  })
})

describe('the zone', () => {
  test.runIf(posix).each([
    ['Asia/Tokyo', 'Asia/Tokyo'],
    [':Europe/Berlin', 'Europe/Berlin'],
    ['JST-9', 'Etc/GMT-9'],
    ['Nowhere/Land', 'UTC'],
    ['', 'UTC'],
  ])('of TZ=%s is %s', (variable, zone) => {
    vi.stubEnv('TZ', variable)
    onTestFinished(() => void vi.unstubAllEnvs())
    expect(nodePlatform().zone()).toBe(zone)
  })

  test.runIf(posix)('is always one that the runtime knows', () => {
    vi.stubEnv('TZ', 'America/Coyhaique')
    onTestFinished(() => void vi.unstubAllEnvs())
    const timeZone = nodePlatform().zone()
    expect(new Date(1.8e12).toLocaleString('en', { timeZone })).toBe(new Date(1.8e12).toLocaleString('en'))
  })

  test.runIf(canUnshare && existsSync('/usr/share/zoneinfo/Asia/Tokyo'))(
    "follows the system's, with Date and Intl in step",
    async () => {
      const code = `const fs = await import('node:fs')
        for (const zone of ['Asia/Tokyo', 'America/Lima']) {
          fs.rmSync('/etc/localtime', { force: true })
          fs.symlinkSync('/usr/share/zoneinfo/' + zone, '/etc/localtime')
          console.log(platform.zone(), new Date(0).getHours(), Intl.DateTimeFormat().resolvedOptions().timeZone, process.env.TZ)
        }`
      const under = ['unshare', '-Urm', 'sh', '-c', 'mount -t tmpfs none /etc && exec "$@"', 'sh']
      expect(await withPlatform(code, { under, env: { TZ: undefined, FORCE_COLOR: '0' } }).ended).toBe(
        'Asia/Tokyo 9 Asia/Tokyo undefined\nAmerica/Lima 19 America/Lima undefined',
      )
    },
  )
})

const battery = (status) => ({ type: 'Battery', status })
test.each([
  ['a desktop', {}, true],
  ['a desktop with a wireless mouse', { mouse: { ...battery('Discharging'), scope: 'Device' } }, true],
  ['a laptop on its charger', { AC: { type: 'Mains', online: 1 }, BAT0: battery('Not charging') }, true],
  ['a laptop on USB-C', { AC: { type: 'Mains', online: 0 }, C: { type: 'USB', online: 1 }, B: battery('Full') }, true],
  ['a laptop just unplugged', { AC: { type: 'Mains', online: 0 }, BAT0: battery('Full') }, false],
  ['a tablet that reports no charger', { BAT0: battery('Discharging') }, false],
  ['the same, charging', { BAT0: battery('Charging') }, true],
])('mains power: %s', async (_, supplies, expected) => {
  const folder = scratchFolder()
  for (const [name, facts] of Object.entries(supplies)) {
    mkdirSync(join(folder, name))
    for (const [file, value] of Object.entries(facts)) writeFileSync(join(folder, name, file), `${value}\n`)
  }
  expect(await hasMainsSupply(folder)).toBe(expected)
})

describe('the network', () => {
  test('needs a default route, which a bridge lacks', () => {
    const row4 = (name, target, mask) => `${name}\t${target}\t00000000\t0001\t0\t0\t0\t${mask}\t0\t0\t0\n`
    const row6 = (name, bits) => `${'0'.repeat(32)} ${bits} ${'0'.repeat(32)} 00 ${'0'.repeat(32)} 1 1 0 3 ${name}\n`
    const bridge = row4('docker0', '000011AC', '0000FFFF')
    expect(defaultInterfaces(bridge, row6('sit0', '60'))).toEqual([])
    expect(defaultInterfaces(bridge + row4('wlan0', '00000000', '00000000'), row6('eth0', '00'))).toEqual([
      'wlan0',
      'eth0',
    ])
  })

  test.runIf(canUnshare)('is absent on a machine with only loopback', async () => {
    const code = 'console.log(String(await platform.hasNetwork()))'
    expect(await withPlatform(code, { under: ['unshare', '-Urn'] }).ended).toBe('false')
  })
})

describe.runIf(linux)('on a Linux desktop', () => {
  test('idle time comes from the first source that answers, or is unknown', async () => {
    const folder = onlyPrograms({ gdbus: 'cat $HERE/gnome', xprintidle: 'cat $HERE/x11' })
    for (const name of ['WAYLAND_DISPLAY', 'XDG_CURRENT_DESKTOP']) vi.stubEnv(name, undefined)
    const { idleMs } = nodePlatform()
    expect(await idleMs()).toBeUndefined()
    writeFileSync(join(folder, 'x11'), '1500\n')
    expect(await idleMs()).toBe(1500)
    vi.stubEnv('WAYLAND_DISPLAY', 'wayland-0')
    expect(await idleMs()).toBeUndefined()
    writeFileSync(join(folder, 'gnome'), '(uint64 90000,)\n')
    expect(await idleMs()).toBe(90_000)
  })

  test('keeping awake ends on release, and with our process however that ends', async () => {
    const folder = onlyPrograms({
      'systemd-inhibit': 'echo $$ > $HERE/new; mv $HERE/new "$HERE/$3"; shift 3; exec "$@"',
    })
    const holder = async (why) => {
      await until(() => existsSync(join(folder, `--why=${why}`)))
      return identifyProcess(Number(readFileSync(join(folder, `--why=${why}`), 'utf8')))!
    }
    const release = nodePlatform().keepAwake('Backup')
    const { child } = withPlatform(`platform.keepAwake('Other'); setInterval(() => {}, 1000)`)
    const holders = [await holder('Backup'), await holder('Other')]
    expect(await living(holders)).toHaveLength(2)
    release()
    child.kill('SIGKILL')
    await until(async () => (await living(holders)).length === 0)
  })
})
