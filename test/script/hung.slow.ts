import { stat } from 'node:fs/promises'
import { describe, expect, test, vi } from 'vitest'
import { passesCheck } from '../../main/actions/script/script'
import { isProcessAlive } from '../../main/system/processes'
import { until } from '../support/product'
import { runScript, scriptJob, startScript } from './rig'
import { canMount, share } from './share'

// The real limits are minutes long.
vi.mock('../../main/actions/script/limits', () => ({ START_LIMIT_MS: 5000, WATCH_EVERY_MS: 100, HUNG_AFTER_MS: 5000 }))

describe.runIf(canMount)('on a hung share', () => {
  test('a folder, shell, program or PATH fails its own script, and holds up nothing else', async () => {
    const { point, tool, hang, resume } = await share()
    expect((await runScript(tool, { cwd: point })).output).toBe('ran\n')
    hang()
    const hung = [
      ...Array.from({ length: 6 }, () => startScript('ls', { cwd: point })),
      startScript('true', { shell: tool }),
      startScript(`${tool} --now`),
      startScript('ls', { env: { PATH: `${point}/bin:/usr/bin` } }),
    ]
    let ended = 0
    for (const script of hung) void script.ended.then(() => ended++)
    await until(() => hung.every(({ run }) => run.process))
    expect((await stat('/')).isDirectory()).toBe(true)
    expect((await runScript('echo fine')).output).toBe('fine\n')
    expect(ended).toBe(0)
    for (const script of hung) {
      expect((await script.ended).outcome).toBe('failed')
      expect((await script.ended).reason).toContain('did not answer for 5 seconds')
      expect(await isProcessAlive(script.run.process!)).toBe(false)
    }
    resume()
    expect((await runScript(tool, { cwd: point })).outcome).toBe('succeeded')
  })

  test('Stop ends the wait, and a check command fails', async () => {
    const { point, hang } = await share()
    hang()
    const script = startScript('ls', { cwd: point })
    await until(() => script.run.process)
    expect((await script.stop()).reason).toContain('SIGTERM')
    expect(await passesCheck('ls', scriptJob('true', { cwd: point }), undefined, { limitMs: 200 })).toBe(false)
  })

  test('a script whose folder hangs while it runs is ended', async () => {
    const { point, hang } = await share()
    const script = startScript('echo started; while sleep 0.1; do ls > /dev/null; done', { cwd: point })
    await until(script.output)
    hang()
    expect((await script.ended).reason).toContain(`The working folder ${point} or the program echo did not answer`)
  })
})
