// Every option of `add` and `edit`, and the field of the job that it sets. A new field needs one line here.
import { durationMs } from '../../shared/duration'
import * as field from '../../shared/fields'
import { InvalidInput } from '../../shared/problem'
import { WEEKDAYS } from '../../shared/schedule'
import { validate } from '../../shared/validate'
import { absolutePath, numberOf } from './command'

export interface JobOption {
  /** As commander writes them. With no `<value>`, the field becomes `value`, or else true. */
  flags: string
  help: string
  /** The dotted path in the job. */
  path: string
  /** Giving the option makes the schedule, or the action, one of this kind. */
  kind?: string
  value?: unknown
  read?: (text: string) => unknown
  /** The option may be repeated. The values replace a list, or are merged into a record. */
  many?: 'list' | 'record'
  /** The field's value as the texts that would set it. */
  show(value: unknown): string[]
}

type Rest = Partial<Omit<JobOption, 'flags' | 'path' | 'help'>>

function option(flags: string, path: string, help: string, rest: Rest = {}): JobOption {
  const show = (value: unknown): string[] =>
    flags.includes('<') ? [value].flat().map(String) : value === (rest.value ?? true) ? [''] : []
  return { flags, path, help, show, ...rest }
}

const commaSeparated = (text: string): string[] => text.split(',').map((item) => item.trim())

const DAY_NAME = /^(\w{3})(?:(?:s|nes|rs|ur)?day)?$/

/** `mon,wed` or `mon-fri`. A range may pass Sunday. */
function weekdays(text: string): string[] {
  return commaSeparated(text.toLowerCase()).flatMap((item) => {
    const ends = item.split('-').map((day) => WEEKDAYS.findIndex((name) => DAY_NAME.exec(day)?.[1] === name))
    const [first = -1, last = first] = ends
    if (ends.includes(-1) || ends.length > 2) throw new InvalidInput(`"${item}" is not a day or range such as mon-fri.`)
    return [...WEEKDAYS, ...WEEKDAYS].slice(first, (last < first ? last + WEEKDAYS.length : last) + 1)
  })
}

function fromNow(text: string): string {
  const ms = durationMs(validate(field.positiveDuration, text))
  return new Date(Date.now() + ms).toISOString()
}

function hours(text: string): { from: string; to: string } {
  const [from, to, extra] = text.split('-').map((end) => end.trim().replace(/^\d+$/, '$&:00'))
  if (!from || !to || extra !== undefined) throw new InvalidInput(`"${text}" is not a window such as 09:00-17:30.`)
  return { from, to }
}

/** A bare name takes this shell's value, which keeps a secret out of the process list and the shell's history. */
function variable(text: string): [string, string] {
  const [name = '', ...parts] = text.split('=')
  const value = parts.length > 0 ? parts.join('=') : process.env[name]
  if (typeof value !== 'string')
    throw new InvalidInput(`${name} is not set here. Write ${name}=VALUE, or export it first.`)
  return [name, value]
}

function secrecy(secret: boolean): Rest {
  const show = (record: object): string[] => Object.entries(record).flatMap(([name, is]) => (is === secret ? name : []))
  return { many: 'record', read: (name) => [name, secret], show }
}

const variables: Rest = {
  many: 'record',
  read: variable,
  show: (env: object) => Object.entries(env).map(([name, value]) => `${name}=${value ?? '(secret)'}`),
}
const number: Rest = { read: numberOf }
const list: Rest = { many: 'list' }
const commaList: Rest = { many: 'list', read: commaSeparated }
const paths: Rest = { many: 'list', read: absolutePath }

// prettier-ignore
export const JOB_OPTION_GROUPS: Record<string, JobOption[]> = {
  'Job:': [
    option('--name <name>', 'name', 'what the job is called'),
    option('--tag <tag>', 'tags', 'a tag', list),
    option('--disabled', 'enabled', 'keep it from firing until "tickwheel enable"', { value: false }),
  ],
  'Schedule:': [
    option('--at <time>', 'schedule.at', 'once, at 2027-01-13T14:20, 14:20 or friday', { kind: 'once' }),
    option('--in <duration>', 'schedule.at', 'once, this long from now', { kind: 'once', read: fromNow, show: () => [] }),
    option('--every <duration>', 'schedule.every', 'at an interval, such as 90s, 20m, 1h30m or 3d', { kind: 'interval' }),
    option('--fixed-delay', 'schedule.mode', 'count the interval from the end of the last run', { value: 'delay' }),
    option('--initial-delay <duration>', 'schedule.initialDelay', 'the wait before the first run of an interval'),
    option('--cron <expression>', 'schedule.expression', 'by a cron expression', { kind: 'cron' }),
    option('--dialect <dialect>', 'schedule.dialect', 'unix, spring or quartz (inferred by default)'),
    option('--rrule <rule>', 'schedule.rule', 'by a rule such as FREQ=WEEKLY;BYDAY=TH', { kind: 'recurrence', read: (rule) => rule.replace(/^RRULE:/i, '') }),
    option('--dtstart <time>', 'schedule.start', "the rule's first occurrence", { kind: 'recurrence' }),
    option('--times <times>', 'schedule.times', "times of day on each of the rule's dates: 09:00,17:00", commaList),
    option('--rdate <times>', 'schedule.dates', "occurrences besides the rule's", commaList),
    option('--exdate <times>', 'schedule.exceptDates', 'occurrences, or whole days, to leave out of the rule', commaList),
    option('--offset <durations>', 'schedule.offsets', 'fire at these distances from each occurrence: -1d,-15m', commaList),
    option('--manual', 'schedule.kind', 'only with "tickwheel run"', { kind: 'manual', value: 'manual' }),
    option('--on-startup', 'schedule.kind', 'when Tickwheel starts', { kind: 'startup', value: 'startup' }),
    option('--on-wake', 'schedule.kind', 'when the machine wakes', { kind: 'wake', value: 'wake' }),
    option('--after <job>', 'schedule.job', 'after another job', { kind: 'after' }),
    option('--on <outcome>', 'schedule.on', "that job's success (the default), failure or end"),
  ],
  'Narrow a repeating schedule:': [
    option('--start-at <time>', 'schedule.startAt', 'nothing before this'),
    option('--end-at <time>', 'schedule.endAt', 'nothing after this'),
    option('--repeat <n>', 'schedule.count', 'this many slots in all', number),
    option('--days <days>', 'schedule.allowedDays', 'only on these days: mon-fri or sat,sun', { many: 'list', read: weekdays }),
    option('--hours <window>', 'schedule.allowedHours', 'only within 09:00-17:30', { read: hours, show: (ends: object) => [Object.values(ends).join('-')] }),
    option('--exclusion-set <name>', 'schedule.exclude', 'not on the dates of this set', list),
    option('--random-delay <duration>', 'schedule.randomDelay', 'delay each slot by up to this'),
  ],
  'Script:': [
    option('--command <command>', 'action.command', 'run this in your shell', { kind: 'script' }),
    option('--cwd <folder>', 'action.cwd', 'its working folder (your home by default)', { read: absolutePath }),
    option('--shell <program>', 'action.shell', 'another shell', { read: (shell) => (/[\\/]/.test(shell) ? absolutePath(shell) : shell) }),
    option('--env <name[=value]>', 'action.env', 'a variable; a bare name takes its value from here', variables),
    option('--secret <name>', 'action.secret', 'keep this variable out of listings, exports and logs', secrecy(true)),
    option('--not-secret <name>', 'action.secret', 'show a variable that is only named like a secret', secrecy(false)),
    option('--stdin <text>', 'action.stdin', 'its standard input'),
    option('--warning-exit <codes>', 'action.warningExitCodes', 'exit statuses that are a warning: 23,24', { many: 'list', read: (codes) => commaSeparated(codes).map(numberOf) }),
    option('--shard <value>', 'action.shards', 'one run for each value, in TICKWHEEL_SHARD', list),
  ],
  'Reminder (the default action):': [
    option('--remind', 'action.kind', 'make it a reminder', { kind: 'reminder', value: 'reminder' }),
    option('--message <text>', 'action.message', 'the text under its name'),
    option('--sound', 'action.sound', 'play a sound'),
    option('--nag <duration>', 'action.nagEvery', 'alert again at this interval until it is answered'),
    option('--link <url>', 'action.link', 'a page to open from it'),
  ],
  'Backup:': [
    option('--source <folder>', 'action.sources', 'a folder to back up', { ...paths, kind: 'backup' }),
    option('--destination <folder>', 'action.destination', 'where its snapshots go', { kind: 'backup', read: absolutePath }),
    option('--exclude <pattern>', 'action.exclude', 'files to leave out, such as node_modules', list),
    ...['last', 'daily', 'weekly', 'monthly'].map((period) =>
      option(`--keep-${period} <n>`, `action.keep.${period}`, `how many ${period === 'last' ? 'of the newest' : period} snapshots to keep`, number),
    ),
  ],
  'Policies:': [
    option('--missed <policy>', 'missed', 'for slots missed while closed or asleep: once (the default), skip or all'),
    option('--max-catch-up <n>', 'maxCatchUp', 'with --missed all, how many at most', number),
    option('--late-limit <duration>', 'lateLimit', 'a slot later than this is missed'),
    option('--overlap <policy>', 'overlap', 'while it still runs: skip (the default), queue, replace or allow'),
    option('--priority <n>', 'priority', 'from -100 to 100; higher gets a worker first', number),
    option('--timeout <duration>', 'timeout', 'end a run that takes longer'),
    option('--retry <n>', 'retry.times', 'tries after a failed first one', number),
    option('--retry-delay <duration>', 'retry.delay', 'the wait before the first retry'),
    option('--retry-factor <n>', 'retry.factor', 'each wait is this many times the one before', number),
    option('--retry-max-delay <duration>', 'retry.maxDelay', 'the longest wait'),
    option('--keep-awake', 'keepAwake', 'keep the machine awake during a run'),
    option('--overdue-after <duration>', 'overdueAfter', 'alert when the last success is older; "never" for no alert', { read: (text) => text !== 'never' && text, show: (value) => [String(value || 'never')] }),
  ],
  'Conditions that a run waits for:': [
    option('--needs-folder <folder>', 'conditions.folders', 'this drive or folder', paths),
    option('--needs-power', 'conditions.mainsPower', 'mains power'),
    option('--needs-network', 'conditions.network', 'a network'),
    option('--needs-idle <duration>', 'conditions.idleFor', 'no keyboard or mouse for this long'),
    option('--needs-check <command>', 'conditions.check', 'a command that succeeds'),
  ],
}

/** Declared with the preview's options, since it is also the zone that times are read and shown in. */
const ZONE_OPTION = option('--tz <zone>', 'schedule.timeZone', '')

export const JOB_OPTIONS = [...Object.values(JOB_OPTION_GROUPS).flat(), ZONE_OPTION]

export function flagOf({ flags }: JobOption): string {
  return flags.split(' ')[0] ?? flags
}
