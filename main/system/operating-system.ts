// All that differs between Linux, macOS and Windows. Each has a folder that implements this, and posix/ holds what
// the first two share. Other code reaches them through `system` in system.ts.
import type { StdioOptions } from 'node:child_process'
import type { Stats } from 'node:fs'
import type { Socket } from 'node:net'
import type { Readable } from 'node:stream'
import type { Text } from '../../shared/messages/text'
import type { ProcessIdentity } from '../../shared/run'
import type { Environment } from './child-environment'
import type { Delivery } from './notify/delivery'
import type { NetworkService, Notice, Platform } from './platform'
import type { Child, Command } from './programs'

export type Stdio = Exclude<StdioOptions, string>
export type KeyringState = 'open' | 'locked' | 'unreachable'

export interface ListedProcess extends ProcessIdentity {
  parent: number
  /** The id of the process that began its session (Linux) or its process group (macOS). */
  leader?: number
  /** Whether it has a run's mark: this NAME=value in its environment, or on Windows as its job object's name. */
  hasMark(mark: string): boolean | Promise<boolean>
}

export interface Processes {
  /** The process that has this id now. A zombie is none. Rejects if the system cannot tell. */
  find(pid: number): Promise<ProcessIdentity | undefined>
  /** Whether `find` is quick enough to be called for every script, however short. */
  isFindingCheap: boolean
  /** Whether SIGTERM lets a program clean up. Windows ends it at once. */
  hasSignals: boolean
  list(): Promise<ListedProcess[]>
  isChild(child: ListedProcess, parent: ListedProcess): boolean
  /** `ask` lets them clean up, and `force` does not. Those that have ended or are another user's are passed over. */
  end(targets: ListedProcess[], how: 'ask' | 'force'): Promise<void>
}

export interface ShellCommand {
  command: string
  /** The program that the command starts with, where that is known. */
  program?: string
  shell: string
  cwd: string
  env: Environment
  hasInput: boolean
  /** What the run's processes are known by. See `hasMark`. */
  mark: string
}

export type Invocation = Pick<ShellCommand, 'shell' | 'command'>
/** The executable file that a name stands for, in the script's folder and with its PATH. */
export type FindProgram = (name: string) => Promise<string | undefined>

export interface StartedShell {
  child: Child
  input?: Socket
  outputs: Readable[]
  /** False if the folder or the shell is unusable. It stays pending while one of them, or the program, is hung. */
  ready: Promise<boolean>
  /** Frees the streams. `isDrained` says that the output was read to its end. */
  release?(isDrained: boolean): void
}

export interface Shells {
  userShell(): string
  /** A script's variables, from the inherited ones and the job's own. */
  environment(inherited: Environment, own: Environment): Promise<Environment>
  /** Does ahead of time what the first script would wait for. */
  warmUp(): Promise<unknown>
  /**
   * Gives what to pass to `start`, where that depends on the user's files and would block on a hung folder. It is
   * called in a helper process, after the folder has been tried there.
   */
  prepare?(typed: Invocation, find: FindProgram): Promise<Invocation>
  start(command: ShellCommand): Promise<StartedShell>
  /** Closing an output would kill a background program at its next write. This discards what it writes instead. */
  discard(output: Readable): void
  /** The folders in which a shell looks for a program, in order. */
  searchPath(cwd: string, env: Environment): string[]
  /** Whether this exit status suggests that a program was missing, or could not be run. */
  startFailure(status: number, shell: string, program: string | undefined): StartFailure | undefined
}

/** `possible` needs a look at the files before anything can be said. */
export type StartFailure = 'not-found' | 'not-executable' | 'possible'

/** How the system's service manager runs a program of the user's from each login. */
export interface UserService {
  /** The file that defines the service. */
  path(): string
  definition(words: string[], env: Record<string, string>): string | Promise<string>
  start(): Command[]
  stop(): Command
  advice?: Text
}

/** Reached through file-system.ts. */
export type LockKind = 'shared' | 'exclusive'

type StatsField = 'mode' | 'uid' | 'gid' | 'ino' | 'size' | 'blocks' | 'mtimeMs' | 'ctimeMs'
export type FileStats = Pick<Stats, StatsField | 'isFile' | 'isDirectory' | 'isSymbolicLink'>

/** Calls on open folders and files, which are given by their descriptors. A failure gives nothing, or false. */
export interface FolderCalls {
  openFolder(path: string): number | undefined
  open(folder: number, name: string, flags: number, mode: number): number | undefined
  /** Of a link itself. */
  stat(folder: number, name: string): FileStats | 'absent' | undefined
  statOpen(fd: number): FileStats | undefined
  link(fromFolder: number, from: string, toFolder: number, to: string): boolean
  rename(fromFolder: number, from: string, toFolder: number, to: string): boolean
  hasNoAttributes(fd: number): boolean
  /** Starts reading the file's first bytes into the cache, and does not wait for them. */
  willRead(fd: number, bytes: number): void
  /** Starts writing what the file has in the cache to the drive, and does not wait for it. */
  startWriting(fd: number): void
}

export interface FileSystem {
  /** Nothing, where files are reached by their whole paths alone. */
  folderCalls?(): FolderCalls | undefined
  /** Locks a folder against other processes, and gives the function that unlocks it. Nothing, if one is in the way. */
  tryLock(folder: string, kind: LockKind): (() => void) | undefined
  /** Whether reading the file would download it from a cloud. Asking does not. */
  isOnlineOnly(path: string | Buffer): boolean
  /** The roots of the mounted disks, fixed and removable, without shares. Throws if the system cannot tell. */
  localVolumes(): string[]
  /** Whether one watch covers a folder with all that is below it. */
  watchesTrees: boolean
  /** Whether the folder is on a share whose watchers are not told of what another computer writes. */
  isSilentShare?(folder: string): boolean
  /** The extended attributes of a file, or of a link itself. Empty where there can be none. */
  readAttributes(path: string | Buffer): Map<string, Buffer>
  /** False if the drive or the system cannot hold it. */
  writeAttribute(path: string | Buffer, name: string, value: Buffer): boolean
  /** Whether a rename or a removal may have failed only because another program has the file open. */
  mayBeHeld(error: unknown): boolean
  /** For an error that one of the system's settings causes, a clause that names the setting. */
  accessAdvice(error: unknown): Text | undefined
}

/** The proxies for plain and for encrypted addresses, and the hosts that are reached without one. */
export interface ProxySettings {
  http?: string
  https?: string
  except: string[]
}

/** A measurement is `undefined`, or rejects, where it cannot be taken. */
export interface OperatingSystem {
  processes: Processes
  shells: Shells
  /** The `stdio` for a child that is to inherit these streams and no others. */
  onlyStreams(streams: Stdio): Stdio
  /** A machine with no battery is on mains. */
  onMainsPower(): Promise<boolean | undefined>
  /** Whether a default route leads through one of these network interfaces. */
  hasDefaultRoute(interfaces: string[]): Promise<boolean>
  network?: NetworkService
  /** The proxy that is named in the desktop's settings. */
  proxy(): Promise<ProxySettings | undefined>
  /** The time since the last key press or pointer movement. */
  idleMs(): Promise<number | undefined>
  keepAwake: Platform['keepAwake']
  prepareNotice(notice: Notice): Promise<Delivery>
  userService?: UserService
  /** The XML of every task in Task Scheduler. It is UTF-8, with one character for each byte. */
  listTasks?(): Promise<string>
  /** Says why the window with this native handle holds up a shutdown. Windows waits for a hidden one only then. */
  setShutdownReason?(window: Buffer, reason: string): void
  watchUnlock?: Platform['watchUnlock']
  /** Never shows a prompt. */
  keyringState(): Promise<KeyringState>
  /** Differs whenever the system's time zone may have changed. Cheap enough for every wake. */
  zoneStamp(): string
}
