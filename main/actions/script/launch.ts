import { spawn, type ChildProcess } from 'node:child_process'
import { closeSync } from 'node:fs'
import type { Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { SECOND_MS } from '../../../shared/duration'
import type { ProcessIdentity } from '../../../shared/run'
import { onlyStreams } from '../../system/child-descriptors'
import { childEnvironment, type Environment } from '../../system/child-environment'
import { identifyInBackground } from '../../system/process-identity'
import { ProcessTree } from '../../system/process-tree'
import { endAtExit } from '../../system/programs'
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
  /** No record is kept of it, so nobody could end it once this process has gone. */
  endsWithUs?: boolean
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
  input?: Socket | null
  outputs: Socket[]
}

function start({ command, shell, cwd, env, stdin }: Launch, inputPipe?: Pipe, outputPipe?: Pipe): Started {
  // Opened first: a pipe with no writer reads as ended.
  const input = inputPipe?.stream('write')
  const childInput = inputPipe?.openEnd('read') ?? (stdin ? 'pipe' : 'ignore')
  const childOutput = outputPipe?.openEnd('write') ?? 'pipe'
  try {
    const child = spawn(command, {
      shell,
      cwd,
      env,
      stdio: onlyStreams([childInput, childOutput, childOutput]),
      // A session of its own. On Windows this would open a console window instead.
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    const outputs = outputPipe ? [outputPipe.stream('read')] : [child.stdout, child.stderr].filter(Boolean)
    return { child, input: input ?? (child.stdin as Socket | null), outputs: outputs as Socket[] }
  } catch (error) {
    input?.destroy()
    throw error
  } finally {
    for (const end of [childInput, childOutput]) if (typeof end === 'number') closeSync(end)
  }
}

async function identifyShell(child: ChildProcess, signal: AbortSignal): Promise<ProcessIdentity | undefined> {
  // Once the shell has ended, its id may be another process's.
  const runningPid = (): number | undefined => ((child.exitCode ?? child.signalCode) === null ? child.pid : undefined)
  // Elsewhere this takes a program of its own, which a quick script is not worth.
  if (process.platform !== 'linux') await sleep(SECOND_MS, undefined, { signal, ref: false }).catch(() => {})
  const pid = runningPid()
  const identity = pid === undefined ? undefined : await identifyInBackground(pid)
  return runningPid() === undefined ? undefined : identity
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

/** Closing the output would kill a background program at its next write, so a `cat` discards it while it lives. */
function discardRest(output: Socket): void {
  output.removeAllListeners('data')
  if (process.platform === 'win32') return void output.unref().resume()
  spawn('cat', { stdio: onlyStreams([output, 'ignore', 'ignore']), cwd: '/', env: childEnvironment(), detached: true })
    .on('error', () => {})
    .unref()
  output.destroy()
}

async function supervise(launch: Launch, { child, input, outputs }: Started): Promise<Exit> {
  const closed = Promise.all(outputs.map((output) => new Promise((resolve) => output.on('close', resolve))))
  for (const output of outputs) output.on('data', launch.write).on('error', () => {})
  // A script need not read its input.
  input?.on('error', () => {}).end(launch.stdin ?? '')
  if (launch.endsWithUs) endAtExit(child, 'group')
  const identified = identifyShell(child, launch.signal)
  void identified.then((identity) => identity && launch.onProcess?.(identity))

  let ending: Promise<unknown> | undefined
  const end = (): void => {
    const mark = runMark(launch.env.TICKWHEEL_RUN ?? '')
    ending = identified
      .then((shell) => new ProcessTree(shell, mark).end(launch.graceMs))
      // Where processes cannot be listed, the shell at least is ended.
      .catch(() => {})
      .then(() => {
        child.kill('SIGKILL')
        // A shell that not even SIGKILL ends must not hold its worker for ever.
        setTimeout(settle, DRAIN_MS, { code: null, signal: 'SIGKILL' }).unref()
      })
  }
  let settle: (exit: Omit<Exit, 'leftRunning'>) => void
  launch.signal.addEventListener('abort', end)
  try {
    const exit = await new Promise<Omit<Exit, 'leftRunning'>>((resolve, reject) => {
      settle = resolve
      child.on('error', reject).on('exit', (code, signal) => resolve({ code, signal }))
    })
    await ending
    const drained = await drain(closed)
    await ending
    for (const output of outputs) if (!drained && !output.destroyed) discardRest(output)
    return { ...exit, leftRunning: !drained }
  } finally {
    launch.signal.removeEventListener('abort', end)
    input?.destroy()
  }
}

/** Runs a command in a shell to its end. On abort it ends every process that the command started, then settles. */
export async function runInShell(launch: Launch): Promise<Exit> {
  const [outputPipe, inputPipe] = await Promise.all([takePipe(), launch.stdin ? takePipe() : undefined])
  let exit: Exit | undefined
  try {
    launch.signal.throwIfAborted()
    return (exit = await supervise(launch, start(launch, inputPipe, outputPipe)))
  } finally {
    inputPipe?.close()
    if (exit?.leftRunning === false) outputPipe?.reuse()
    else outputPipe?.close()
  }
}
