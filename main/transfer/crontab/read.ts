import type { ActionOf } from '../../../shared/action'
import { jobSchema, type Job, type JobInput } from '../../../shared/job'
import { LIMITS } from '../../../shared/limits'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { isRepeating, traitsOf, type Schedule } from '../../../shared/schedule'
import { unsetSecrets } from '../../../shared/secrets'
import { validate } from '../../../shared/validate'
import { shortened } from '../../../shared/words'
import { checkZone } from '../../schedule/zones/zone'
import { decoded } from '../file'
import { maskedText } from '../inline-secrets'
import { checkItemCount, invalidItem, linesOf } from '../reader'
import type { FileItem, MatchKey, Reader, Reading, ReadOptions } from '../reader'
import { findInstalled } from './installed'
import { FOR_CRON, kindOfComment, labelOf, looksLikeCrontab, readSetting, readTimes, splitWords } from './lines'
import { noteOnSetting, notesOnLine } from './notes'
import { splitCommand } from './percent'
import { checkForUserColumn } from './user-column'

/** No job or setting can be longer. A line is measured before it is taken apart, which needs far more memory. */
const MAX_LINE_LENGTH = LIMITS.expressionLength + LIMITS.commandLength + LIMITS.stdinLength
/** What a variable costs in a stored job, besides its name and value. */
const VARIABLE_OVERHEAD = 32

type Options = ReadOptions & { hasUserColumn: boolean }
type ScriptJob = JobInput & { action: ActionOf<'script'> }

/** What a crontab line can say of a schedule, or nothing for a schedule that no line gives. */
function timesOf(schedule: Schedule): string | undefined {
  if (!('expression' in schedule)) return traitsOf(schedule).event === 'startup' ? '@reboot' : undefined
  return [...schedule.expression.trim().toLowerCase().split(/\s+/), schedule.timeZone].join(' ')
}

function withLimitsOf(existing: Schedule, schedule: Schedule): Schedule {
  return isRepeating(existing) && isRepeating(schedule) ? { ...existing, ...schedule } : schedule
}

/** A crontab says when and what. Whatever else was set on the job here stays, and so do its secrets. */
function updated(
  existing: Job,
  { name, schedule, action, missed }: ScriptJob,
  hasTitle: boolean,
  catchUp: boolean,
): JobInput {
  const env = { ...Object.fromEntries(unsetSecrets(existing.action).map((secret) => [secret, null])), ...action.env }
  return {
    ...existing,
    name: hasTitle ? name : existing.name,
    schedule:
      timesOf(schedule) === timesOf(existing.schedule) ? existing.schedule : withLimitsOf(existing.schedule, schedule),
    action: { ...existing.action, ...action, stdin: action.stdin, env: Object.keys(env).length > 0 ? env : undefined },
    missed: catchUp ? missed : existing.missed,
  }
}

function readJob(
  text: string,
  title: string | undefined,
  settings: Map<string, string>,
  { hasUserColumn, catchUp }: Options,
): Omit<FileItem, 'line'> & { job: ScriptJob } {
  const { expression, rest } = readTimes(text)
  const columns = splitWords(rest, hasUserColumn ? 1 : 0)
  const [user] = columns.words
  if (user && !/^[\w.][\w.@-]*\$?$/.test(user))
    throw new InvalidInput(
      msg('In a system crontab a user follows the time fields, and "{word}" is none.', { word: shortened(user, 60) }),
    )
  const parts = splitCommand(columns.rest)
  if (parts.command.trim() === '')
    throw new InvalidInput(user ? msg('No command follows the user.') : msg('No command follows the time fields.'))

  const timeZone = settings.get('CRON_TZ') || undefined
  const atStart = expression === '@reboot'
  const env = [...settings].filter(([name]) => !FOR_CRON.has(name))
  const job = validate(jobSchema, {
    name: shortened(maskedText(title ?? parts.command.trim()), title ? LIMITS.nameLength : 60),
    schedule: atStart ? { kind: 'startup' } : { kind: 'cron', expression, dialect: 'unix', timeZone },
    action: {
      kind: 'script',
      command: parts.command,
      cwd: settings.get('HOME') || '~',
      shell: settings.get('SHELL') || '/bin/sh',
      env: env.length > 0 ? Object.fromEntries(env) : undefined,
      stdin: parts.stdin,
    },
    missed: atStart ? undefined : catchUp ? 'once' : 'skip',
  }) as ScriptJob

  const notes = notesOnLine(expression, parts)
  if (user && user !== process.env.USER) notes.push(msg('Cron ran this as {user}. Here it runs as you.', { user }))
  return { name: job.name, job, notes, mergeInto: (existing) => updated(existing, job, title !== undefined, catchUp) }
}

/** Reads a crontab line by line, since each line depends on the settings and the comment above it. */
class CrontabParser {
  private readonly reading: Reading = { items: [], skipped: [], notes: [] }
  private readonly commands: string[] = []
  private readonly settings = new Map<string, string>()
  private readonly notesBySetting = new Map<string, Text>()
  private title?: string
  /** Every job gets a copy of the settings above it, so a small file could otherwise fill the memory. */
  private settingsLength = 0
  private copiedLength = 0

  constructor(private readonly options: Options) {}

  read(bytes: Buffer): Reading {
    const { reading, options } = this
    linesOf(decoded(bytes)).forEach((text, index) => this.readLine(text.trimStart(), index + 1))
    if (this.commands.length === 0) return reading
    const notes = [
      ...(options.hasUserColumn ? [] : checkForUserColumn(this.commands, options.file.format !== undefined)),
      msg('Your crontab is not changed. Remove these lines from it when you approve the jobs, or each will run twice.'),
      !options.catchUp &&
        msg(
          'Like cron, new jobs skip the slots that pass while the computer sleeps. Import with catch-up to run them late.',
        ),
      ...this.notesBySetting.values(),
    ]
    return { ...reading, notes: notes.filter((note) => note !== false) }
  }

  private readLine(text: string, line: number): void {
    const { items, skipped } = this.reading
    if (text.startsWith('#')) this.readComment(text.slice(0, LIMITS.commandLength), line)
    else {
      try {
        if (text !== '') this.readJobOrSetting(text, line)
      } catch (error) {
        items.push(invalidItem(line, labelOf(text), error))
      }
      this.title = undefined
    }
    checkItemCount(items.length + skipped.length)
    if (this.copiedLength > LIMITS.importBytes)
      throw new InvalidInput(
        msg('With its settings copied into every job, this crontab passes the size limit of an import.'),
      )
  }

  private readComment(text: string, line: number): void {
    const comment = text.replace(/^[#\s]+/, '').trimEnd()
    const kind = kindOfComment(comment)
    if (kind === 'job') this.reading.skipped.push({ line, name: labelOf(comment), reason: msg('It is commented out.') })
    if (kind !== 'title') this.title = undefined
    else if (/[\p{L}\p{N}\p{Emoji_Presentation}]/u.test(comment)) this.title ??= comment
  }

  private readJobOrSetting(text: string, line: number): void {
    if (text.length > MAX_LINE_LENGTH)
      throw new InvalidInput(
        msg('This line is longer than the limit of {limit, number} characters.', { limit: MAX_LINE_LENGTH }),
      )
    const setting = readSetting(text)
    if (setting) return this.set(setting.name, setting.value)
    this.copiedLength += this.settingsLength
    const item = readJob(text, this.title, this.settings, this.options)
    this.reading.items.push({ line, ...item })
    this.commands.push(item.job.action.command)
  }

  private set(name: string, value: string): void {
    const lengthOf = (held?: string): number => (held === undefined ? 0 : name.length + held.length + VARIABLE_OVERHEAD)
    this.settingsLength += lengthOf(value) - lengthOf(this.settings.get(name))
    // An unknown zone is kept, so that the lines under it are refused too and none runs in the wrong zone.
    this.settings.set(name, value)
    if (name === 'CRON_TZ' && value) checkZone(value)
    const note = noteOnSetting(name, value)
    if (note) this.notesBySetting.set(name, note)
  }
}

/** Secrets are left out of a command, so that a line with a new password still finds its job. */
function keyOf(...parts: ('times' | 'command' | 'name')[]): MatchKey {
  return ({ name, schedule, action }) => {
    const times = timesOf(schedule)
    if (!times || !('command' in action)) return undefined
    const values = { times, name, command: maskedText(action.command.trim()) }
    return JSON.stringify(parts.map((part) => values[part]))
  }
}

/** A line finds its job again after a change to its times or to its command. */
const MATCH_KEYS = [keyOf('times', 'command'), keyOf('name', 'command'), keyOf('name', 'times')]
const LIKENESS_KEYS = [keyOf('command')]

export const userCrontabReader: Reader = {
  recognises: looksLikeCrontab,
  findInstalled,
  read: (bytes, options) => new CrontabParser({ ...options, hasUserColumn: false }).read(bytes),
  matchKeys: MATCH_KEYS,
  likenessKeys: LIKENESS_KEYS,
}

export const systemCrontabReader: Reader = {
  // Its user column looks like a command, so only the user can say that a file has one.
  recognises: () => false,
  read: (bytes, options) => new CrontabParser({ ...options, hasUserColumn: true }).read(bytes),
  matchKeys: MATCH_KEYS,
  likenessKeys: LIKENESS_KEYS,
}
