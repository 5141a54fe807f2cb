// A restic backup as the command line makes and uses it.
import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { backup, backupSchema } from '../../shared/actions/backup'
import { validate } from '../../shared/validate'
import { Product } from '../support/product'
import { canMount, Mounts } from './mounts'
import { hasRestic, hasServers, PASSWORD, ResticRig, writeRepository } from './restic-support'
import { writeFiles } from './support'

describe('a job', () => {
  const read = (fields) =>
    validate(backupSchema, {
      kind: 'backup',
      sources: ['~'],
      engine: 'restic',
      env: { RESTIC_PASSWORD: 'x' },
      ...fields,
    })

  test.each([
    ['rest:https://me:p%40ss@host:8000/a', 'rest:https://host:8000/a', { RESTIC_REST_PASSWORD: 'p@ss' }],
    [' rest:https://me:a/b@c#100%@host/', 'rest:https://host/', { RESTIC_REST_PASSWORD: 'a/b@c#100%' }],
    ['rest:https://token@host/', 'rest:https://host/', { RESTIC_REST_USERNAME: 'token' }],
    ['s3:https://KEY:se/cret@host/bucket', 's3:https://host/bucket', { AWS_SECRET_ACCESS_KEY: 'se/cret' }],
    ['s3:KEY:secret@host/bucket', 's3:host/bucket', { AWS_ACCESS_KEY_ID: 'KEY' }],
    ['rest:https://host:8000/me@example.com/', 'rest:https://host:8000/me@example.com/', {}],
    ['sftp:me@host:backups', 'sftp:me@host:backups', {}],
    ['sftp://me@host:2222//srv', 'sftp://me@host:2222//srv', {}],
  ])('keeps no login in the address %s', (typed, destination, env) => {
    expect(read({ destination: typed })).toMatchObject({ destination, env })
  })

  test.each([
    [{ destination: 'sftp:me:hunter2@host:/srv' }, /takes no password/],
    [{ destination: 'sftp://me:hunter2@host/srv' }, /takes no password/],
    [{ destination: 'sftp:host' }, /Write an SFTP address/],
    [{ destination: 'rest:host/repo' }, /Write a REST address/],
    [{ destination: 'https://me:hunter2@host/' }, /kind of server/],
    [{ destination: 'rest:https://host/?token=hunter2' }, /cannot hold keys/],
    [{ destination: 'rclone::sftp,pass=hunter2:' }, /cannot hold keys/],
    [{ destination: 's3:host/bucket' }, /AWS_ACCESS_KEY_ID/],
    [{ destination: 'sftp:host:/srv', engine: undefined, env: undefined }, /Only the restic engine/],
    [{ destination: '/drive', engine: undefined }, /Only the restic engine encrypts/],
    [{ destination: '/drive', env: { RESTIC_PASSWORD: '' } }, /needs a password/],
  ])('is refused with %j', (fields, message) => {
    expect(() => read(fields)).toThrow(message)
    expect(() => read(fields)).not.toThrow(/hunter2/)
  })

  test('waits for a network only where its repository is on another computer', () => {
    const destinations = ['sftp:me@nas:/srv', 'rest:https://host/', 'rest:http://127.0.0.1:8000/', '/drive']
    const waits = destinations.map((destination) => backup.needsNetwork!(read({ destination })))
    expect(waits).toEqual([true, true, false, false])
  })
})

describe.skipIf(!hasRestic)('the command line', () => {
  let rig: ResticRig
  let product: Product
  let mounts: Mounts | undefined
  beforeEach(() => {
    rig = new ResticRig()
    product = new Product(rig.env)
  })
  afterEach(async () => {
    await product.dispose()
    await mounts?.close()
    mounts = undefined
    rig.dispose()
  })

  const run = (...args) => product.run(args, mounts?.launch())
  const json = (...args) => product.json(args, mounts?.launch())
  const add = (destination, ...more) =>
    run(
      ...['add', 'Safe', '--cron', '0 2 * * *', '--source', rig.source, '--destination', destination],
      ...['--engine', 'restic', '--env', 'RESTIC_PASSWORD', '--env', 'PATH', ...more],
    )

  test.skipIf(!hasServers)('shows no password anywhere, and still has them after an edit', async () => {
    await rig.serve('restic', '--user', 'me', '--pass', 'hunter2')
    const results = [await add(rig.destination.replace('//', '//me:hunter2@'))]
    expect(results[0]!.stdout + results[0]!.stderr).toContain('Nothing can be restored without it')
    const to = join(rig.folder, 'back')
    for (const command of ['edit Safe --keep-last 5', 'run Safe', 'show Safe', '--json list', 'export', 'history'])
      results.push(await run(...command.split(' ')))
    results.push(await run('restore', 'Safe', '--to', to))
    expect(results.filter(({ status }) => status !== 0)).toEqual([])
    expect(fs.readFileSync(join(to, 'Documents/a.txt'), 'utf8')).toBe('alpha')

    const files = fs.readdirSync(product.home, { recursive: true }).map((path) => join(product.home, path))
    const stored = files.filter((path) => fs.statSync(path).isFile() && !path.includes('secrets'))
    const everything = JSON.stringify(results) + stored.map((path) => fs.readFileSync(path, 'utf8')).join()
    expect(everything).not.toMatch(new RegExp(`hunter2|${PASSWORD}`))
  })

  test.skipIf(!canMount)('a full drive gives up recent snapshots only if that helps, and the user agrees', async () => {
    mounts = await Mounts.open()
    mounts.tmpfs(rig.destination, '10m')
    writeRepository(mounts.seen(rig.destination))
    await add(rig.destination, '--keep-last', '9')
    const runWith = async (bytes) => (writeFiles(rig.source, { large: randomBytes(bytes) }), run('run', 'Safe'))
    for (let round = 0; round < 3; round++) expect(await runWith(3e6)).toMatchObject({ status: 0 })
    const before = await json('snapshots', 'Safe')
    expect(JSON.stringify(await runWith(12e6))).toMatch(/is full.* Free some space/)
    expect(await json('snapshots', 'Safe')).toEqual(before)
    expect(JSON.stringify(await runWith(3e6))).toContain('Removing 1 snapshot')
    expect(await json('snapshots', 'Safe')).toEqual(before)
    await json('make-room', 'Safe')
    expect(await run('run', 'Safe')).toMatchObject({ status: 0 })
    expect((await json('snapshots', 'Safe')).slice(1).map(({ name }) => name)).toEqual([before[0].name, before[1].name])
  })

  test.skipIf(!canMount)('the last copy of a share that is not mounted stays', async () => {
    mounts = await Mounts.open()
    const share = join(rig.source, 'share')
    fs.mkdirSync(share)
    mounts.tmpfs(share)
    writeFiles(mounts.seen(share), { photo: 'photo' })
    await add(rig.destination, '--keep-last', '1')
    await run('run', 'Safe')
    mounts.pull(share)
    for (const text of ['1', '22']) {
      writeFiles(rig.source, { 'a.txt': text })
      expect(JSON.stringify(await run('run', 'Safe'))).toContain(
        'Documents/share is a drive or share that is not mounted',
      )
    }
    expect(await json('versions', 'Safe', 'share/photo')).toMatchObject([{ bytes: 5 }])
  })
})
