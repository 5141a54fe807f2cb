// Node's `spawn` blocks until the child has entered its folder and loaded its program, which on a dead share is for
// ever. So the system's own shell is started instead, in /. It enters the folder, tries the programs, reports that it
// is ready, and only then becomes the job's shell, under the same process id.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import type { Socket } from 'node:net'
import { resolve } from 'node:path'
import { childEnvironment } from '../child-environment'
import type { ShellCommand, Shells, StartedShell, StartFailure, Stdio } from '../operating-system'
import { onlyStreams } from './descriptors'
import { lookUpLoginPath, userShell, withLoginPath } from './login-path'

/** $1 is the folder, $2 the shell, $3 the program and $4 the command. It sets no variable, as the job may use any name. */
const LAUNCHER = `command cd -- "$1" || exit
unset OLDPWD
set -- "$@" "$(command -v -- "$2")" "$(command -v -- "$3")"
[ -f "$5" ] && [ -x "$5" ] || exit
true < "$5"
[ -f "$6" ] && true < "$6"
echo ready >&3
exec "$2" -c "$4" 2>&1 3>&-`

const START_FAILURES: Record<number, StartFailure> = { 126: 'not-executable', 127: 'not-found' }

/** Debian's /bin/sh drops variables such as `app.mode`, whose names a shell cannot write. bash passes them on. */
function launcherShell({ env }: ShellCommand): string {
  return Object.keys(env).some((name) => !/^[A-Z_]\w*$/i.test(name)) && existsSync('/bin/bash')
    ? '/bin/bash'
    : '/bin/sh'
}

/** Scripts use the descriptors up to 9 themselves. */
const UNUSED_DESCRIPTORS: Stdio = Array.from({ length: 15 }, () => 'ignore')

interface Streams {
  input?: Stdio[0]
  /** Both of the script's output streams go here, so their order is kept. */
  output?: Stdio[1]
  /** An open file for all of the script's processes to inherit. */
  marker?: number
}

export function startLauncher(launch: ShellCommand, streams: Streams = {}): StartedShell {
  const { input = launch.hasInput ? 'pipe' : 'ignore', output = 'pipe', marker } = streams
  const inherited = marker === undefined ? [] : [...UNUSED_DESCRIPTORS, marker]
  const { cwd, shell, program = '', command, env } = launch
  const child = spawn(launcherShell(launch), ['-c', LAUNCHER, 'sh', cwd, shell, program, command], {
    argv0: 'sh',
    cwd: '/',
    // A shell looks at the folder that PWD names, which for this process could be a hung one.
    env: { ...env, PWD: '/' },
    stdio: onlyStreams([input, output, 'ignore', 'pipe', ...inherited]),
    // A session of its own, by which its processes are found.
    detached: true,
  })
  const report = child.stdio?.[3] as Socket | undefined
  const ready = new Promise<boolean>((settle) => {
    report
      ?.on('error', () => {})
      .on('data', () => settle(true))
      .on('close', () => settle(false))
  })
  return {
    child,
    ready,
    input: (child.stdin ?? undefined) as Socket,
    outputs: child.stdout ? [child.stdout] : [],
    release: () => report?.destroy(),
  }
}

export const posixShells: Shells = {
  userShell,
  environment: async (inherited, own) => ({
    ...inherited,
    ...own,
    PATH: own.PATH ?? (await withLoginPath(inherited.PATH)),
  }),
  warmUp: lookUpLoginPath,
  start: async (launch) => startLauncher(launch),
  discard(output) {
    const stdio = onlyStreams([output, 'ignore', 'ignore'])
    spawn('/bin/sh', ['-c', 'exec cat'], { stdio, cwd: '/', env: childEnvironment(), detached: true })
      .on('error', () => {})
      .unref()
    output.destroy()
  },
  searchPath: (cwd, { PATH = '' }) => PATH.split(':').map((folder) => resolve(cwd, folder)),
  startFailure: (status) => START_FAILURES[status],
}
