// What `npm start` and `npm run dev` share: finding out whether the desktop app can run here, and running it.
import { spawn, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'

const DOWNLOAD_LIMIT_MS = 10 * 60_000

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)

/** Electron's program as `{ program }`, or `{ problem }`. Its package downloads the program on first use. */
export function findElectron() {
  if (!hasDisplay) return { problem: 'There is no display' }
  // In a process of its own, because a failed download prints a page of stack traces.
  const { stdout } = spawnSync(process.execPath, ['-p', 'require("electron")'], {
    encoding: 'utf8',
    timeout: DOWNLOAD_LIMIT_MS,
  })
  const program = stdout.trim().split('\n').at(-1)
  return existsSync(program) ? { program } : { problem: 'Electron could not be downloaded' }
}

export function startApp(program, args, { env, stderr = 'inherit' } = {}) {
  // Editors built on Electron leave this in their terminals, and it would start plain Node.
  const { ELECTRON_RUN_AS_NODE, ...inherited } = process.env
  return spawn(program, ['.', ...args], { env: { ...inherited, ...env }, stdio: ['ignore', 'inherit', stderr] })
}

export function startServe(args) {
  return spawn(process.execPath, ['dist/main/cli.cjs', 'serve', ...args], { stdio: 'inherit' })
}

export function onStopSignal(listener) {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, listener)
}
