// A run with restic that is disturbed between its walk, its snapshot and its comparison.
import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { hasRestic, ResticRig } from './restic-support'
import { numbered, writeFiles } from './support'

describe.skipIf(!hasRestic || process.platform === 'win32')('restic', () => {
  let rig: ResticRig
  beforeEach(() => void (rig = new ResticRig({ 'a.txt': 'alpha', ...numbered('album', 60) })))
  afterEach(() => rig.dispose())

  /** Runs the backup with a script in place of one restic command. `real` in it is that command. */
  async function runWith(command, script) {
    const real = execFileSync('sh', ['-c', 'command -v restic'], { encoding: 'utf8' }).trim()
    const wrapper = `#!/bin/sh\nreal() { '${real}' "$@"; }\nif [ "$1" = ${command} ]; then ${script}; else real "$@"; fi\n`
    writeFiles(rig.folder, { 'bin/restic': wrapper })
    fs.chmodSync(join(rig.folder, 'bin/restic'), 0o755)
    rig.env.PATH = `${join(rig.folder, 'bin')}:${process.env.PATH}`
    return rig.run().finally(() => delete rig.env.PATH)
  }

  test('a loss that a failed listing hid is told by the next run', async () => {
    rig.action = { keep: { last: 1 } }
    await rig.run()
    fs.rmSync(join(rig.source, 'album'), { recursive: true })
    expect((await runWith('ls', 'exit 1')).outcome).not.toBe('succeeded')
    expect((await rig.run()).alerts).toMatchObject([{ message: expect.stringMatching(/^60 files/) }])
  })

  test('a folder that was away only while restic read is not taken to be backed up', async () => {
    const [here, away] = [join(rig.source, 'album'), join(rig.folder, 'away')]
    await runWith('backup', `mv '${here}' '${away}'; real "$@"; mv '${away}' '${here}'`)
    expect((await rig.run()).reason).toContain('holds 61 files')
  })
})
