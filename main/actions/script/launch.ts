import { spawn, type ChildProcess } from 'node:child_process'
import { closeSync } from 'node:fs'
import type { Socket } from 'node:net'
import { SECOND_MS } from '../../../shared/duration'
import type { ProcessIdentity } from '../../../shared/run'
import type { Environment } from '../../system/child-environment'
import { identifyInBackground } from '../../system/process-identity'
import { ProcessTree } from '../../system/process-tree'
import { takePipe, type Pipe } from './pipes'

/** How long output may go on after the shell has ended, before its writer counts as a background program. */
const DRAIN_MS = SECOND_MS

export interface Launch {
  command: string
  shell: string
  cwd: string
  /** Holds TICKWHEEL_RUN, by which the script's processes are known. */
  env: Environment
  stdin?: string
  signal: AbortSignal
  /** How long an aborted script has to end by itself. */
  graceMs?: number
  write(output: Uint8Array): void
  onProcess?(process: ProcessIdentity): void
}

export interface Exit {
  code: number | null
  signal: NodeJS.Signals | null
  /** A program that the script started lives on and holds its output open. */
  leftRunning: boolean
}

export function runMark(runId: string): string {
  return `TICKWHEEL_RUN=${runId}`
}

interface Started {
  child: ChildProcess
  input?: Socket
  outputs: Socket[]
}

function start({ command, shell, cwd, env, stdin }: Launch, inputPipe?: Pipe, outputPipe?: Pipe): Started {
  const childInput = inputPipe?.openEnd('read') ?? (stdin ? 'pipe' : 'ignore')
  const childOutput = outputPipe?.openEnd('write') ?? 'pipe'
  try {
    const child = spawn(command, {
      shell,
      cwd,
      env,
      stdio: [childInput, childOutput, childOutput],
      // A session of its own. On Windows this would open a console window instead.
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    const outputs = outputPipe ? [outputPipe.stream('read')] : [child.stdout, child.stderr].filter(Boolean)
    return { child, input: inputPipe?.stream('write') ?? (child.stdin as Socket), outputs: outputs as Socket[] }
  } finally {
    for (const end of [childInput, childOutput]) if (typeof end === 'number') closeSync(end)
  }
}

/** Whether the output ended in time. */
function drain(closed: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    // One more turn, so that a stall of this process does not cut off what is already in the pipe.
    const timer = setTimeout(() => setImmediate(resolve, false), DRAIN_MS)
    void closed.then(() => {
      clearTimeout(timer)
      resolve(true)
    })
  })
}

/** Closing the output would kill a background program at its next write, so a `cat` discards it for as long as it lives. */
function discardRest(output: Socket): void {
  output.removeAllListeners('data')
  if (process.platform === 'win32') return void output.unref().resume()
  spawn('/bin/sh', ['-c', 'exec cat'], { stdio: [output, 'ignore', 'ignore'], cwd: '/', detached: true })
    .on('error', () => {})
    .unref()
  output.destroy()
}

async function supervise(launch: Launch, { child, input, outputs }: Started): Promise<Exit> {
  const exited = new Promise<Omit<Exit, 'leftRunning'>>((resolve, reject) => {
    child.on('error', reject).on('exit', (code, signal) => resolve({ code, signal }))
  })
  const closed = Promise.all(outputs.map((output) => new Promise((resolve) => output.on('close', resolve))))
  for (const output of outputs) output.on('data', launch.write).on('error', () => {})
  // A script need not read its input.
  input?.on('error', () => {}).end(launch.stdin ?? '')

  const running = (): boolean => child.exitCode === null && child.signalCode === null
  const identified = identifyInBackground(child.pid ?? 0).then((identity) => {
    // Once the shell has ended, its id may be another process's.
    if (!identity || !running()) return undefined
    launch.onProcess?.(identity)
    return identity
  })
  let ending: Promise<unknown> | undefined
  const aborted = new Promise<Omit<Exit, 'leftRunning'>>((resolve) => {
    const end = (): void => {
      ending = identified
        .then((root) => new ProcessTree(root, runMark(launch.env.TICKWHEEL_RUN ?? '')).end(launch.graceMs))
        .catch(() => child.kill('SIGKILL'))
      // A shell that not even SIGKILL ends must not hold its worker for ever.
      void ending.then(() => setTimeout(resolve, DRAIN_MS, { code: null, signal: 'SIGKILL' }).unref())
    }
    launch.signal.addEventListener('abort', end, { once: true })
  })
  const exit = await Promise.race([exited, aborted])
  await ending
  const drained = await drain(closed)
  await ending
  for (const output of outputs) if (!drained && !output.destroyed) discardRest(output)
  return { ...exit, leftRunning: !drained }
}

/** Runs a command in a shell to its end. On abort it ends every process that the command started, then settles. */
export async function runInShell(launch: Launch): Promise<Exit> {
  const [inputPipe, outputPipe] = await Promise.all([launch.stdin ? takePipe() : undefined, takePipe()])
  // An abort after the script has ended must not reach what it left running on purpose.
  const stop = new AbortController()
  const forward = (): void => stop.abort()
  launch.signal.addEventListener('abort', forward)
  let started: Started | undefined
  let exit: Exit | undefined
  try {
    launch.signal.throwIfAborted()
    started = start(launch, inputPipe, outputPipe)
    return (exit = await supervise({ ...launch, signal: stop.signal }, started))
  } finally {
    launch.signal.removeEventListener('abort', forward)
    started?.input?.destroy()
    inputPipe?.close()
    if (exit?.leftRunning === false) outputPipe?.reuse()
    else outputPipe?.close()
  }
}
