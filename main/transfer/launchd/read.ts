// A launchd property list, in XML or binary form, as launchd.plist(5) describes it.
import { readFile } from 'node:fs/promises'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import * as plist from 'plist'
import * as v from 'valibot'
import { SECOND_MS } from '../../../shared/duration'
import * as field from '../../../shared/fields'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { Schedule } from '../../../shared/schedule'
import type { ImportFile } from '../../../shared/transfer'
import { validate } from '../../../shared/validate'
import { ifMissing } from '../../system/files'
import { outputOf } from '../../system/programs'
import { decoded } from '../file'
import { invalidItem, type FileItem, type Reader, type Reading, type ReadOptions } from '../reader'
import { namesIn } from '../services/folders'
import {
  checkServiceFileSize,
  INTERVAL_KEEPS_COUNTING,
  intervalText,
  runsAsOther,
  SERVICE_MATCHING,
  serviceItem,
  serviceReading,
  switchOffWith,
  WATCHES_CHANGES,
} from '../services/service-job'
import { commandLine, quoted, redirection } from '../services/shell-words'
import { calendarSchedules } from './calendar'

const text = v.optional(v.string())
const texts = v.optional(field.list(v.string()), [])
const flag = v.optional(v.boolean())
/** Old files write -1 for "every". */
const calendarValue = (min: number, max: number) =>
  v.optional(
    v.pipe(
      v.number(),
      v.transform((value) => (value === -1 ? undefined : value)),
      v.optional(field.wholeNumber(min, max)),
    ),
  )

const intervalSchema = v.strictObject({
  Minute: calendarValue(0, 59),
  Hour: calendarValue(0, 23),
  Day: calendarValue(1, 31),
  Month: calendarValue(1, 12),
  Weekday: calendarValue(0, 7),
})

/** The keys that are carried over. */
const agentSchema = v.object({
  Label: text,
  Disabled: flag,
  Program: text,
  ProgramArguments: texts,
  WorkingDirectory: text,
  EnvironmentVariables: v.optional(v.record(v.string(), v.unknown()), {}),
  StandardInPath: text,
  StandardOutPath: text,
  StandardErrorPath: text,
  Umask: v.optional(v.union([field.wholeNumber(0, 0o777), v.string()])),
  UserName: text,
  RunAtLoad: flag,
  StartInterval: v.optional(field.wholeNumber(1, 2 ** 31)),
  StartCalendarInterval: v.optional(
    v.pipe(
      v.unknown(),
      v.transform((value) => [value].flat()),
      field.list(intervalSchema, 20_000),
    ),
    [],
  ),
  WatchPaths: texts,
  QueueDirectories: texts,
  StartOnMount: flag,
})

type Agent = v.InferOutput<typeof agentSchema>

function isBinary(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 6) === 'bplist'
}

/** macOS skips comments and all that lies around the list without checking them, where an XML parser refuses flaws. */
function listIn(text: string): string {
  const withoutComments = text.replace(/(<!\[CDATA\[[^]*?(?:\]\]>|$))|<!--[^]*?(?:-->|$)/g, '$1')
  const start = withoutComments.indexOf('>', withoutComments.indexOf('<plist')) + 1
  const end = withoutComments.lastIndexOf('</plist')
  return end < start ? '' : `<plist>${withoutComments.slice(start, end)}</plist>`
}

function parse(bytes: Buffer): Record<string, unknown> {
  checkServiceFileSize(bytes)
  const source = isBinary(bytes) ? bytes : listIn(decoded(bytes))
  let value: unknown
  try {
    value = typeof source === 'string' ? plist.parse(source) : plist.parseBinary(source)
  } catch {
    // The parser's own message may quote a secret.
    throw new InvalidInput(msg('This property list is damaged or cut short. "plutil -lint FILE" says where.'))
  }
  if (typeof value === 'object' && value !== null && ('ProgramArguments' in value || 'Program' in value)) return value
  throw new InvalidInput(msg('This property list is no launchd job: it has neither Program nor ProgramArguments.'))
}

/** With Program, the first argument is only the name that the program is told it has. */
function wordsOf({ Program, ProgramArguments }: Agent): string[] {
  const words = Program === undefined ? ProgramArguments : [Program, ...ProgramArguments.slice(1)]
  if (!words[0]) throw new InvalidInput(msg('It names no program.'))
  return words
}

function commandOf(agent: Agent): string {
  const { StandardInPath: input, StandardOutPath: output, StandardErrorPath: errors, Umask } = agent
  const errorStream = errors && (errors === output ? '2>&1' : `2>>${quoted(errors)}`)
  return [
    ...(Umask === undefined ? [] : [`umask ${quoted(typeof Umask === 'number' ? Umask.toString(8) : Umask)}`]),
    ...redirection([input && `<${quoted(input)}`, output && `>>${quoted(output)}`, errorStream]),
    commandLine(wordsOf(agent)),
  ].join(' && ')
}

/** A job that launchd keeps alive, or starts again after an exit, is also started when it is loaded. */
function startsAtLoad({ RunAtLoad }: Agent, { KeepAlive, OnDemand }: Record<string, unknown>): boolean {
  return RunAtLoad === true || KeepAlive === true || OnDemand === false || 'SuccessfulExit' in Object(KeepAlive)
}

/** A path on a drive: a whole value, or within a shell command, in quotes or with its blanks escaped. */
const ON_DRIVE =
  /(?<=^(?:[\w-]+=)?)\/Volumes\/[^/]+|(?<=["'])\/Volumes\/[^/"']+|(?<=[\s=])\/Volumes\/(?:\\ |[^/\s;&|)])+/g

/** The drives that the job's program, arguments, variables or working folder lead into. */
function drivesNamed({ Program, ProgramArguments, EnvironmentVariables, WorkingDirectory }: Agent): string[] {
  const values = [Program, ...ProgramArguments, ...Object.values(EnvironmentVariables), WorkingDirectory]
  const paths = values.flatMap((value) => (typeof value === 'string' && value.match(ON_DRIVE)) || [])
  return [...new Set(paths.filter((path) => !/[$*]/.test(path)).map((path) => path.replaceAll('\\ ', ' ')))]
}

function readAgent(raw: Record<string, unknown>, { file, home }: ReadOptions): FileItem {
  const agent = validate(agentSchema, raw)
  const { Label, StartInterval, StartCalendarInterval, WatchPaths, QueueDirectories, UserName } = agent
  const atLoad = startsAtLoad(agent, raw)
  // Watching /Volumes is another way to wait for a drive. Here it would watch every file on every drive.
  const watched = [...WatchPaths, ...QueueDirectories].filter((path) => !/^\/Volumes\/?$/.test(path))
  const waitsForDrive = agent.StartOnMount === true || watched.length < WatchPaths.length + QueueDirectories.length
  const schedules: Schedule[] = calendarSchedules(StartCalendarInterval)
  if (StartInterval) schedules.push({ kind: 'interval', every: intervalText(StartInterval * SECOND_MS) })
  if (atLoad) schedules.push({ kind: 'startup' })
  if (watched.length > 0) schedules.push({ kind: 'change', folders: watched })
  const drives = waitsForDrive ? drivesNamed(agent) : []
  if (waitsForDrive && drives.length === 0)
    throw new InvalidInput(
      msg(
        'It runs when any drive is connected, and a job here waits for a drive that you name. Import it without {setting}, then choose the drive in its editor.',
        { setting: agent.StartOnMount ? 'StartOnMount' : '/Volumes' },
      ),
    )
  for (const folder of drives) schedules.push({ kind: 'drive', folder })

  const variables = Object.entries(agent.EnvironmentVariables)
  const env = variables.filter((entry): entry is [string, string] => typeof entry[1] === 'string')
  const name = Label ?? file.name?.replace(/\.plist$/i, '') ?? agent.Program ?? agent.ProgramArguments[0] ?? ''
  const notes = [
    StartInterval !== undefined && atLoad && INTERVAL_KEEPS_COUNTING,
    watched.length > 0 && WATCHES_CHANGES,
    waitsForDrive && msg('launchd ran it for any drive. Here it runs when the drive that it names is connected.'),
    schedules.length === 0 &&
      msg('Nothing in the file starts it at a time or an event that Tickwheel has, so it runs only by hand.'),
    UserName !== undefined && UserName !== userInfo().username && runsAsOther(UserName),
    Label !== undefined &&
      !file.isSwitchedOff &&
      switchOffWith(`launchctl unload -w ${quoted(file.path ?? `${home}/Library/LaunchAgents/${Label}.plist`)}`),
  ].filter((note) => note !== false)
  return serviceItem(1, {
    key: `launchd ${name}`,
    schedules,
    fields: {
      name,
      enabled: (file.isSwitchedOff ?? agent.Disabled) ? false : undefined,
      action: {
        kind: 'script',
        command: commandOf(agent),
        cwd: agent.WorkingDirectory ?? '/',
        shell: '/bin/sh',
        env: env.length > 0 ? Object.fromEntries(env) : undefined,
      },
      // launchd makes up for a calendar time that passed during sleep, but not for an interval.
      missed: StartInterval && StartCalendarInterval.length === 0 ? 'skip' : 'once',
    },
    programs: wordsOf(agent).slice(0, 1),
    dropped: [
      ...Object.keys(raw).filter((key) => !(key in agentSchema.entries)),
      ...variables.filter(([, value]) => typeof value !== 'string').map(([key]) => `EnvironmentVariables.${key}`),
    ],
    notes,
  })
}

function read(bytes: Buffer, options: ReadOptions): Reading {
  const raw = parse(bytes)
  try {
    return serviceReading('launchd', [readAgent(raw, options)])
  } catch (error) {
    const cause =
      error instanceof InvalidInput && error.field
        ? new InvalidInput(msg('{field}: {cause}', { field: error.field, cause: error.hint ?? error.text }))
        : error
    const name = typeof raw.Label === 'string' ? raw.Label.slice(0, 100) : (options.file.name ?? '')
    return serviceReading('launchd', [invalidItem(1, name, cause)])
  }
}

/** By label, whether the agent is switched off. launchd keeps this outside the files, and it wins over their Disabled. */
async function overrides(): Promise<Map<string | undefined, boolean>> {
  const listing = await outputOf(['launchctl', ['print-disabled', `gui/${userInfo().uid}`]]).catch(ifMissing(''))
  const lines = listing.matchAll(/^\s*"(.+)" => (\w+)/gm)
  return new Map(Array.from(lines, ([, label, state]) => [label, state === 'disabled' || state === 'true']))
}

/** A file that cannot be read has none. Its import says why. */
function labelIn(bytes: Buffer): string | undefined {
  try {
    return validate(text, parse(bytes).Label)
  } catch {
    return undefined
  }
}

/** The user's own agents, but for the one that runs Tickwheel. */
async function findAgents(home: string): Promise<ImportFile[]> {
  const folder = join(home, 'Library/LaunchAgents')
  const names = (await namesIn(folder)).filter((name) => name.endsWith('.plist') && !/tickwheel/i.test(name))
  if (names.length === 0) return []
  const switchedOff = await overrides()
  const files: ImportFile[] = []
  for (const name of names) {
    const path = join(folder, name)
    // A link to an agent that was uninstalled is common, and is nothing to report.
    const bytes = await readFile(path).catch(ifMissing(undefined))
    if (bytes?.length)
      files.push({ base64: bytes.toString('base64'), name, path, isSwitchedOff: switchedOff.get(labelIn(bytes)) })
  }
  return files
}

export const launchdReader: Reader = {
  recognises: (start) => start.startsWith('bplist') || (start.startsWith('<') && /<plist[\s>]/.test(start)),
  isBinary,
  read,
  ...SERVICE_MATCHING,
  findInstalled: findAgents,
}
