import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { isDrivePresent, markDrive, MARKER_NAME } from '../../main/actions/drive'
import { InvalidInput } from '../../shared/problem'
import { Rig } from './support'

let rig: Rig
beforeEach(() => void (rig = new Rig()))
afterEach(() => rig.dispose())

test('a drive is marked once, and the user is told its volume', async () => {
  const [mark, twin] = await Promise.all([markDrive(rig.destination), markDrive(`${rig.destination}/`)])
  expect(mark).toMatchObject({ label: 'Backup', note: expect.stringMatching(/Backup is on .*volume.* free/) })
  expect([twin.id, (await markDrive(rig.destination)).id]).toEqual([mark.id, mark.id])
  expect(await isDrivePresent(rig.destination, mark)).toBe(true)
})

test('no folder, an empty one and another drive are all absent, and none is written to', async () => {
  const mark = await markDrive(rig.destination)
  fs.rmSync(rig.destination, { recursive: true })
  expect(await isDrivePresent(rig.destination, mark)).toBe(false)
  fs.mkdirSync(rig.destination)
  expect(await isDrivePresent(rig.destination, mark)).toBe(false)
  expect(fs.readdirSync(rig.destination)).toEqual([])
  await markDrive(rig.destination)
  expect(await isDrivePresent(rig.destination, mark)).toBe(false)
})

test('a marker that an editor saved again still counts', async () => {
  const mark = await markDrive(rig.destination)
  const marker = join(rig.destination, MARKER_NAME)
  fs.writeFileSync(marker, `\ufeff${fs.readFileSync(marker, 'utf8').replaceAll('\n', '\r\n')}`)
  expect(await isDrivePresent(rig.destination, mark)).toBe(true)
})

test.each([
  ['missing', /does not exist/],
  ['a.txt', /is not a folder|does not exist/],
])('%s cannot be marked', async (name, message) => {
  const error = await markDrive(join(rig.source, name)).catch((thrown) => thrown)
  expect(error).toBeInstanceOf(InvalidInput)
  expect(error.message).toMatch(message)
})

test.skipIf(process.platform === 'win32')('a drive that never answers is absent, and holds up no other', async () => {
  const mark = await markDrive(rig.source)
  // Opening a pipe blocks as a dead share does.
  const pipe = join(rig.destination, MARKER_NAME)
  execFileSync('mkfifo', [pipe])
  const asked = Array.from({ length: 20 }, () => isDrivePresent(rig.destination, mark))
  expect(await isDrivePresent(rig.source, mark)).toBe(true)
  expect(await Promise.all(asked)).not.toContain(true)
  fs.closeSync(fs.openSync(pipe, 'w'))
})
