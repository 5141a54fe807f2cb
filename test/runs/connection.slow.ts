// A real engine on a private bus, where python3-dbusmock plays NetworkManager, UPower and a screen locker.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'
import { canMockBus, privateBus } from '../system/bus'

async function laptop(...templates) {
  const bus = await privateBus(...templates)
  onTestFinished(bus.close)
  const product = scratchProduct({ ...bus.env, SHELL: '/bin/sh' })
  const served = await product.serve()
  const runsOf = async (job) => (await served.call('history.list', { job })).runs
  const reaches = (job, outcome) => until(async () => (await runsOf(job)).find((run) => run.outcome === outcome))
  const waitsFor = (job, text) => until(async () => (await runsOf(job)).find(({ reason }) => reason.includes(text)))
  return { bus, product, served, runsOf, reaches, waitsFor }
}

describe.runIf(canMockBus)('on a laptop', () => {
  test('a run waits for mains power, an unmetered connection and its Wi-Fi, and then runs', async () => {
    const { bus, product, served, reaches, waitsFor } = await laptop('networkmanager', 'upower')
    bus.setOnBattery(true)
    bus.setMetered(3)
    const leave = bus.joinWifi('Phone')
    const needs = ['--needs-power', '--needs-unmetered', '--needs-wifi', 'Home', '--needs-wifi', 'Office']
    await product.json(['add', 'Sync', '--in', '1s', '--command', 'true', ...needs])
    const { reason } = await waitsFor('Sync', 'Waiting for mains')
    expect(reason).toMatch(/mains power, an unmetered connection,? and the Wi-Fi network Home or Office/)
    expect(await served.call('jobs.passedOver', { job: 'Sync' })).toHaveLength(3)
    bus.setOnBattery(false)
    bus.setMetered(4)
    leave()
    bus.joinWifi('Office')
    await reaches('Sync', 'succeeded')
  })

  test('the network’s return and an unlock each start their job', async () => {
    const { bus, product, runsOf, reaches } = await laptop('networkmanager', 'gnome_screensaver')
    bus.setOnline(false)
    await product.json(['add', 'Online', '--on-network', '--command', 'true'])
    await product.json(['add', 'Back', '--on-unlock', '--command', 'true'])
    await until(async () => (bus.setLocked(true), bus.setLocked(false), (await runsOf('Back')).length))
    expect(await runsOf('Online')).toEqual([])
    bus.setOnline(true)
    expect(await reaches('Online', 'succeeded')).toMatchObject({ trigger: 'network' })
  })

  test('a backup stops when the connection turns metered, and waits to go on', async () => {
    const { bus, product, reaches, waitsFor } = await laptop('networkmanager')
    for (const name of ['docs', 'drive']) mkdirSync(join(product.folder, name))
    const how = ['--source', 'docs', '--destination', 'drive', '--run-before', 'sleep 600', '--needs-unmetered']
    await product.json(['add', 'Off-site', '--in', '2s', ...how])
    await reaches('Off-site', 'running')
    bus.setMetered(1)
    expect((await reaches('Off-site', 'stopped')).reason).toContain('the connection became metered')
    await waitsFor('Off-site', 'Waiting for an unmetered connection')
    bus.setMetered(2)
    expect(await reaches('Off-site', 'running')).toMatchObject({ attempt: 2 })
  })
})

test.skipIf(process.platform === 'win32')('a check command’s last line is what the run waits for', async () => {
  const product = scratchProduct({ SHELL: '/bin/sh' })
  await product.serve()
  const check = 'echo looking; printf "\\033[31mNAS refused $TOKEN\\033[0m\\n\\n" >&2; exit 1'
  await product.json([
    'add',
    'Sync',
    '--in',
    '1s',
    '--command',
    'true',
    '--needs-check',
    check,
    '--env',
    'TOKEN=hunter2hunter2',
  ])
  const { reason } = await until(async () =>
    (await product.json(['history'])).find((run) => /^Waiting for its/.test(run.reason)),
  )
  expect(reason).toBe('Waiting for its check command to succeed (NAS refused ********).')
})
