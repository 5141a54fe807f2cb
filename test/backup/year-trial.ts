import { execFile } from 'node:child_process'
import { mkdtempSync, rmdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { canMount, canMountExfat, Mounts } from './mounts'
import { hasRestic } from './restic-support'

export const CAN_TRY = { 'hard links': canMount, exFAT: canMountExfat, restic: canMount && hasRestic }

/** Runs year.ts without the right to read everything, and gives how often each thing happened in it. */
export async function tryYear(kind: keyof typeof CAN_TRY, seed: number, steps: number) {
  const folder = mkdtempSync(join(tmpdir(), 'tickwheel-year-'))
  const mounts = await Mounts.open()
  try {
    mounts.tmpfs(folder, '400m')
    for (const drive of ['Desk', 'Drawer'].map((name) => join(folder, name))) {
      mounts.run('mkdir', drive)
      if (kind === 'exFAT') mounts.exfat(drive, `${drive}.img`, '48M')
      else mounts.tmpfs(drive, '32m')
    }
    const script = [join(import.meta.dirname, 'year.ts'), folder, kind === 'restic' ? kind : 'folders', seed, steps]
    const node = [process.execPath, '--import', 'tsx', ...script.map(String)]
    const [program, ...args] = mounts.inside('setpriv', '--bounding-set=-dac_override,-dac_read_search', ...node)
    return JSON.parse((await promisify(execFile)(program, args)).stdout)
  } finally {
    await mounts.close()
    rmdirSync(folder)
  }
}
