import { type ActionOf } from '../../../shared/action'
import type { Job } from '../../../shared/job'
import { say } from '../../../shared/messages/say'
import { list, msg, type Text } from '../../../shared/messages/text'
import { optionsIn } from '../../../shared/options/options'
import { InvalidInput } from '../../../shared/problem'
import { delayMsOf, hasTimes, traitsOf } from '../../../shared/schedule'
import { unsetSecrets } from '../../../shared/secrets'
import { valueAt } from '../../../shared/tree'
import { expandPath } from '../../system/paths'
import { system } from '../../system/system'
import { leftOutCount } from '../inline-secrets'
import { quoted } from '../services/shell-words'
import { furtherTriggersLost, lossNotes, writeEach, type Selection, type Writer, type Written } from '../writer'
import { timeFields } from './fields'
import { FOR_CRON } from './lines'
import { joinCommand, splitCommand } from './percent'

/** Debian's cron refuses a longer command, and cuts a longer setting. */
const MAX_BYTES = 998
const CRON_SHELL = '/bin/sh'
/** The options that a line can do without. Catching up is named apart, since cron has a way of its own. */
const POLICIES = optionsIn('failures', 'running', 'missed', 'overdue', 'events', 'steps', 'computer').filter(
  ({ path }) => !/^(?:missed|maxCatchUp)$/.test(path),
)

interface Script {
  job: Job
  action: ActionOf<'script'>
  fields: string
  /** Without the secret ones. */
  variables: Map<string, string>
}

/** Whatever the text holds, it stays inside one comment. */
function comment(text: Text): string {
  return `# ${say(text)
    .replace(/[\p{Cc}\u2028\u2029]+|\\$/gu, ' ')
    .trim()}`
}

/** Nothing where cron would not read the value back as it is. */
function settingLine(name: string, value: string): string | undefined {
  const quote = /^$|^[\s"']|\s$|#/.test(value) ? ['"', "'"].find((mark) => !value.includes(mark)) : ''
  const line = `${name}=${quote}${value}${quote}`
  return quote === undefined || /[\r\n]/.test(value) || Buffer.byteLength(line) > MAX_BYTES ? undefined : line
}

function scriptOf(job: Job, { contextOf, nowMs }: Selection): Script {
  const { action } = job
  if (!('command' in action))
    throw new InvalidInput(
      action.kind === 'reminder' ? msg('cron has no reminders') : msg('cron runs nothing but commands'),
    )
  const fields = timeFields(job.schedule, contextOf(job), nowMs)
  if (Object.values(job.conditions ?? {}).some((value) => value && String(value) !== ''))
    throw new InvalidInput(msg('cron would run it without waiting for its conditions'))
  if (job.runBefore ?? job.runAfter)
    throw new InvalidInput(msg('cron would run it without its commands before and after'))
  if (action.shards?.length) throw new InvalidInput(msg('cron has no shards'))
  const variables = Object.entries(action.env ?? {}).filter((entry): entry is [string, string] => entry[1] !== null)
  const odd = variables.find(([name]) => !/^[a-z_]\w*$/i.test(name))
  if (odd) throw new InvalidInput(msg('a shell cannot set the variable {name}', { name: odd[0] }))
  return { job, action, fields, variables: new Map(variables) }
}

/**
 * A setting holds to the end of the file and cannot be taken back. So a job gets its variables from settings only if
 * it has all those of the jobs above it; the others come first, and set theirs inside their commands.
 */
function arranged(scripts: Script[]): Map<Job, Script & { isInline: boolean }> {
  const inline: Script[] = []
  const bySettings: Script[] = []
  for (const script of scripts.toSorted((a, b) => a.variables.size - b.variables.size)) {
    const { variables } = script
    const fits =
      [...(bySettings.at(-1)?.variables.keys() ?? [])].every((name) => variables.has(name)) &&
      [...variables].every(([name, value]) => !FOR_CRON.has(name) && settingLine(name, value))
    ;(fits ? bySettings : inline).push(script)
  }
  return new Map(
    [...inline, ...bySettings].map((script, index) => [script.job, { ...script, isInline: index < inline.length }]),
  )
}

function commandOf({ action, variables }: Script, isInline: boolean, home: string): string {
  const cwd = expandPath(action.cwd ?? '~')
  const command = [
    ...(isInline ? [...variables].map(([name, value]) => `export ${name}=${quoted(value)}`) : []),
    ...(cwd === ((!isInline && variables.get('HOME')) || home) ? [] : [`cd ${quoted(cwd)} || exit`]),
    (action.command.endsWith('\n') ? action.command.trimEnd() : action.command).trimStart(),
  ].join('; ')
  const stdin = action.stdin ? action.stdin.replace(/(?<!\n)$/, '\n') : undefined
  const text = joinCommand(command, stdin)
  if (/[\r\n]/.test(text)) throw new InvalidInput(msg('a crontab line cannot hold a line break'))
  if (splitCommand(text).stdin !== stdin)
    throw new InvalidInput(msg('cron cannot pass input with a backslash at the end of a line'))
  if (text.startsWith('*')) throw new InvalidInput(msg('cron refuses a command that starts with *'))
  if (Buffer.byteLength(text) > MAX_BYTES)
    throw new InvalidInput(msg('cron refuses a command of more than {limit} bytes', { limit: MAX_BYTES }))
  return text
}

/** The user's own shell, unless it is one of Windows, which cron cannot run. */
function defaultShell(): string {
  const shell = system.shells.userShell()
  return /\.exe$/i.test(shell) ? CRON_SHELL : shell
}

function zoneOf({ schedule }: Job): string | undefined {
  return hasTimes(schedule) ? schedule.timeZone : undefined
}

/** `null` is a secret's value. */
const isSet = (value: unknown): boolean => value === null || Boolean(value)

/** What is lost of a job that is written. */
function lossesOf({ job, action }: Script, machineZone: string): (Text | false)[] {
  const dropped = [
    ...new Set(POLICIES.filter(({ path }) => isSet(valueAt(job, path))).map(({ path }) => path.replace(/\..*/, ''))),
    ...(job.missed && job.missed !== 'skip' ? [msg('catch-up')] : []),
    ...(action.warningExitCodes?.length ? ['warningExitCodes'] : []),
  ]
  const secrets = unsetSecrets(action)
  const { startsWhenSaved, event } = traitsOf(job.schedule)
  return [
    !job.enabled && msg('it is disabled, so its line is commented out'),
    furtherTriggersLost(job),
    leftOutCount(job) > 0 && msg('its command lacks a secret, so its line is commented out'),
    secrets.length > 0 && msg('the secret {names} is left out', { names: list(secrets) }),
    dropped.length > 0 && msg('cron has no {keys}', { keys: list(dropped, 'or') }),
    startsWhenSaved === true && msg('its interval becomes fixed minutes on the clock'),
    event !== undefined && msg('it will run at boot'),
    delayMsOf(job.schedule) > 0 && msg('its delay is dropped'),
    (zoneOf(job) ?? machineZone) !== machineZone &&
      msg("its zone needs CRON_TZ, which cronie reads and Debian's cron ignores"),
    action.stdin !== undefined && /[^\n]$/.test(action.stdin) && msg('cron ends its input with a line break'),
  ]
}

function write(selection: Selection): Written {
  const notes: Text[] = []
  const scripts = arranged([...writeEach(selection.jobs, notes, (job) => scriptOf(job, selection)).values()])
  const inForce = new Map([
    ['SHELL', CRON_SHELL],
    ['CRON_TZ', ''],
  ])
  let needsPath = false

  const blocks = writeEach(scripts.keys(), notes, (job) => {
    const script = scripts.get(job)!
    const { action, variables, fields, isInline } = script
    const line = `${fields} ${commandOf(script, isInline, selection.home)}`
    const shell = action.shell ?? defaultShell()
    const wanted = new Map([
      ['SHELL', shell.includes('/') ? expandPath(shell) : `/bin/${shell}`],
      ['CRON_TZ', zoneOf(job) ?? ''],
      ...(isInline ? [] : variables),
    ])
    const changed = [...wanted].filter(([name, value]) => inForce.get(name) !== value)
    const settings = changed.map(([name, value]) => settingLine(name, value))
    if (settings.includes(undefined))
      throw new InvalidInput(msg('the path of its shell cannot be written in a crontab'))
    for (const [name, value] of changed) inForce.set(name, value)
    notes.push(...lossNotes(job, lossesOf(script, selection.contextOf(job).zone)))
    needsPath ||= !variables.has('PATH')
    return [...settings, comment(job.name), job.enabled && leftOutCount(job) === 0 ? line : `#${line}`].join('\n')
  })

  if (needsPath)
    notes.push(
      msg(
        'Cron has a shorter PATH than your shell. Set PATH at the top if a command needs more than /usr/bin and /bin.',
      ),
    )
  const header = [msg('Exported from Tickwheel.'), ...notes].map(comment).join('\n')
  return { text: `${[header, ...blocks.values()].join('\n\n')}\n`, jobs: [...blocks.keys()], notes }
}

export const crontabWriter: Writer = { isApprovedOnImport: false, write }
