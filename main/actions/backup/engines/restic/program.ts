// Runs the user's restic. The repository and all secrets reach it as variables, and never on its command line.
import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { homedir } from 'node:os'
import type { Readable } from 'node:stream'
import { LOGIN_VARIABLES, PASSWORD_SOURCES, schemeOf } from '../../../../../shared/actions/backup'
import { msg, type Text } from '../../../../../shared/messages/text'
import { Failure } from '../../../../../shared/problem'
import { attempt } from '../../../../system/attempt'
import { childEnvironment, type Environment } from '../../../../system/child-environment'
import { hasCode } from '../../../../system/files'
import { causeOf } from '../../errors'
import type { Place, Task } from '../engine'
import { failedFor, failureOf, isHopeless, LOCK_REFUSED, NOT_INSTALLED } from './failures'

const OLDEST_MINOR_VERSION = 14
const KEPT_MESSAGES = 20
/** Interrupted, restic removes its lock, for which it needs a server that answers. */
const UNLOCK_WAIT_MS = 3000
/** When ssh fails at once, restic often exits before it has passed on why. Nothing was done, so it can try again. */
const SSH_TRIES = 8
/** Windows allows 32,767 characters in a command. */
const ARGUMENTS_LENGTH = 24_000

const REPOSITORY_VARIABLES = ['RESTIC_REPOSITORY_FILE', 'RESTIC_KEY_HINT', 'RESTIC_HOST']
/** Some versions print these among their JSON. */
const PROGRESS_LINE = /^\[\d+:\d|^\{"message_type":"status"/
/** Go's stack follows some errors, and would crowd them out: the name of each function, and below it its file. */
const STACK_LINE = /^(?:\t\S+:\d+|(?:[\w.-]+\/|main\.|runtime\.)\S*)$/

/** One line of restic's JSON output about something that it could not do. */
export interface ItemError {
  item: string
  message: string | undefined
}

interface Listeners {
  /** Each piece of standard output. */
  onOutput?(piece: string): void
  /** What divides the pieces. A line break by default. */
  separator?: string
  /** Takes standard output as bytes instead. */
  onBytes?(chunk: Buffer): void
  onMessage?(line: string): void
  onItemError?(error: ItemError): void
  /** An exit status besides 0 that is no failure. */
  accepted?: number
}

interface Report {
  message_type?: string
  message?: string
  item?: string
  error?: { message?: string }
}

export function parsed<T>(line: string): T | undefined {
  return line.startsWith('{') ? attempt(() => JSON.parse(line) as T) : undefined
}

/** In groups that each fit on one command line. */
export function inGroups(args: string[]): string[][] {
  const groups: string[][] = []
  let length = Infinity
  for (const arg of args) {
    if ((length += arg.length + 3) > ARGUMENTS_LENGTH) {
      groups.push([])
      length = arg.length
    }
    groups.at(-1)!.push(arg)
  }
  return groups
}

async function split(stream: Readable, separator: string, take: (piece: string) => void): Promise<void> {
  let rest = ''
  for await (const chunk of stream.setEncoding('utf8')) {
    const pieces = (rest + (chunk as string)).split(separator)
    rest = pieces.pop()!
    for (const piece of pieces) take(piece)
  }
  if (rest !== '') take(rest)
}

/** Before 0.16.1, restic reads a REST server's login only from the address. */
function addressOf({ location, env = {} }: Place): string {
  const [name, password = ''] = LOGIN_VARIABLES.rest!.map((variable) => env[variable])
  if (schemeOf(location) !== 'rest' || !name) return location
  return location.replace('//', () => `//${encodeURIComponent(name)}:${encodeURIComponent(password)}@`)
}

function environmentFor(place: Place): Environment {
  const inherited = childEnvironment()
  // What the user's shell has set for another repository would win over the job's own.
  for (const name of [...PASSWORD_SOURCES, ...LOGIN_VARIABLES.rest!, ...REPOSITORY_VARIABLES]) delete inherited[name]
  return { ...inherited, ...place.env, RESTIC_REPOSITORY: addressOf(place), RESTIC_PROGRESS_FPS: '4' }
}

export class Restic {
  /** What the user should hear of, though nothing is wrong now. */
  readonly remarks: Text[] = []
  private readonly env: Environment
  private wasReached = false

  constructor(
    readonly place: Place,
    readonly task: Task,
  ) {
    this.env = environmentFor(place)
  }

  async checkVersion(): Promise<void> {
    const [, version, major, minor] = /^restic ((\d+)\.(\d+)\S*)/.exec(await this.output(['version'])) ?? []
    this.wasReached = false
    if (major === '0' && Number(minor) < OLDEST_MINOR_VERSION)
      throw new Failure(msg('restic {version} is too old. Install version 0.14 or later.', { version }))
  }

  async output(args: string[]): Promise<string> {
    let text = ''
    await this.run(args, { onOutput: (line) => (text += PROGRESS_LINE.test(line) ? '' : line) })
    return text
  }

  async hashOfOutput(args: string[]): Promise<string> {
    const hash = createHash('sha256')
    await this.run(args, { onBytes: (chunk) => hash.update(chunk) })
    return hash.digest('hex')
  }

  /** Gives the exit status. A lock is removed only where restic itself judges that its owner is gone. */
  async run(args: string[], listeners: Listeners = {}, triesLeft: number = SSH_TRIES): Promise<number> {
    try {
      return await this.start(args, listeners)
    } catch (error) {
      if (failedFor(error, 'silentSsh') && triesLeft > 1) return this.run(args, listeners, triesLeft - 1)
      if (!failedFor(error, 'locked')) throw error
      await this.start(['unlock'], {})
      const status = await this.start(args, listeners)
      this.remarks.push(msg('A stale lock, left by an interrupted restic, was removed.'))
      return status
    }
  }

  /** A lock keeps other computers from pruning meanwhile. A repository that is full or read-only is read without one. */
  async runLockedIfAllowed(args: string[], listeners: Listeners): Promise<number> {
    return this.run(args, listeners).catch((error: unknown) => {
      const isUnwritable = failedFor(error, 'full', 'other') && error.messages.some((line) => LOCK_REFUSED.test(line))
      if (!isUnwritable) throw error
      return this.run([...args, '--no-lock'], listeners)
    })
  }

  private async start(args: string[], listeners: Listeners): Promise<number> {
    const { meter, signal } = this.task
    meter.pulse()
    const { uploadLimit } = this.place
    const limit = uploadLimit ? [`--limit-upload=${Math.round(uploadLimit / 1024)}`] : []
    const [command = '', ...rest] = args
    const child = spawn('restic', [command, ...limit, ...rest], {
      cwd: homedir(),
      // For any other command, the computer's name would hide every snapshot that has another.
      env: command === 'backup' ? this.env : { ...this.env, RESTIC_HOST: undefined },
      stdio: ['ignore', 'pipe', 'pipe'],
      windowsHide: true,
    })
    await once(child, 'spawn').catch((error: unknown) => {
      throw new Failure(
        hasCode(error, 'ENOENT') ? NOT_INSTALLED : msg('restic cannot be started: {cause}.', { cause: causeOf(error) }),
      )
    })
    // On this signal restic removes its lock.
    const interrupt = (): void => void child.kill('SIGINT')
    signal.addEventListener('abort', interrupt)
    if (signal.aborted) interrupt()

    const messages: string[] = []
    let lastOutput = ''
    let killing: NodeJS.Timeout | undefined
    const onMessage = (line: string): void => {
      // What follows is about the interruption, and not about its cause.
      if (killing) return
      const report = parsed<Report>(line)
      if (report?.message_type === 'error' && report.item)
        return listeners.onItemError?.({ item: report.item, message: report.error?.message })
      // An error can quote the address.
      const text = (report?.message ?? report?.error?.message ?? line).replace(/\/\/[^/\s]*@/g, '//')
      listeners.onMessage?.(text)
      messages.push(...text.split(/\r?\n|\r/).filter((part) => part.trim() !== '' && !STACK_LINE.test(part)))
      messages.splice(0, messages.length - KEPT_MESSAGES)
      if (!isHopeless(text, this.wasReached)) return
      interrupt()
      killing = setTimeout(() => child.kill('SIGKILL'), UNLOCK_WAIT_MS)
    }
    const onOutput = (piece: string): void => {
      if (meter.stopped) return
      // Progress is repeated while nothing moves, with only its times changed. That is no sign of life.
      const news = piece.replace(/^\[[\d:]+\]|"seconds_\w+":\d+,?/g, '')
      if (news === lastOutput && PROGRESS_LINE.test(piece)) return
      lastOutput = news
      meter.pulse()
      listeners.onOutput?.(piece)
    }

    const closed = once(child, 'close') as Promise<[number | null]>
    try {
      await Promise.all([
        listeners.onBytes
          ? child.stdout.on('data', listeners.onBytes)
          : split(child.stdout, listeners.separator ?? '\n', onOutput),
        split(child.stderr, '\n', onMessage),
      ])
    } catch (error) {
      interrupt()
      throw error
    } finally {
      await closed
      clearTimeout(killing)
      signal.removeEventListener('abort', interrupt)
    }
    const [status] = await closed
    meter.pulse()
    if (killing || status === null || (status !== 0 && status !== listeners.accepted))
      throw failureOf({ location: this.place.location, status, messages, wasReached: this.wasReached })
    this.wasReached = true
    return status
  }
}
