import { readFileSync } from 'node:fs'
import type { ProcessIdentity } from '../../shared/run'
import { outputOf, outputOfSync, powerShell, type Command } from './programs'

export interface ProcessInfo extends ProcessIdentity {
  parent: number
  /** The session on Linux and the process group on macOS: either way, the id of the process that began it. */
  leader?: number
}

let bootId: string | undefined

/** Start times count from boot, so the boot's id is part of them. */
export function linuxProcess(pid: number): ProcessInfo | undefined {
  try {
    bootId ??= readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1')
    // The second field is the program's name, which may hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    if (fields[0] === 'Z' || fields[0] === 'X') return undefined
    return { pid, parent: Number(fields[1]), leader: Number(fields[3]), started: `${bootId}:${fields[19]}` }
  } catch {
    return undefined
  }
}

/** Prints a line for one process, or for all. On macOS the lines for all end with each one's environment. */
export function listingCommand(pid?: number): Command {
  if (process.platform === 'win32')
    return powerShell(
      `Get-CimInstance Win32_Process ${pid === undefined ? '' : `-Filter 'ProcessId=${pid}'`} | Where-Object CreationDate | ` +
        `ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc() }`,
    )
  const columns = ['pid', 'ppid', 'pgid', 'state', 'lstart'].flatMap((column) => ['-o', `${column}=`])
  return ['/bin/ps', pid === undefined ? ['-AwwE', ...columns, '-o', 'command='] : ['-p', String(pid), ...columns]]
}

export function parseListing(line: string): ProcessInfo | undefined {
  const [pid, parent, ...rest] = line.trim().split(/\s+/, 9)
  const ids = { pid: Number(pid), parent: Number(parent) }
  if (rest.length === 1) return { ...ids, started: rest.join() }
  const [leader, state, ...started] = rest
  if (!state || state.startsWith('Z')) return undefined
  return { ...ids, leader: Number(leader), started: started.join(' ') }
}

function identityOf(info: ProcessInfo | undefined): ProcessIdentity | undefined {
  return info && { pid: info.pid, started: info.started }
}

let ownIdentity: ProcessIdentity | undefined

function lookUp(pid: number): ProcessIdentity | undefined {
  if (process.platform === 'linux') return identityOf(linuxProcess(pid))
  try {
    // Throws for a process that is gone or another user's, which saves starting a program to ask.
    process.kill(pid, 0)
    return identityOf(parseListing(outputOfSync(listingCommand(pid))))
  } catch {
    return undefined
  }
}

/** The process that has this id now. A zombie is none. */
export function identify(pid: number): ProcessIdentity | undefined {
  if (!Number.isInteger(pid) || pid <= 0) return undefined
  return pid === process.pid ? (ownIdentity ??= lookUp(pid)) : lookUp(pid)
}

/** As `identify`, but without blocking where a program must be asked. */
export async function identifyInBackground(pid: number): Promise<ProcessIdentity | undefined> {
  if (process.platform === 'linux') return identify(pid)
  return identityOf(parseListing(await outputOf(listingCommand(pid)).catch(() => '')))
}

export function isAlive(identity: ProcessIdentity): boolean {
  const now = identify(identity.pid)
  return now !== undefined && now.started === identity.started
}
