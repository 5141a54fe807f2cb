// macOS's way to find a run's processes. It needs only lsof, so it also runs on Linux.
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import which from 'which'
import { holdersOf, startMarked } from '../../main/system/macos/marker-file'

const lsof = which.sync('lsof', { nothrow: true })

test.runIf(lsof)(
  'a shell that has lost its parent and its variables is still found, until the run is over',
  async () => {
    const mark = `TICKWHEEL_RUN=test-${process.pid}`
    const command = `exec 9>/dev/null; (env -i sh -c 'exec sleep 60' >/dev/null 2>&1 & echo $!)`
    const shell = await startMarked({
      cwd: '/',
      shell: 'sh',
      command,
      env: { PATH: process.env.PATH },
      hasInput: false,
      mark,
    })
    const [[printed]] = await Promise.all([once(shell.outputs[0], 'data'), once(shell.child, 'exit')])
    onTestFinished(() => void process.kill(Number(printed)))
    expect(await holdersOf(mark, lsof)).toEqual([Number(printed)])
    expect(await holdersOf(`${mark}0`, lsof)).toEqual([])
    shell.release(true)
    expect(await holdersOf(mark, lsof)).toEqual([])
  },
)
