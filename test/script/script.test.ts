import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { programName } from '../../main/actions/script/program'
import { passesCheck, resolveProgram } from '../../main/actions/script/script'
import { childEnvironment } from '../../main/system/child-environment'
import { identifyProcess } from '../../main/system/processes'
import { until } from '../support/product'
import { withPlatform } from '../system/rig'
import { linux, posix, runScript, scratchFolder, scriptJob, startScript } from './rig'

afterEach(() => vi.unstubAllEnvs())

test('records the exit status, and which ones are warnings', async () => {
  expect(await runScript('exit 0')).toMatchObject({ outcome: 'succeeded', exitCode: 0 })
  expect(await runScript('exit 24', { warningExitCodes: [24] })).toMatchObject({ outcome: 'warning', exitCode: 24 })
  expect(await runScript('exit 23', { warningExitCodes: [24] })).toMatchObject({
    outcome: 'failed',
    reason: 'Exited with status 23.',
  })
})

test('a secret with no value fails before anything runs', async () => {
  expect(await runScript('echo ran', { env: { API_TOKEN: null } })).toEqual({
    outcome: 'failed',
    reason: 'The secret API_TOKEN has no value on this machine. Edit the job to set it.',
    output: '',
  })
})

test('a stop that comes first starts nothing', async () => {
  expect(await startScript('echo ran').stop()).toMatchObject({ outcome: 'failed', output: '' })
})

describe.runIf(posix)('in a POSIX shell', () => {
  test('has its folder, variables and input', async () => {
    const cwd = scratchFolder()
    const { output } = await runScript('pwd; echo "$LEVEL"; cat', { cwd, env: { LEVEL: '$(x) é' }, stdin: '入力' })
    expect(output).toBe(`${cwd}\n$(x) é\n入力`)
    expect((await runScript('pwd; cat')).output).toBe(`${homedir()}\n`)
  })

  test("knows its run and shard, and inherits no other run's", async () => {
    vi.stubEnv('TICKWHEEL_SHARD', 'outer')
    const command = 'env | grep -E "^TICKWHEEL_(JOB|RUN|ATT|DUE|SHARD)" | LC_ALL=C sort'
    const { output } = await runScript(
      command,
      {},
      { id: 'r-1', attempt: 2, shard: { value: 'eu', index: 1, count: 3 } },
    )
    expect(output.trim().split('\n')).toEqual([
      'TICKWHEEL_ATTEMPT=2',
      'TICKWHEEL_DUE=2027-01-13T00:00:00.000Z',
      'TICKWHEEL_JOB=A job',
      'TICKWHEEL_RUN=r-1',
      'TICKWHEEL_SHARD=eu',
      'TICKWHEEL_SHARD_COUNT=3',
      'TICKWHEEL_SHARD_INDEX=1',
    ])
    expect((await runScript(command)).output).not.toContain('SHARD')
  })

  test('gets its command and variables untouched, whatever their names', async () => {
    const cwd = join(scratchFolder(), `-a "b' $c`)
    mkdirSync(cwd)
    const shell = join(cwd, 'shell')
    const print = 'console.log(JSON.stringify([process.argv.slice(2), process.env]))'
    writeFileSync(shell, `#!${process.execPath}\n${print}`, { mode: 0o755 })
    for (const env of [{ LINES_OF: 'a\n"$b"' }, { 'app.mode': 'on', 'x-y': '' }]) {
      const [args, seen] = JSON.parse((await runScript(`say "$1" '`, { cwd, shell, env })).output)
      expect([args, seen]).toMatchObject([['-c', `say "$1" '`], { ...env, PWD: cwd }])
    }
  })

  test('can open its streams by name', async () => {
    const result = await runScript('cat /dev/stdin > /dev/stderr', { stdin: 'by name' })
    expect(result).toMatchObject({ outcome: 'succeeded', output: 'by name' })
  })

  test('keeps the order of both output streams', async () => {
    const { output } = await runScript('for n in 1 2 3 4; do printf o$n; printf e$n >&2; done')
    expect(output).toBe('o1e1o2e2o3e3o4e4')
  })

  test('may read all of a large input, or none', async () => {
    const stdin = 'x'.repeat(1_000_000)
    expect((await runScript('wc -c', { stdin })).output.trim()).toBe('1000000')
    expect(await runScript('echo unread', { stdin })).toMatchObject({ outcome: 'succeeded', output: 'unread\n' })
  })

  test.runIf(linux)('runs at once mix no output and leak no descriptors', async () => {
    const wave = async () => {
      const numbers = Array.from({ length: 12 }, (_, index) => String(index))
      const results = await Promise.all(numbers.map((n) => runScript(n < '5' ? 'cat' : `printf ${n}`, { stdin: n })))
      expect(results.map((result) => result.output)).toEqual(numbers)
      await runScript('true', { shell: '/no/such/shell' })
      return readdirSync('/proc/self/fd').length
    }
    const first = await wave()
    await wave()
    expect(await wave()).toBeLessThanOrEqual(first + 2)
  })

  test('explains the usual causes', async () => {
    const cwd = scratchFolder()
    writeFileSync(join(cwd, 'plain.sh'), 'echo hi\n')
    writeFileSync(join(cwd, 'dos.sh'), '#!/bin/sh\r\necho hi\r\n', { mode: 0o755 })
    writeFileSync(join(cwd, 'alien'), '#!/usr/bin/env no-such-language\n', { mode: 0o755 })
    mkdirSync(join(cwd, 'folder'))
    const reason = async (command, options = {}) => (await runScript(command, { cwd, ...options })).reason
    expect(await reason('A=1 no-such-program -v')).toBe(
      'Exited with status 127: "no-such-program" was not found in any folder of PATH.',
    )
    expect(await reason('./gone.sh')).toContain(`${cwd}/gone.sh was not found`)
    expect(await reason('./plain.sh')).toContain(`${cwd}/plain.sh is not executable`)
    expect(await reason('./folder')).toContain('is a folder')
    expect(await reason('./dos.sh')).toContain('Windows line endings')
    expect(await reason('./alien')).toContain('needs no-such-language')
    expect(await reason('cd . && no-such-program')).toBe('Exited with status 127: a command was not found.')
    expect(await reason('true', { cwd: join(cwd, 'gone') })).toBe(`The working folder ${cwd}/gone does not exist.`)
    expect(await reason('true', { cwd: join(cwd, 'plain.sh') })).toContain('is a file')
    expect(await reason('true', { shell: '/no/shell' })).toBe('The shell /no/shell was not found.')
    expect(await reason('true', { shell: join(cwd, 'plain.sh') })).toContain('Permission to run the shell')
    expect(await reason('kill -SEGV $$')).toBe('Ended by SIGSEGV: it crashed.')
    if (linux) expect(await reason(`echo ${'長'.repeat(90_000)}`)).toContain('longer than this system allows')
  })

  test.skipIf(process.getuid?.() === 0)('explains a folder that may not be entered', async () => {
    const cwd = scratchFolder()
    chmodSync(cwd, 0o600)
    expect((await runScript('true', { cwd })).reason).toBe(`Permission to enter the working folder ${cwd} was denied.`)
  })

  test("a job's own PATH wins, and the program is resolved on it", async () => {
    const folder = scratchFolder()
    writeFileSync(join(folder, 'ls'), '#!/bin/sh\necho "mine $PATH"\n', { mode: 0o755 })
    const options = { env: { PATH: `${folder}:/bin` } }
    expect((await runScript('ls', options)).output).toBe(`mine ${folder}:/bin\n`)
    expect(await resolveProgram(scriptJob('ls -l', options).action)).toBe(join(folder, 'ls'))
    expect(await resolveProgram(scriptJob('./ls', { cwd: folder }).action)).toBe(join(folder, 'ls'))
    expect(await resolveProgram(scriptJob('no-such-program').action)).toBeUndefined()
  })

  test("a check runs in the job's setting, and fails when it takes too long", async () => {
    const job = scriptJob('true', { env: { READY: 'yes' } })
    expect(await passesCheck('test "$READY" = yes', job)).toBe(true)
    expect(await passesCheck('test "$READY" = no', job)).toBe(false)
    expect(await passesCheck('trap "exit 0" TERM; sleep 600 & wait', job, undefined, { limitMs: 200 })).toBe(false)
    expect(await passesCheck('sleep 600', job, AbortSignal.timeout(200), { limitMs: 600_000 })).toBe(false)
  })

  async function loginPathWith(startup) {
    const shell = join(scratchFolder(), 'shell')
    writeFileSync(shell, `#!/bin/sh\n${startup}\nshift 3; eval "$1"\n`, { mode: 0o755 })
    vi.stubEnv('SHELL', shell)
    vi.resetModules()
    return (await import('../../main/system/posix/login-path')).withLoginPath
  }

  test("the login shell's PATH comes first, and is asked for once", async () => {
    const folder = scratchFolder()
    const withLoginPath = await loginPathWith(`echo Welcome; : > ${folder}/$$; PATH=/login:/usr/bin:/bin`)
    await vi.waitFor(async () => expect(await withLoginPath('/own:/bin')).toBe('/login:/usr/bin:/bin:/own'), 20_000)
    await withLoginPath('')
    expect(readdirSync(folder)).toHaveLength(1)
  })

  test('a slow login shell holds no script up, and its answer serves later ones', async () => {
    const folder = scratchFolder()
    const withLoginPath = await loginPathWith(`until [ -e ${folder}/go ]; do sleep 0.1; done; PATH=/late:/usr/bin`)
    expect(await withLoginPath('/own')).toBe('/own')
    writeFileSync(join(folder, 'go'), '')
    await vi.waitFor(async () => expect(await withLoginPath('/own')).toBe('/late:/usr/bin:/own'), 20_000)
  })

  test('at exit a login shell may still clear its locks, and no check command is left', async () => {
    const folder = scratchFolder()
    const shell = join(folder, 'shell')
    const waits = (file) =>
      `echo $$ > ${folder}/new${file}; mv ${folder}/new${file} ${folder}/${file}; sleep 600 & wait`
    writeFileSync(shell, `#!/bin/sh\ntrap 'rm ${folder}/lock; exit' HUP\n${waits('lock')}\n`, { mode: 0o755 })
    const job = scriptJob('true', { env: { PATH: process.env.PATH } })
    const code = `const script = await import('${new URL('../../main/actions/script/script.ts', import.meta.url)}')
      const { existsSync } = await import('node:fs')
      script.warmUpScripts()
      script.passesCheck('${waits('check')}', ${JSON.stringify(job)})
      setInterval(() => existsSync('${folder}/lock') && existsSync('${folder}/check') && process.exit(), 20)`
    await withPlatform(code, { env: { SHELL: shell } }).ended
    const check = Number(readFileSync(join(folder, 'check'), 'utf8'))
    await until(async () => !(await identifyProcess(check)) && !readdirSync(folder).includes('lock'))
  })

  test("children get nothing of Electron's, AppImage's or npm's", () => {
    const environment = childEnvironment({
      ELECTRON_RUN_AS_NODE: '1',
      CHROME_DESKTOP: 'tickwheel.desktop',
      ORIGINAL_XDG_CURRENT_DESKTOP: 'ubuntu:GNOME',
      XDG_CURRENT_DESKTOP: 'Unity',
      APPIMAGE: '/opt/Tickwheel.AppImage',
      APPDIR: '/tmp/.mount_T',
      ARGV0: 'Tickwheel',
      OWD: '/',
      PATH: '/tmp/.mount_T:/tmp/.mount_T/usr/sbin:/tmp/.mount_Two:/usr/bin',
      LD_LIBRARY_PATH: '/tmp/.mount_T/usr/lib:',
      npm_lifecycle_event: 'start',
      npm_config_prefix: '/usr',
      LANG: 'de_DE.UTF-8',
    })
    expect(environment).toEqual({
      XDG_CURRENT_DESKTOP: 'ubuntu:GNOME',
      PATH: '/tmp/.mount_Two:/usr/bin',
      LANG: 'de_DE.UTF-8',
    })
    const graphics = { GDK_BACKEND: 'x11', VK_ICD_FILENAMES: '/opt/Tickwheel/./vk_swiftshader_icd.json' }
    expect([childEnvironment(graphics, true), childEnvironment(graphics, false)]).toEqual([{}, graphics])
    expect(childEnvironment({ APPDIR: '/srv/app' })).toEqual({ APPDIR: '/srv/app' })
  })
})

test.each([
  ['rsync -a x y', 'rsync'],
  ['  A=1 B=2 exec ./sync.sh>log', './sync.sh'],
  ['"/opt/my tools/run" now', '/opt/my tools/run'],
  ['cd /srv && make', undefined],
  ['$EDITOR notes', undefined],
  ['A="b c" make', undefined],
  ['(a; b)', undefined],
])('the program of %s', (command, name) => expect(programName(command)).toBe(name))
