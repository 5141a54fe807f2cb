// What is particular to restic: repositories, servers, passwords and locks. engines.test.ts has the rest.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, test } from 'vitest'
import { failureOf } from '../../main/actions/backup/engines/restic/failures'
import { storedForm } from '../../main/actions/backup/engines/restic/listing'
import { until } from '../support/product'
import { noise } from './corpus'
import { hasRestic, hasServers, hasSsh, ResticRig } from './restic-support'
import { treeOf, writeFiles, writeSparse } from './support'

let rig: ResticRig
afterEach(() => rig?.dispose())

const failed = (pattern) => ({ outcome: 'failed', reason: expect.stringMatching(pattern) })
const succeeded = (pattern = /./) => ({ outcome: 'succeeded', reason: expect.stringMatching(pattern) })

/** Puts a script in front of the real restic, which it can call as `$REAL`. */
function wrapRestic(script) {
  const real = `REAL=$(PATH='${process.env.PATH}' command -v restic)`
  writeFiles(rig.folder, { 'bin/restic': `#!/bin/sh\n${real}\n${script}\nexec "$REAL" "$@"\n` })
  fs.chmodSync(join(rig.folder, 'bin/restic'), 0o755)
  rig.env.PATH = `${join(rig.folder, 'bin')}:${process.env.PATH}`
}

test('a missing or old restic is named', async () => {
  rig = new ResticRig()
  rig.env.PATH = rig.source
  expect(await rig.run()).toMatchObject(failed(/^restic is not installed/))
  wrapRestic('echo "restic 0.12.1 compiled with go1.17 on linux/amd64"; exit')
  expect(await rig.run()).toMatchObject(failed(/^restic 0.12.1 is too old/))
})

test('an SFTP failure whose reason restic dropped is tried again, and is never blamed on the network', async () => {
  rig = new ResticRig(undefined, { isNew: true })
  Object.assign(rig, { destination: 'sftp://me@127.0.0.1:1//', drives: {} })
  const fatal = 'echo "Fatal: unable to start the sftp session, error: write |1: broken pipe" >&2; exit 1'
  const version = '[ "$1" = version ] && { echo "restic 0.14.0"; exit; }'
  wrapRestic(`${version}\n${fatal}`)
  expect(await rig.run()).toMatchObject(failed(/^ssh could not open an SFTP session on 127.0.0.1/))
  const tried = join(rig.folder, 'tried')
  const reason = `[ -e '${tried}' ] && echo "subprocess ssh: Host key verification failed." >&2; touch '${tried}'`
  wrapRestic(`${version}\n${reason}\n${fatal}`)
  expect(await rig.run()).toMatchObject(failed(/^The SSH key of 127.0.0.1 is unknown/))
})

test.each([
  [10, 'absent'],
  [11, 'locked'],
  [12, 'password'],
  [99, 'other'],
])('exit status %i of a newer restic means %s', (status, reason) => {
  expect(failureOf({ location: '/repository', status, messages: [], wasReached: true }).reason).toBe(reason)
})

test('the paths of Windows are looked for where restic stores them', () => {
  expect(['C:\\Users\\me', '\\\\nas\\home\\me\\Photos'].map(storedForm)).toEqual([
    '/C/Users/me',
    '/\\\\nas\\home/me/Photos',
  ])
})

describe.skipIf(!hasRestic)('in a folder', () => {
  test('the repository is made by the first run, and restic alone can read it', async () => {
    rig = new ResticRig(undefined, { isNew: true })
    expect(await rig.snapshots()).toEqual([])
    expect(await rig.run()).toMatchObject(succeeded(/A new repository was made/))
    expect(rig.restic('dump', 'latest', join(rig.source, 'a.txt'))).toBe('alpha')
  })

  test('none is made in an empty mount point, or over the remains of another', async () => {
    rig = new ResticRig()
    await rig.run()
    fs.rmSync(join(rig.repository, 'config'))
    expect(await rig.run()).toMatchObject(failed(/is not part of a whole repository/))
    fs.rmSync(rig.repository, { recursive: true })
    fs.mkdirSync(rig.repository)
    expect(await rig.run()).toMatchObject(failed(/is not connected/))
    expect(fs.readdirSync(rig.repository)).toEqual([])
  })

  test('a wrong password is named, for a run and for reading', async () => {
    rig = new ResticRig()
    rig.env.RESTIC_PASSWORD = 'battery staple'
    expect(await rig.run()).toMatchObject(failed(/^The password is wrong/))
    await expect(rig.snapshots()).rejects.toThrow(/^The password is wrong/)
  })

  test('snapshots that were made by hand are shown, and never removed', async () => {
    rig = new ResticRig()
    rig.restic('backup', rig.source)
    rig.action = { keep: { last: 1 } }
    await rig.run()
    writeFiles(rig.source, { new: 'new' })
    await rig.run()
    expect(await rig.snapshots()).toMatchObject([{ foreign: false }, { foreign: true, jobName: 'restic' }])
    expect(JSON.parse(rig.restic('snapshots', '--json'))).toHaveLength(2)
  })

  test('a lock in use is left alone, and a stale one is removed', async () => {
    rig = new ResticRig()
    await rig.run()
    const other = spawn('restic', ['backup', '--stdin'], { env: rig.ownEnv })
    await until(() => fs.readdirSync(join(rig.repository, 'locks')).some((name) => /^[0-9a-f]{64}$/.test(name)))
    const blocked = await rig.run().finally(() => (other.kill('SIGKILL'), once(other, 'exit')))
    expect(blocked).toMatchObject({ outcome: 'warning', reason: expect.stringContaining(`locked by PID ${other.pid}`) })
    expect(await rig.run()).toMatchObject(succeeded(/A stale lock.* was removed/))
    expect(fs.readdirSync(join(rig.repository, 'locks'))).toEqual([])
  })

  test('the last copy of what cannot be read outlives the rules', async () => {
    rig = new ResticRig({ 'a.txt': 'alpha', 'never/x': 'x' })
    if (process.getuid?.() === 0) wrapRestic('exec setpriv --bounding-set=-dac_override,-dac_read_search "$REAL" "$@"')
    rig.action = { keep: { last: 1 } }
    fs.chmodSync(join(rig.source, 'never'), 0)
    writeFiles(rig.source, { diary: 'dear diary' })
    expect(await rig.run()).toMatchObject({ outcome: 'warning', incomplete: true })
    fs.chmodSync(join(rig.source, 'diary'), 0)
    const { reason, alerts } = await rig.run()
    expect(reason).toContain('Documents/diary could not be read')
    expect(alerts).toMatchObject([{ key: 'incomplete' }])
    writeFiles(rig.source, { 'a.txt': 'later' })
    await rig.run()
    expect(await rig.snapshots()).toMatchObject([{ warnings: 2 }, { warnings: 1 }])
    expect(await rig.ask('versions', { path: 'diary' })).toMatchObject([{ bytes: 10 }])
    const found = await rig.ask('search', { folder: '', text: 'diary', limit: 9 })
    expect(found).toMatchObject([{ deleted: false, absence: 'left-out' }])
  })

  test('a file that keeps changing is marked, and its last steady copy stays', async () => {
    rig = new ResticRig({ busy: noise(1_000_000) })
    rig.action = { keep: { last: 1 } }
    await rig.run()
    fs.appendFileSync(join(rig.source, 'busy'), 'first')
    const write = `echo more >> '${rig.source}/busy'`
    wrapRestic(
      `if [ "$1" = backup ]; then (while :; do ${write}; sleep 0.05; done) & "$REAL" "$@"; kill $!; ${write}; exit; fi`,
    )
    expect(await rig.run()).toMatchObject({ outcome: 'warning', reason: expect.stringContaining('may be torn') })
    expect(await rig.ask('versions', { path: 'busy' })).toMatchObject([{ torn: true }, { bytes: 1_000_000 }])
    expect((await rig.restore()).remarks).toMatchObject([{ reason: expect.stringContaining('may be torn') }])
  })

  test('a source that empties while restic starts leaves no snapshot', async () => {
    rig = new ResticRig()
    await rig.run()
    writeFiles(rig.source, { new: 'new' })
    wrapRestic(`[ "$1" = backup ] && rm -r '${rig.source}'/*`)
    expect(await rig.run()).toMatchObject(failed(/is empty/))
    expect(await rig.snapshots()).toMatchObject([{ files: 2 }])
  })

  test('the label of damage goes once the repository is repaired', async () => {
    rig = new ResticRig({ large: noise(200_000) })
    await rig.run()
    const pack = rig.packs().find((path) => fs.statSync(path).size > 100_000)
    fs.renameSync(pack, join(rig.folder, 'pack'))
    rig.restic('rebuild-index')
    expect((await rig.verify()).damagedCount).toBe(1)
    expect(await rig.run()).toMatchObject({ outcome: 'succeeded', alerts: [] })
    expect((await rig.snapshots()).map(({ damaged }) => damaged)).not.toContain(true)
    expect(await rig.restoredTree()).toEqual(treeOf(rig.source))
  })
})

describe.skipIf(!hasServers)('on a REST server', () => {
  test('the login reaches the server, and neither a command line nor a message', async () => {
    rig = new ResticRig()
    const password = 'p@ss/word$&'
    await rig.serve('restic', '--user', 'me', '--pass', password)
    wrapRestic(`echo "$@" >> '${rig.folder}/commands'`)
    Object.assign(rig.env, { RESTIC_REST_USERNAME: 'me', RESTIC_REST_PASSWORD: 'mistaken' })
    expect(await rig.run()).toMatchObject(failed(/^127.0.0.1 refused the login/))
    rig.env.RESTIC_REST_PASSWORD = password
    expect(await rig.run()).toMatchObject(succeeded())
    expect(await rig.restoredTree()).toEqual(treeOf(rig.source))
    await rig.stopServer()
    expect(await rig.run()).toMatchObject(failed(/^127.0.0.1 cannot be reached \(connection refused\)/))
    expect(fs.readFileSync(join(rig.folder, 'commands'), 'utf8') + rig.log).not.toMatch(/word|mistaken|horse/)
  })

  test('a repository is made once, and not again where it has gone out of sight', async () => {
    rig = new ResticRig(undefined, { isNew: true })
    await rig.serve('restic')
    expect(await rig.run()).toMatchObject(succeeded(/A new repository/))
    await rig.stopServer()
    fs.rmSync(rig.repository, { recursive: true })
    fs.mkdirSync(rig.repository)
    await rig.serve('restic')
    expect(await rig.run()).toMatchObject(failed(/is gone, though this job has made snapshots there/))
    expect(fs.readdirSync(rig.repository)).toEqual([])
  })
})

describe.skipIf(!hasSsh)('on an SFTP server', () => {
  test('backs up and restores, and names an unknown host and a dropped connection', async () => {
    rig = new ResticRig()
    await rig.serve('sftp')
    const known = join(rig.folder, 'known')
    fs.renameSync(known, `${known}-later`)
    expect(await rig.run()).toMatchObject(failed(/^The SSH key of 127.0.0.1 is unknown/))
    fs.renameSync(`${known}-later`, known)
    expect(await rig.run()).toMatchObject(succeeded())
    expect(await rig.restoredTree()).toEqual(treeOf(rig.source))

    // It takes restic seconds to read this, so the server goes while the backup runs.
    writeSparse(join(rig.source, 'large'), 2_000_000_000)
    const dropped = await rig.run({ onProgress: ({ phase }) => phase === 'Copying' && rig.stopServer() })
    expect(dropped).toMatchObject(failed(/^The connection to 127.0.0.1 was lost/))
  })
})
