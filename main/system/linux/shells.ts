import { closeSync } from 'node:fs'
import type { ShellCommand, Shells, StartedShell } from '../operating-system'
import { posixShells, startLauncher } from '../posix/shells'
import { takePipe } from './pipes'

async function start(launch: ShellCommand): Promise<StartedShell> {
  const [outputPipe, inputPipe] = await Promise.all([takePipe(), launch.hasInput ? takePipe() : undefined])
  const releasePipes = (isDrained: boolean): void => {
    inputPipe?.close()
    if (isDrained) outputPipe?.reuse()
    else outputPipe?.close()
  }
  // Opened first, because a pipe with no writer reads as ended.
  const input = inputPipe?.stream('write')
  const childEnds = [inputPipe?.openEnd('read'), outputPipe?.openEnd('write')] as const
  try {
    const started = startLauncher(launch, { input: childEnds[0], output: childEnds[1] })
    const outputs = outputPipe ? [outputPipe.stream('read')] : started.outputs
    const release = (isDrained: boolean): void => {
      started.release?.(isDrained)
      releasePipes(isDrained)
    }
    return { ...started, input: input ?? started.input, outputs, release }
  } catch (error) {
    input?.destroy()
    releasePipes(false)
    throw error
  } finally {
    for (const end of childEnds) if (end !== undefined) closeSync(end)
  }
}

/** As on any POSIX system, but with real pipes. */
export const shells: Shells = {
  ...posixShells,
  warmUp: () => Promise.all([posixShells.warmUp(), takePipe().then((pipe) => pipe?.reuse())]),
  start,
}
