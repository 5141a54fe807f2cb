import { spawn } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { endSurvivors, hasSurvivors } from '../../main/actions/script/survivors'
import { identify, isAlive } from '../../main/system/process-identity'
import { until } from '../support/product'
import { linux, newRun, posix, runScript, scratchFolder, startScript } from './rig'

/** The processes whose ids a script prints, one to a line. */
async function printedProcesses(script, count) {
  await until(() => script.output().split('\n').length > count)
  return script.output().trim().split('\n').map(Number).map(identify)
}

function sleeper(env = {}) {
  const child = spawn('sleep', ['600'], { env: { ...process.env, ...env }, detached: true })
  onTestFinished(() => void child.kill('SIGKILL'))
  return identify(child.pid!)!
}

describe.runIf(posix)('ending a script', () => {
  test('asks first, and keeps what it prints while it cleans up', async () => {
    const script = startScript('trap "sleep 0.3; echo tidied; exit 3" TERM; sh -c "echo ready; exec sleep 600" & wait')
    await until(script.output)
    expect(await script.stop()).toMatchObject({ exitCode: 3, output: 'ready\ntidied\n' })
  })

  test.runIf(linux)('reaches children that left the group, the session or their variables behind', async () => {
    const sleep = `sh -c 'echo $$; exec sleep 600'`
    const script = startScript(
      `${sleep} & (setsid ${sleep} &); (env -i ${sleep} &); env -i setsid ${sleep} & echo $$; kill -STOP $$`,
    )
    const family = await printedProcesses(script, 5)
    const bystander = sleeper({ TICKWHEEL_RUN: `${script.run.id}0` })
    expect(family.map(isAlive)).toEqual([true, true, true, true, true])
    await script.stop()
    expect(family.filter(isAlive)).toEqual([])
    expect(isAlive(bystander)).toBe(true)
  })

  test('uses force on those that ignore SIGTERM and keep starting others', async () => {
    const script = startScript('trap "" TERM; while :; do sleep 600 & echo $!; sleep 0.2; done')
    await until(script.output)
    const { reason, output } = await script.stop()
    expect(reason).toContain('SIGKILL')
    expect(output.trim().split('\n').map(Number).filter(identify)).toEqual([])
  })

  test('a background child that holds the output open neither holds the run nor dies of it', async () => {
    const cwd = scratchFolder()
    const waiter = 'while [ -d "$PWD" ] && [ ! -e go ]; do sleep 0.1; done; head -c 1000000 /dev/zero && : > lived'
    expect(await runScript(`(${waiter}) & echo started`, { cwd })).toMatchObject({
      outcome: 'succeeded',
      reason: expect.stringContaining('still running in the background'),
      output: 'started\n',
    })
    const next = startScript('until [ -e lived ]; do sleep 0.1; done', { cwd })
    writeFileSync(join(cwd, 'go'), '')
    await until(() => existsSync(join(cwd, 'lived')))
    expect((await next.ended).output).toBe('')
  })
})

describe.runIf(posix)('after a crash', () => {
  test('a survivor is found and ended by its recorded process', async () => {
    const run = newRun({ process: sleeper() })
    expect(await hasSurvivors(run)).toBe(true)
    await endSurvivors(run)
    expect(await hasSurvivors(run)).toBe(false)
  })

  test.runIf(linux)('or by its variable, where no process was recorded', async () => {
    const run = newRun()
    expect(await hasSurvivors(run)).toBe(false)
    const survivor = sleeper({ TICKWHEEL_RUN: run.id })
    expect(await hasSurvivors(run)).toBe(true)
    await endSurvivors(run)
    expect(isAlive(survivor)).toBe(false)
  })

  test('a process that was given the same id is left alone', async () => {
    const other = sleeper()
    const run = newRun({ process: { pid: other.pid, started: 'before the restart' } })
    expect(await hasSurvivors(run)).toBe(false)
    await endSurvivors(run)
    expect(isAlive(other)).toBe(true)
  })
})
