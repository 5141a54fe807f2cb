// Runs slow or untrusted work in other processes. A thread that is stuck in a system call, on a dead share for
// example, cannot be ended and keeps its whole process from exiting. A process can be killed, or else left behind.
//
//   // paths.helper.ts
//   const functions = { size: (path: string) => statSync(path).size }
//   export type PathFunctions = typeof functions
//   serveHelper(functions)
//
//   // the caller
//   const paths = new HelperPool<PathFunctions>('paths')
//   await paths.call('size', path, { timeoutMs: 5000, key: path })
//
// Each process works on one call at a time, so giving up on a call harms no other.
import { fork, type ChildProcess, type ForkOptions, type SpawnOptions } from 'node:child_process'
import { parse } from 'node:path'
import { SECOND_MS } from '../../shared/duration'
import { msg } from '../../shared/messages/text'
import { Failure } from '../../shared/problem'
import { builtFile, Updated, wasUpdated } from './build'
import { unpackError, type FromHelper, type HelperCall, type HelperFunctions, type ToHelper } from './helper-protocol'
import { HAS_PROCESS_GROUPS, isRunning, signalChild, unrefChild } from './programs'
import { system } from './system'

const IDLE_MS = 15 * SECOND_MS
/** A burst of quick calls shares this many processes. A call that has turned out slow no longer counts. */
const MOST_QUICK_CALLS = 3
const SLOW_AFTER_MS = SECOND_MS / 2
const MOST_CALLS = 32
/** A busy machine, or one with a virus scanner, can take many seconds to start a process. */
const START_LIMIT_MS = 60 * SECOND_MS

/** The work took longer than its caller allowed. */
export class HelperTimeout extends Failure {
  constructor() {
    super(msg('There was no answer in time.'))
  }
}

/** The process died while it worked, most likely because it ran out of memory. */
export class HelperCrash extends Failure {
  constructor() {
    super(msg('The process that did the work ended without an answer. It may have run out of memory.'))
  }
}

export interface CallOptions<Event> {
  /** Counts from the call, or from when a new process is ready. The promise then rejects with a `HelperTimeout`. */
  timeoutMs?: number
  /** The promise then rejects with the signal's reason. */
  signal?: AbortSignal
  /** After an abort or a timeout, how long the function has to settle by itself. By default it is killed at once. */
  graceMs?: number
  /** Calls with one key take turns, so that a hung path ties up one process however often it is asked about. */
  key?: string
  onEvent?(event: Event): void
  /** The call has its process. From now on `tell` reaches the function's listener. */
  onStart?(tell: (told: unknown) => void): void
}

type EventOf<Function> = Function extends (input: never, call: HelperCall<infer Event>) => unknown ? Event : never

/** One process, and what it is doing. */
interface Helper {
  child: ChildProcess
  isReady?: boolean
  onMessage?(message: FromHelper): void
  onEnd?(error: Error): void
  idleTimer?: NodeJS.Timeout
}

interface Call {
  key?: string
  isSlow?: boolean
  start(helper: Helper): void
  fail(error: unknown): void
}

/** A message that cannot be delivered is dropped: the process has died, and its end is reported by itself. */
function send(child: ChildProcess, message: ToHelper): Promise<unknown> {
  return new Promise((resolve) => child.send?.(message, resolve))
}

/** The processes of one NAME.helper.ts. They start when they are needed, and end after a while without work. */
export class HelperPool<Functions extends HelperFunctions> {
  private readonly idle: Helper[] = []
  private readonly waiting = new Set<Call>()
  private readonly running = new Set<Call>()
  /** The keys of running calls, and of killed processes that are still stuck in the kernel. */
  private readonly busyKeys = new Set<string | undefined>()

  constructor(
    private readonly name: string,
    private readonly limits: { heapMb?: number } = {},
  ) {}

  call<Name extends keyof Functions & string>(
    name: Name,
    input: Parameters<Functions[Name]>[0],
    { timeoutMs, signal, graceMs, key, onEvent, onStart }: CallOptions<EventOf<Functions[Name]>> = {},
  ): Promise<Awaited<ReturnType<Functions[Name]>>> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      let helper: Helper | undefined
      const timers: NodeJS.Timeout[] = []
      let deadline: NodeJS.Timeout | undefined
      const allow = (ms: number | undefined): void => {
        clearTimeout(deadline)
        if (ms !== undefined) timers.push((deadline = setTimeout(() => giveUp(new HelperTimeout()), ms)))
      }
      const finish = (isReusable: boolean): void => {
        timers.forEach(clearTimeout)
        signal?.removeEventListener('abort', onAbort)
        this.release(call, helper, isReusable)
      }
      const fail = (error: unknown): void => {
        finish(false)
        reject(error)
      }
      const giveUp = (error: unknown): void => {
        if (!helper || !graceMs) return fail(error)
        void send(helper.child, { abort: true })
        timers.push(setTimeout(fail, graceMs, error))
      }
      const onAbort = (): void => giveUp(signal?.reason)
      const onMessage = (message: FromHelper): void => {
        if ('ready' in message) return allow(timeoutMs)
        if ('event' in message) return onEvent?.(message.event as EventOf<Functions[Name]>)
        finish(!('isFatal' in message))
        if ('error' in message) reject(unpackError(message.error))
        else resolve(message.value as Awaited<ReturnType<Functions[Name]>>)
      }
      const start = (assigned: Helper): void => {
        helper = Object.assign(assigned, { onMessage, onEnd: fail })
        if (!helper.isReady) allow(START_LIMIT_MS)
        send(helper.child, { name, input }).catch(fail)
        onStart?.((told) => void send(assigned.child, { told }))
        timers.push(setTimeout(() => this.markSlow(call), SLOW_AFTER_MS))
      }
      const call: Call = { key, start, fail }
      allow(timeoutMs)
      signal?.addEventListener('abort', onAbort)
      this.waiting.add(call)
      this.startWaiting()
    })
  }

  /** Starts a process ahead of the first call, so that it loads while the caller still does. */
  warmUp(): void {
    const helper = this.startHelper()
    unrefChild(helper.child)
    this.rest(helper)
  }

  private markSlow(call: Call): void {
    call.isSlow = true
    this.startWaiting()
  }

  private startWaiting(): void {
    for (const call of this.waiting) {
      const quickCalls = [...this.running].filter((each) => !each.isSlow).length
      if (quickCalls >= MOST_QUICK_CALLS || this.running.size >= MOST_CALLS) return
      if (this.busyKeys.has(call.key)) continue
      this.waiting.delete(call)
      this.running.add(call)
      if (call.key !== undefined) this.busyKeys.add(call.key)
      try {
        const helper = this.idle.pop() ?? this.startHelper()
        clearTimeout(helper.idleTimer)
        helper.child.channel?.ref()
        helper.child.ref()
        call.start(helper)
      } catch (error) {
        call.fail(error)
      }
    }
  }

  private startHelper(): Helper {
    if (wasUpdated()) throw new Updated()
    const heap = this.limits.heapMb ? [`--max-old-space-size=${this.limits.heapMb}`] : []
    const options: ForkOptions & SpawnOptions = {
      execArgv: heap,
      // Electron would show a user's .asar files as folders.
      env: { ...process.env, ELECTRON_NO_ASAR: '1' },
      // A helper that is left behind must not hold this process's output open.
      stdio: system.onlyStreams(['pipe', 'ignore', 'ignore', 'ipc']),
      serialization: 'advanced',
      // The folder that Tickwheel was started in may be deleted, and no thread can start in one that is gone.
      cwd: parse(process.execPath).root,
      // A group of its own, so that Ctrl+C reaches only the parent, and one signal ends all that the helper started.
      detached: HAS_PROCESS_GROUPS,
      windowsHide: true,
    }
    // Electron's `fork` picks the program that runs as Node, which on macOS is not the app's own.
    const child = fork(builtFile(`${this.name}.helper`), options)
    const helper: Helper = { child }
    const onEnd = (error: Error): void => {
      this.retire(helper)
      helper.onEnd?.(error)
    }
    child.on('error', onEnd).on('exit', () => onEnd(new HelperCrash()))
    child.on('message', (message: FromHelper) => {
      helper.isReady = true
      if (helper.onMessage) helper.onMessage(message)
      else if ('isFatal' in message) this.retire(helper)
    })
    return helper
  }

  private release(call: Call, helper: Helper | undefined, isReusable: boolean): void {
    this.waiting.delete(call)
    if (!this.running.delete(call)) return
    const freeKey = (): void => {
      this.busyKeys.delete(call.key)
      this.startWaiting()
    }
    if (!helper) return freeKey()
    helper.onMessage = helper.onEnd = undefined
    unrefChild(helper.child)
    if (isReusable) this.rest(helper)
    else this.retire(helper)
    if (isReusable || !isRunning(helper.child)) return freeKey()
    helper.child.once('exit', freeKey)
    this.startWaiting()
  }

  private rest(helper: Helper): void {
    helper.idleTimer = setTimeout(() => this.retire(helper), IDLE_MS).unref()
    this.idle.push(helper)
  }

  private retire(helper: Helper): void {
    if (this.idle.includes(helper)) this.idle.splice(this.idle.indexOf(helper), 1)
    signalChild(helper.child, 'group', 'SIGKILL')
  }
}
