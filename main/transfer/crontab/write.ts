import type { ActionOf } from '../../../shared/action'
import type { Job } from '../../../shared/job'
import { InvalidInput } from '../../../shared/problem'
import type { ExportReport } from '../../../shared/transfer'
import { listed } from '../../../shared/words'
import { userShell } from '../../actions/script/login-path'
import { expandPath } from '../../system/paths'
import { secretNames, writeEach, type Selection } from '../writing'
import { timeFields } from './fields'
import { FOR_CRON } from './lines'
import { joinCommand, splitCommand } from './percent'

/** Debian's cron refuses a longer command, and cuts a longer setting. */
const MAX_BYTES = 998
const CRON_SHELL = '/bin/sh'

interface Script {
  job: Job
  action: ActionOf<'script'>
  fields: string
  /** Without the secret ones. */
  variables: Map<string, string>
}

/** Whatever the text holds, it stays inside one comment. */
function comment(text: string): string {
  return `# ${text.replace(/[\p{Cc}\u2028\u2029]+|\\$/gu, ' ').trim()}`
}

function quoted(text: string): string {
  return /^[\w./:=@+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`
}

/** Nothing where cron would not read the value back as it is. */
function settingLine(name: string, value: string): string | undefined {
  const quote = /^$|^[\s"']|\s$|#/.test(value) ? ['"', "'"].find((mark) => !value.includes(mark)) : ''
  const line = `${name}=${quote}${value}${quote}`
  return quote === undefined || /[\r\n]/.test(value) || Buffer.byteLength(line) > MAX_BYTES ? undefined : line
}

function scriptOf(job: Job, { contextOf, nowMs }: Selection): Script {
  const { action } = job
  if (action.kind !== 'script') throw new InvalidInput(`cron has no ${action.kind}s`)
  const fields = timeFields(job.schedule, contextOf(job), nowMs)
  if (Object.values(job.conditions ?? {}).some((value) => value && String(value) !== ''))
    throw new InvalidInput('cron would run it without waiting for its conditions')
  if (action.shards?.length) throw new InvalidInput('cron has no shards')
  const variables = Object.entries(action.env ?? {}).filter((entry): entry is [string, string] => entry[1] !== null)
  const odd = variables.find(([name]) => !/^[a-z_]\w*$/i.test(name))
  if (odd) throw new InvalidInput(`a shell cannot set the variable ${odd[0]}`)
  return { job, action, fields, variables: new Map(variables) }
}

/**
 * A setting holds to the end of the file and cannot be taken back. So a job gets its variables from settings only if
 * it has all those of the jobs above it; the others come first, and set theirs inside their commands.
 */
function arranged(scripts: Script[]): Map<Script, { isInline: boolean }> {
  const [inline, bySettings]: [Script[], Script[]] = [[], []]
  for (const script of scripts.toSorted((a, b) => a.variables.size - b.variables.size)) {
    const { variables } = script
    const fits =
      [...(bySettings.at(-1)?.variables.keys() ?? [])].every((name) => variables.has(name)) &&
      [...variables].every(([name, value]) => !FOR_CRON.has(name) && settingLine(name, value))
    ;(fits ? bySettings : inline).push(script)
  }
  return new Map([...inline, ...bySettings].map((script, index) => [script, { isInline: index < inline.length }]))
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
  if (/[\r\n]/.test(text)) throw new InvalidInput('a crontab line cannot hold a line break')
  if (splitCommand(text).stdin !== stdin)
    throw new InvalidInput('cron cannot pass input with a backslash at the end of a line')
  if (text.startsWith('*')) throw new InvalidInput('cron refuses a command that starts with *')
  if (Buffer.byteLength(text) > MAX_BYTES)
    throw new InvalidInput(`cron refuses a command of more than ${MAX_BYTES} bytes`)
  return text
}

/** What is lost of a job that is written. */
function lossesOf({ job, action }: Script, machineZone: string): string[] {
  const { schedule } = job
  const policies = (
    ['timeout', 'retry', 'overlap', 'lateLimit', 'priority', 'keepAwake', 'overdueAfter'] as const
  ).filter((field) => job[field])
  const dropped = [
    ...policies,
    ...(job.missed && job.missed !== 'skip' ? ['catch-up'] : []),
    ...(action.warningExitCodes?.length ? ['warningExitCodes'] : []),
  ]
  const zone = 'timeZone' in schedule ? schedule.timeZone : undefined
  const secrets = secretNames(job)
  return [
    !job.enabled && 'it is disabled, so its line is commented out',
    secrets.length > 0 && `the secret ${listed(secrets)} is left out`,
    dropped.length > 0 && `cron has no ${listed(dropped, 'or')}`,
    schedule.kind === 'interval' && 'its interval becomes fixed minutes on the clock',
    schedule.kind === 'startup' && 'it will run at boot',
    zone !== undefined &&
      zone !== machineZone &&
      `its zone needs CRON_TZ, which cronie reads and Debian's cron ignores`,
    action.stdin !== undefined && /[^\n]$/.test(action.stdin) && 'cron ends its input with a line break',
  ].filter((loss) => loss !== false)
}

export function writeCrontab(selection: Selection): ExportReport {
  const notes: string[] = []
  const places = arranged(writeEach(selection.jobs, notes, (job) => scriptOf(job, selection)))
  const scripts = new Map([...places.keys()].map((script) => [script.job, script]))
  const inForce = new Map([
    ['SHELL', CRON_SHELL],
    ['CRON_TZ', ''],
  ])
  let needsPath = false

  const blocks = writeEach([...scripts.keys()], notes, (job) => {
    const script = scripts.get(job)!
    const { isInline } = places.get(script)!
    const { action, variables, fields } = script
    const line = `${fields} ${commandOf(script, isInline, selection.home)}`
    const shell = action.shell ?? (process.platform === 'win32' ? CRON_SHELL : userShell())
    const wanted = new Map([
      ['SHELL', shell.includes('/') ? expandPath(shell) : `/bin/${shell}`],
      ['CRON_TZ', ('timeZone' in job.schedule && job.schedule.timeZone) || ''],
      ...(isInline ? [] : variables),
    ])
    const changed = [...wanted].filter(([name, value]) => inForce.get(name) !== value)
    const settings = changed.map(([name, value]) => settingLine(name, value))
    if (settings.includes(undefined)) throw new InvalidInput('the path of its shell cannot be written in a crontab')
    for (const [name, value] of changed) inForce.set(name, value)
    const losses = lossesOf(script, selection.contextOf(job).zone)
    if (losses.length > 0) notes.push(`"${job.name}": ${losses.join('; ')}.`)
    needsPath ||= !variables.has('PATH')
    return [...settings, comment(job.name), job.enabled ? line : `#${line}`].join('\n')
  })

  if (needsPath)
    notes.push(
      'Cron has a shorter PATH than your shell. Set PATH at the top if a command needs more than /usr/bin and /bin.',
    )
  const header = ['Exported from Tickwheel.', ...notes].map(comment).join('\n')
  return { text: `${[header, ...blocks].join('\n\n')}\n`, count: blocks.length, notes }
}
