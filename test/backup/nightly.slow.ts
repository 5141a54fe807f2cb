// A nightly backup to a USB drive, from the first run to a restore, through the built command and `serve`.
// The drives are real mounts. The charger is a file in the test's own /sys, the clock is libfaketime's, and the
// desktop's programs are scripts that note what they were asked.
import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Product, until, type Served } from '../support/product'
import { canMount, Mounts } from './mounts'
import { remainsOn, treeOf, writeFiles, writeSparse } from './support'

const FAKETIME = spawnSync('faketime', ['now', 'printenv', 'LD_PRELOAD'], { encoding: 'utf8' }).stdout?.trim()
const POWER = '/sys/class/power_supply'

describe.skipIf(!canMount || !FAKETIME || !fs.existsSync(POWER))('a nightly backup to a USB drive', () => {
  let product: Product
  let mounts: Mounts
  let engine: Served
  let launch
  const at = (name) => join(product.folder, name)
  const json = (...args) => product.json(args, launch)
  const state = async (job = 'Nightly') => (await engine.call('jobs.get', { job })).state
  const history = async (job = 'Nightly') => (await engine.call('history.list', { job })).runs
  const notices = () => fs.readFileSync(at('notices'), 'utf8').replaceAll('--help\n', '')
  const plugIn = (disk) => mounts.mount(at('Backup'), '--bind', at(`disks/${disk}`))
  const setCharger = (online) => writeFiles(mounts.seen(POWER), { 'AC/online': online ? '1' : '0' })
  const setClock = (time) => {
    fs.writeFileSync(at('clock.new'), `+${Math.round((Date.parse(time) - Date.now()) / 1000)}`.replace('+-', '-'))
    fs.renameSync(at('clock.new'), at('clock'))
  }

  beforeAll(async () => {
    product = new Product({ TZ: 'Europe/Berlin' })
    mounts = await Mounts.open()
    writeFiles(at('Documents'), { 'report.odt': 'the report', 'notes/todo.txt': 'milk' })
    writeFiles(at('Pictures'), { 'cat.jpg': 'a cat' })
    for (const name of ['Backup', 'disks']) fs.mkdirSync(at(name))
    // The disks are folders of this volume, so that one which is unplugged is mounted nowhere.
    mounts.tmpfs(at('disks'))
    for (const name of ['disk', 'other disk']) fs.mkdirSync(mounts.seen(at(`disks/${name}`)))
    mounts.tmpfs(POWER)
    writeFiles(mounts.seen(POWER), { 'AC/type': 'Mains', 'BAT0/type': 'Battery' })
    const programs = {
      'notify-send': `echo "$*" >> '${at('notices')}'`,
      // Only a notification daemon answers. With no UPower, the charger is read from /sys.
      gdbus: `case "$*" in *--system*) exit 1;; esac; echo "(['body'],)"`,
      'systemd-inhibit': `echo "$*" >> '${at('awake')}'; exec cat`,
    }
    writeFiles(product.folder, { notices: '', awake: '' })
    for (const [name, script] of Object.entries(programs)) {
      writeFiles(at('bin'), { [name]: `#!/bin/sh\n${script}` })
      fs.chmodSync(at(`bin/${name}`), 0o755)
    }
    const clock = [`LD_PRELOAD=${FAKETIME}`, `FAKETIME_TIMESTAMP_FILE=${at('clock')}`, 'FAKETIME_NO_CACHE=1']
    const rest = ['DONT_FAKE_MONOTONIC=1', 'NO_FAKE_STAT=1', `PATH=${at('bin')}:${process.env.PATH}`]
    launch = mounts.launch('env', ...clock, ...rest)
    setClock('2027-01-13T14:00+01:00')
    setCharger(true)
    plugIn('disk')
    engine = await product.serve([], launch)
  })

  afterAll(async () => {
    await engine?.stop()
    await mounts.close()
    await product.dispose()
  })

  test('is set up, told its volume, and first run', async () => {
    const what = ['--source', at('Documents'), '--source', at('Pictures'), '--destination', at('Backup')]
    const how = ['--cron', '30 2 * * *', '--needs-power', '--keep-awake', '--overdue-after', '3d']
    const added = await product.run(['add', '--name', 'Nightly', ...what, ...how], launch)
    expect(added.stdout).toContain(`is on the volume mounted at ${at('Backup')}`)
    setClock('2027-01-15T18:00+01:00')
    await until(async () => (await state()).lastSuccessAt)
    expect(await until(() => fs.readFileSync(at('awake'), 'utf8'))).toContain('Nightly')
    const [snapshot] = await json('snapshots', 'Nightly')
    for (const name of ['Documents', 'Pictures'])
      expect(treeOf(mounts.seen(join(snapshot.path, name)))).toEqual(treeOf(at(name)))
  })

  test('waits after a weekend asleep, on battery and with no drive, and says so once', async () => {
    engine.child.kill('SIGSTOP')
    mounts.pull(at('Backup'))
    setCharger(false)
    fs.rmSync(at('Documents/report.odt'))
    setClock('2027-01-18T08:10+01:00')
    engine.child.kill('SIGCONT')
    await until(async () => /mains/.test((await state()).detail))
    const detail = expect.stringContaining('Waiting for Backup and mains power; covers 3 missed runs')
    expect(await state()).toMatchObject({ status: 'waiting', detail, failing: false })
    expect((await product.run(['upcoming'], launch)).stdout).toMatch(/will wait: Backup is absent/i)
    await until(notices)
    expect(fs.readdirSync(at('Backup'))).toEqual([])
  })

  test('goes on waiting after a restart, and for another disk', async () => {
    await engine.stop()
    plugIn('other disk')
    setCharger(true)
    engine = await product.serve([], launch)
    await until(async () => /^Waiting for Backup \(another drive is at .*\); covers 3/.test((await state()).detail))
    expect(fs.readdirSync(mounts.seen(at('Backup')))).toEqual([])
    expect(notices().trim().split('\n')).toEqual([expect.stringContaining('Waiting for Backup and mains power')])
  })

  test('starts once when the right disk is back, and keeps its next slot', async () => {
    mounts.pull(at('Backup'))
    plugIn('disk')
    await until(async () => (await state()).status === 'scheduled')
    const started = (await history()).filter(({ startedAt }) => startedAt > Date.parse('2027-01-16'))
    expect(started).toMatchObject([{ outcome: 'succeeded' }])
    expect(await state()).toMatchObject({ next: Date.parse('2027-01-19T02:30+01:00'), overdue: false })
  })

  test('fails in plain words when the drive is pulled, and earlier snapshots are whole', async () => {
    writeSparse(at('Pictures/film.mov'), 1.5e9)
    await engine.call('jobs.run', { job: 'Nightly' })
    const { progress } = await until(async () =>
      (await engine.call('status', {})).open.find((run) => run.progress?.totalBytes),
    )
    expect(progress).toMatchObject({ phase: 'Copying', totalFiles: 3, totalBytes: 1.5e9 })
    // Held still, so that the run cannot end while the drive is being pulled.
    engine.child.kill('SIGSTOP')
    mounts.pull(at('Backup'))
    engine.child.kill('SIGCONT')
    const failed = await until(async () => (await history()).find(({ outcome }) => outcome === 'failed'))
    expect(failed.reason).toBe('Backup was disconnected during the backup. Earlier snapshots are whole.')
    expect(fs.readdirSync(at('Backup'))).toEqual([])

    plugIn('disk')
    expect(await json('verify', 'Nightly', '--all')).toMatchObject([{ damaged: [] }, { damaged: [] }])
    expect(remainsOn(mounts.seen(at('Backup')))).toHaveLength(1)
    fs.rmSync(at('Pictures/film.mov'))
    await json('run', 'Nightly')
    expect(remainsOn(mounts.seen(at('Backup')))).toEqual([])
  })

  test("gives back a deleted file from last week's snapshot, and overwrites nothing", async () => {
    writeFiles(at('Documents'), { 'notes/todo.txt': 'eggs' })
    const lastWeek = (await json('snapshots', 'Nightly')).at(-1).name
    await product.run(['restore', 'Nightly', '--snapshot', lastWeek, '--to', product.folder, 'Documents'], launch)
    expect(fs.readFileSync(at('Documents/report.odt'), 'utf8')).toBe('the report')
    expect(fs.readFileSync(at('Documents/notes/todo.txt'), 'utf8')).toBe('eggs')
  })

  test("makes the user's own script wait too, and takes its status 24 as a warning", async () => {
    await json(
      'add',
      '--name',
      'Mine',
      '--manual',
      '--command',
      'exit 24',
      '--warning-exit',
      '24',
      '--needs-folder',
      at('Backup'),
    )
    mounts.pull(at('Backup'))
    await engine.call('jobs.run', { job: 'Mine' })
    await until(async () => /^Waiting for Backup/.test((await state('Mine')).detail))
    plugIn('disk')
    await engine.call('jobs.run', { job: 'Mine' })
    expect(await until(async () => (await history('Mine')).find(({ exitCode }) => exitCode))).toMatchObject({
      outcome: 'warning',
    })
  })

  test.each([
    ['2027-03-28', '03:00+02:00', /not exist/],
    ['2027-10-31', '02:30+02:00', /twice/],
  ])('shows one run on %s, and says why', async (date, time, why) => {
    const from = Date.parse(`${date}T00:00+02:00`)
    const { slots } = await engine.call('upcoming.list', { job: 'Nightly', from, until: from + 86_400_000 })
    expect(slots).toMatchObject([{ due: Date.parse(`${date}T${time}`), note: expect.stringMatching(why) }])
  })
})
