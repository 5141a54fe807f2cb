import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratchProduct } from '../support/scratch-product'

test.skipIf(spawnSync('systemd-analyze', ['--version']).error)("systemd accepts the manual's user unit", () => {
  const { folder } = scratchProduct()
  const [, unit = ''] =
    /```ini\n(.*?)```/s.exec(readFileSync(new URL('../../docs/serve.md', import.meta.url), 'utf8')) ?? []
  const complaintsAbout = (text: string) => {
    const file = join(folder, 'tickwheel.service')
    writeFileSync(file, text)
    const env = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder }
    const { status, stderr } = spawnSync('systemd-analyze', ['--user', 'verify', file], { env, encoding: 'utf8' })
    return { status, lines: stderr.split('\n').filter((line) => line.includes('tickwheel')) }
  }
  expect(unit).toContain('tickwheel serve')
  expect(complaintsAbout(unit)).toEqual({ status: 0, lines: [] })
  expect(complaintsAbout(unit.replace('KillMode', 'KillMood')).lines).toHaveLength(1)
})
