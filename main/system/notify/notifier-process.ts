// node-notifier starts a program for each notification. It returns no handle by which to end that program, and has no
// option for its environment or for the argument that reports a click on Linux. Node's `child_process` diagnostics
// channel announces each child before it starts, so this file adjusts the start there. Nothing else patches a child.
import type { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { unpacked } from '../build'
import type { Environment } from '../child-environment'

const NOTIFIER_FILE = /(?:notify-send|terminal-notifier|snoretoast-x\d\d\.exe)$/

interface Launch {
  file: string
  args: string[]
  envPairs: string[]
}
type Starting = ChildProcess & { spawn(launch: Launch): unknown }

/** Until the returned function is called, adapts node-notifier's programs and hands them over once started. */
export function watchNotifiers(
  environment: Environment,
  extraArgs: string[],
  onStarted: (notifier: ChildProcess) => void,
): () => void {
  const onChild = (message: unknown): void => {
    const child = (message as { process: Starting }).process
    const spawn = child.spawn.bind(child)
    child.spawn = (launch) => {
      if (!NOTIFIER_FILE.test(launch.file)) return spawn(launch)
      const envPairs = Object.entries(environment).map(([name, value]) => `${name}=${value}`)
      const file = unpacked(launch.file)
      const result = spawn({ ...launch, file, args: [file, ...extraArgs, ...launch.args.slice(1)], envPairs })
      if (child.pid !== undefined) onStarted(child)
      return result
    }
  }
  subscribe('child_process', onChild)
  return () => void unsubscribe('child_process', onChild)
}
