// A repository and its password are enough, and a backup is tried before it is saved.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { execFileSync } from 'node:child_process'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { inProcessProduct } from '../support/in-process'
import { hasRestic, hasServers, ResticRig, writeRepository } from './restic-support'
import { treeOf, writeFiles } from './support'

describe.skipIf(!hasRestic)('restic', () => {
  let rig: ResticRig
  let product
  beforeEach(() => {
    rig = new ResticRig()
    product = inProcessProduct(rig.env)
  })
  afterEach(() => rig.dispose())

  const json = (...args) => product.json(args)
  const job = () => ['Safe', '--manual', '--source', rig.source, '--destination', rig.destination]
  const ENCRYPTED = ['--engine', 'restic', '--env', 'RESTIC_PASSWORD', '--env', 'PATH']
  const withPassword = (RESTIC_PASSWORD) => ({ env: { RESTIC_PASSWORD } })

  test('snapshots that were made by hand open with no job, however their paths were typed', async () => {
    for (const [cwd, path] of [
      ['/', rig.source],
      [rig.folder, 'Documents'],
      [rig.source, '.'],
    ])
      execFileSync('restic', ['backup', path], { cwd, env: rig.ownEnv })
    const snapshots = await json('snapshots', rig.repository)
    expect(snapshots).toHaveLength(3)
    const files = (folder) => Object.entries(treeOf(folder)).slice(1)
    for (const { name } of snapshots) {
      const to = join(product.folder, name)
      await json('restore', rig.repository, '--snapshot', name, '--to', to)
      expect(files(join(to, 'Documents'))).toEqual(files(rig.source))
    }
    expect(await json('versions', rig.repository, 'notes/b.txt')).toMatchObject([{ bytes: 4 }])
    expect(await json('snapshots', rig.repository, '--find', '*.txt')).toHaveLength(2)
    expect(await json('verify', rig.repository)).toMatchObject({ damagedCount: 0 })
    expect((await product.run(['snapshots', rig.repository], withPassword(''))).stderr).toMatch(
      /RESTIC_PASSWORD.*is encrypted/s,
    )
    expect((await product.run(['snapshots', rig.repository], withPassword('x'))).stderr).toMatch(/password is wrong/)
  })

  test('a job is made from a repository in one step, and prunes only what it took over', async () => {
    rig.restic('backup', rig.source)
    await rig.run()
    const [{ name }] = await rig.snapshots()
    await json('continue', rig.repository, '--from', name)
    await json(
      'edit',
      'Nightly',
      '--keep-last',
      '1',
      '--keep-hourly',
      '0',
      '--keep-daily',
      '0',
      '--keep-weekly',
      '0',
      '--keep-monthly',
      '0',
      '--env',
      'PATH',
      '--yes',
    )
    writeFiles(rig.source, { 'a.txt': 'later' })
    await json('run', 'Nightly')
    expect(await json('snapshots', 'Nightly')).toMatchObject([{ foreign: false, bytes: 9 }, { jobName: 'restic' }])
  })

  test('a wrong password is not saved, and a server that is away is, with a word', async () => {
    const refused = await product.run(['add', ...job(), ...ENCRYPTED], withPassword('battery staple'))
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('The password is wrong') })
    expect(await json('list')).toEqual([])
    rig.destination = 'rest:http://127.0.0.1:1/'
    expect((await json('add', ...job(), ...ENCRYPTED)).notes.join()).toContain('127.0.0.1 cannot be reached')
  })

  test('turning encryption on says what stays plain, and keeps it in sight', async () => {
    await json('add', ...job())
    await json('run', 'Safe')
    expect((await json('edit', 'Safe', ...ENCRYPTED)).notes.join()).toContain('Only new snapshots will be encrypted')
    const status = async () => JSON.parse((await product.run(['backups', '--json'])).stdout)[0]
    expect(await status()).toMatchObject({ verdict: { text: 'Not backed up yet' } })
    expect(await json('run', 'Safe')).toMatchObject({ outcome: 'succeeded' })
    expect(await json('snapshots', 'Safe')).toMatchObject([{ form: 'repository' }, { form: 'folder' }])
    expect((await status()).drives).toMatchObject([{ unencryptedIn: expect.stringContaining('Safe (') }])

    for (const name of ['config', 'data', 'index', 'keys', 'locks', 'snapshots'])
      fs.rmSync(join(rig.repository, name), { recursive: true })
    writeRepository(rig.repository)
    expect(await status()).toMatchObject({ verdict: { text: 'Earlier backups are gone' } })
  })

  test.skipIf(!hasServers)(
    'an append-only server gets one snapshot for each change, and is said to keep them',
    async () => {
      await rig.serve('restic', '--append-only')
      rig.action = { keep: { last: 1 }, uploadLimit: 50_000_000 }
      const results = [await rig.run(), await rig.run()]
      writeFiles(rig.source, { 'a.txt': 'later' })
      results.push(await rig.run())
      expect(results.map(({ outcome }) => outcome)).toEqual(['succeeded', 'succeeded', 'succeeded'])
      expect(results[2].reason).toContain('old ones are the server’s to remove')
      expect(fs.readdirSync(join(rig.repository, 'snapshots'))).toHaveLength(2)
      expect(fs.readdirSync(join(rig.repository, 'locks'))).toEqual([])
      expect(await rig.restoredTree()).toEqual(treeOf(rig.source))
    },
  )
})
