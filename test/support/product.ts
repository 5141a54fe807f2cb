// Drives the built product as a user would. It needs no test runner, so browser tests and benchmarks use it too.
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { readRedirect } from '../../main/headless/redirect-file'
import type { CallName, Input, Result } from '../../shared/api'
import { inEnglish } from '../../shared/messages/say'
import { unwrap, type Reply } from '../../shared/problem'

export const BUILT_COMMAND = fileURLToPath(new URL('../../dist/main/cli.cjs', import.meta.url))

/** Keeps a test away from the language, the editor, the notifications and the keyring of whoever runs it. */
const NO_DESKTOP = {
  LC_ALL: 'C.UTF-8',
  EDITOR: '',
  VISUAL: '',
  DBUS_SESSION_BUS_ADDRESS: 'disabled:',
  DBUS_SYSTEM_BUS_ADDRESS: 'disabled:',
  TICKWHEEL_KEYRING: 'off',
}
const AS_TERMINAL = { NODE_OPTIONS: '--import=data:text/javascript,process.stdout.isTTY=true' }

export interface Launch {
  env?: Record<string, string | undefined>
  cwd?: string
  stdin?: string | Buffer
  /** What stands for `tickwheel`, such as the same under another program. */
  command?: string[]
  /** Has the command take its standard output for a terminal. */
  terminal?: boolean
}

export interface Started {
  child: ChildProcess
  /** All output so far. */
  output: { stdout: string; stderr: string }
  ended: Promise<{ status: number | string; stdout: string; stderr: string }>
}

export interface Served extends Started {
  /** The window, token included. It ends in a slash: add `#/jobs` for a view. */
  url: string
  /** Answers with English sentences in place of messages. Throws the reply's problem. */
  call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Result<Name>>
  stop(signal?: NodeJS.Signals): Started['ended']
}

/** Asks again until the answer is truthy, and gives it. */
export async function until<T>(ask: () => T | Promise<T>, timeoutMs = 40_000): Promise<NonNullable<T>> {
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await sleep(40)) {
    const answer = await ask()
    if (answer) return answer
  }
  throw new Error(`This never became true: ${ask}`)
}

/** A scratch installation. `dispose` ends what it started and removes its files. */
export class Product {
  /** For the test's own files, and the current folder of commands. */
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'tickwheel-test-')))
  /** The data folder. */
  home = join(this.folder, 'data')
  private readonly running = new Set<Started>()

  constructor(private readonly env: Launch['env'] = {}) {}

  /** What a command's environment has that the test's own does not. */
  protected variables({ env, terminal }: Launch): NonNullable<Launch['env']> {
    return { ...NO_DESKTOP, TICKWHEEL_HOME: this.home, ...(terminal && AS_TERMINAL), ...this.env, ...env }
  }

  start(args: string[], launch: Launch = {}): Started {
    const { cwd = this.folder, stdin, command = [process.execPath, BUILT_COMMAND] } = launch
    const env = { ...process.env, ...this.variables(launch) }
    const child = spawn(command[0]!, [...command.slice(1), ...args], { cwd, env })
    child.stdin.on('error', () => {}).end(stdin)
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
    const ended = once(child, 'close').then(([code, signal]) => {
      this.running.delete(started)
      return { status: code ?? signal, ...output }
    })
    const started: Started = { child, output, ended }
    this.running.add(started)
    return started
  }

  run(args: string[], launch?: Launch): Started['ended'] {
    return this.start(args, launch).ended
  }

  /** The parsed answer of a command that must succeed. */
  async json(args: string[], launch?: Launch) {
    const { status, stdout, stderr } = await this.run(['--json', ...args], launch)
    if (status !== 0) throw new Error(`tickwheel ${args.join(' ')} ended with ${status}: ${stderr}`)
    return JSON.parse(stdout)
  }

  /** Starts `tickwheel serve`, and settles once its engine runs. */
  async serve(args: string[] = [], launch?: Launch): Promise<Served> {
    const started = this.start(['serve', ...args], launch)
    const early = await Promise.race([once(started.child.stdout!, 'data').then(() => undefined), started.ended])
    if (early) throw new Error(`tickwheel serve ended with ${early.status}: ${early.stderr}`)
    const url = (launch?.terminal ? /http:\S+/.exec(started.output.stdout)?.[0] : await readRedirect(this.home)) ?? ''
    return {
      ...started,
      url,
      async call(name, input) {
        const response = await fetch(`${url}call`, { method: 'POST', body: JSON.stringify({ name, input }) })
        return inEnglish(unwrap((await response.json()) as Reply<never>))
      },
      stop(signal = 'SIGTERM') {
        started.child.kill(signal)
        return started.ended
      },
    }
  }

  async dispose(): Promise<void> {
    for (const { child, ended } of this.running) {
      child.kill('SIGTERM')
      if (process.platform !== 'win32') child.kill('SIGCONT')
      const force = setTimeout(() => child.kill('SIGKILL'), 20_000)
      await ended
      clearTimeout(force)
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
