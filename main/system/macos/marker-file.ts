// macOS hides the environment of its own programs, bash among them, so a run's variable does not show there. Each run's
// processes therefore also inherit an open file that is named after the mark, and `lsof` tells who holds it.
import { closeSync, existsSync, openSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { ShellCommand, StartedShell } from '../operating-system'
import { startLauncher } from '../posix/shells'
import { outputOf } from '../programs'

const markerFile = (mark: string): string => join(tmpdir(), encodeURIComponent(mark))

export async function startMarked(launch: ShellCommand): Promise<StartedShell> {
  const file = markerFile(launch.mark)
  const marker = openSync(file, 'w', 0o600)
  try {
    const shell = startLauncher(launch, { marker })
    const release = (isDrained: boolean): void => {
      shell.release?.(isDrained)
      rmSync(file, { force: true })
    }
    return { ...shell, release }
  } finally {
    closeSync(marker)
  }
}

/** The ids of the processes that hold the mark's file open. */
export async function holdersOf(mark: string, lsof: string = '/usr/sbin/lsof'): Promise<number[]> {
  const file = markerFile(mark)
  if (!existsSync(file)) return []
  // lsof fails when it finds nobody.
  const listing = await outputOf([lsof, ['-t', '-w', '--', file]]).catch(() => '')
  return listing.split('\n').filter(Boolean).map(Number)
}
