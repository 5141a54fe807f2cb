import { execFile } from 'node:child_process'
import { mkdtempSync, rmdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { canMount, Mounts } from './mounts'

test.skipIf(!canMount).each([
  ['links', 1],
  ['chain', 2],
])(
  'through a year with %s, every file that a complete backup saw and that was not simply deleted can be restored',
  async (form, seed) => {
    const folder = mkdtempSync(join(tmpdir(), 'tickwheel-year-'))
    const mounts = await Mounts.open()
    try {
      mounts.tmpfs(folder)
      const script = [
        process.execPath,
        '--import',
        'tsx',
        join(import.meta.dirname, 'year.ts'),
        folder,
        String(seed),
        form,
      ]
      const [program, ...args] = mounts.inside('setpriv', '--bounding-set=-dac_override,-dac_read_search', ...script)
      const seen = JSON.parse((await promisify(execFile)(program, args)).stdout)
      for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(2)
    } finally {
      await mounts.close()
      rmdirSync(folder)
    }
  },
  300_000,
)
