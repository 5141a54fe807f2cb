// What a .service unit runs, and under which conditions and policies.
import { userInfo } from 'node:os'
import { LIMITS } from '../../../shared/limits'
import type { JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { durationOf, runsAsOther, unlessEmpty } from '../services/service-job'
import { globWord, quoted, redirection } from '../services/shell-words'
import { readCommands, type Command, type CommandContext } from './command'
import { loadingOf } from './environment-file'
import { readSetting, type Unit } from './unit'
import { readBoolean, readTimeSpan, readWords, type Specifiers } from './values'

/** systemd starts a unit five times at most, unless StartLimitBurst= says otherwise. */
const START_LIMIT = 5

/** The conditions on a path that a shell can test. */
const PATH_TESTS: Record<string, (path: string) => string> = {
  PathExists: (path) => `test -e ${quoted(path)}`,
  PathExistsGlob: (pattern) => `(set -- ${globWord(pattern)}; test -e "$1")`,
  PathIsDirectory: (path) => `test -d ${quoted(path)}`,
  PathIsSymbolicLink: (path) => `test -L ${quoted(path)}`,
  PathIsSocket: (path) => `test -S ${quoted(path)}`,
  PathIsMountPoint: (path) => `mountpoint -q ${quoted(path)}`,
  PathIsReadWrite: (path) => `findmnt -O rw -T ${quoted(path)}`,
  PathIsEncrypted: (path) => `lsblk -sno TYPE "$(findmnt -nvo SOURCE -T ${quoted(path)})" | grep -q crypt`,
  DirectoryNotEmpty: (path) => `test -n "$(ls -A ${quoted(`${path}/`)})"`,
  FileNotEmpty: (path) => `test -s ${quoted(path)}`,
  FileIsExecutable: (path) => `test -x ${quoted(path)}`,
}

function environmentOf(unit: Unit, specifiers: Specifiers): Map<string, string> {
  const env = new Map<string, string>()
  for (const setting of unit.all('Service', 'Environment'))
    for (const assignment of readSetting(setting, (value) => readWords(value).map(({ word }) => specifiers(word)))) {
      const [, name, value = ''] = /^([A-Za-z_]\w*)=([^]*)$/.exec(assignment) ?? []
      if (name) env.set(name, value)
      else unit.drop(setting)
    }
  return env
}

function commandsOf(unit: Unit, keys: string[], context: CommandContext): Command[] {
  return keys
    .flatMap((key) => unit.all('Service', key))
    .flatMap((setting) => readSetting(setting, (value) => readCommands(value, context)))
}

function environmentFiles(unit: Unit, specifiers: Specifiers): string[] {
  const loads = unit
    .all('Service', 'EnvironmentFile')
    .map((setting) => readSetting(setting, (value) => loadingOf(specifiers(value))))
  return loads.length > 0 ? ['set -a', ...loads, 'set +a'] : []
}

function streamsOf(unit: Unit, specifiers: Specifiers): string[] {
  const target = (key: string, signs: Record<string, string>): string | undefined => {
    const setting = unit.all('Service', key).at(-1)
    if (!setting || /^(?:journal|syslog|kmsg|inherit)/.test(setting.value)) return undefined
    const [, mode = '', path = ''] = /^(\w+):(.+)$/.exec(readSetting(setting, specifiers)) ?? []
    if (Object.hasOwn(signs, mode)) return signs[mode] + quoted(path)
    unit.drop(setting)
    return undefined
  }
  const output = target('StandardOutput', { append: '>>', truncate: '>', file: '1<>' })
  const errors = target('StandardError', { append: '2>>', truncate: '2>', file: '2<>' })
  // systemd opens a file that both streams name once. Opened twice, each would write over the other.
  const errorsGoTo = unit.all('Service', 'StandardError').at(-1)?.value ?? 'inherit'
  const isShared = errorsGoTo === 'inherit' || errorsGoTo === unit.all('Service', 'StandardOutput').at(-1)?.value
  return redirection([target('StandardInput', { file: '<' }), output, output && isShared ? '2>&1' : errors])
}

/** A test that starts with | is one of several of which any may hold. */
function pathTests(unit: Unit, specifiers: Specifiers): string[] {
  const tests = Object.entries(PATH_TESTS).flatMap(([name, test]) =>
    unit.all('Unit', `Condition${name}`, `Assert${name}`).map((setting) => {
      const [, anyOf, not, path = ''] = /^(\|?)\s*(!?)\s*([^]*)$/.exec(readSetting(setting, specifiers)) ?? []
      return { isAlternative: anyOf === '|', text: not ? `! ${test(path)}` : test(path) }
    }),
  )
  const alternatives = tests.filter(({ isAlternative }) => isAlternative).map(({ text }) => text)
  const required = tests.filter(({ isAlternative }) => !isAlternative).map(({ text }) => text)
  return alternatives.length > 0 ? [...required, `{ ${alternatives.join(' || ')}; }`] : required
}

function needsNetwork(unit: Unit): boolean {
  const settings = ['Wants', 'Requires', 'After'].flatMap((key) => unit.all('Unit', key))
  for (const setting of settings) if (!/^(?:network(?:-online)?\.target\s*)+$/.test(setting.value)) unit.drop(setting)
  return settings.some(({ value }) => value.includes('network-online.target'))
}

function needsMainsPower(unit: Unit): boolean {
  const setting = unit.all('Unit', 'ConditionACPower').at(-1)
  const isNeeded = setting !== undefined && !/^[|!]/.test(setting.value) && readSetting(setting, readBoolean)
  if (setting && !isNeeded) unit.drop(setting)
  return isNeeded
}

function retryOf(unit: Unit): JobInput['retry'] {
  const setting = unit.all('Service', 'Restart').at(-1)
  if (!setting || setting.value === 'no') return undefined
  if (setting.value !== 'on-failure') unit.drop(setting)
  if (setting.value !== 'on-failure' && setting.value !== 'always') return undefined
  const starts = Number(unit.last('Unit', 'StartLimitBurst') ?? unit.last('Service', 'StartLimitBurst')) || START_LIMIT
  const delay = durationOf(unit.last('Service', 'RestartSec', readTimeSpan)) ?? '1s'
  return { times: Math.min(Math.floor(Math.abs(starts)) - 1, LIMITS.retries), delay, factor: 1, maxDelay: delay }
}

/** The start-up time limit covers the whole run only for Type=oneshot. */
function timeoutOf(unit: Unit): string | undefined {
  const isOneshot = unit.last('Service', 'Type') === 'oneshot'
  return durationOf(unit.last('Service', isOneshot ? ['TimeoutStartSec', 'TimeoutSec'] : 'RuntimeMaxSec', readTimeSpan))
}

function acceptedStatuses(unit: Unit): number[] | undefined {
  const statuses = unit.all('Service', 'SuccessExitStatus').flatMap((setting) => {
    const words = setting.value.split(/\s+/)
    if (!words.every((word) => /^\d+$/.test(word))) unit.drop(setting)
    return words.map(Number).filter((status) => Number.isInteger(status) && status > 0 && status < 256)
  })
  return statuses.length > 0 ? statuses : undefined
}

type ServiceFields = Pick<JobInput, 'action' | 'conditions' | 'retry' | 'timeout'>

export function readService(
  unit: Unit,
  specifiers: Specifiers,
): { fields: ServiceFields; programs: string[]; dropped: string[]; notes: Text[] } {
  const env = environmentOf(unit, specifiers)
  const context = { specifiers, env }
  if (unit.all('Service', 'ExecStart').length === 0) throw new InvalidInput(msg('Its service has no ExecStart.'))
  const commands = commandsOf(unit, ['ExecStartPre', 'ExecStart', 'ExecStartPost'], context)
  const checks = commandsOf(unit, ['ExecCondition'], context)
  const files = environmentFiles(unit, specifiers)
  const umask = unit.last('Service', 'UMask')
  const preparation = [...files, ...(umask ? [`umask ${quoted(umask)}`] : []), ...streamsOf(unit, specifiers)]
  const command = [
    ...([...checks, ...commands].some((each) => each.splitsVariable) ? ['set -f'] : []),
    ...preparation,
    // A job's own conditions make a run wait, and this one must skip it.
    ...checks.map(({ text }) => `{ ${text} || exit 0; }`),
    ...commands.map(({ text }) => text),
  ].join(' && ')
  const check = [...new Set(pathTests(unit, specifiers))].join(' && ')
  const user = unit.last('Service', 'User', specifiers)

  const fields: ServiceFields = {
    action: {
      kind: 'script',
      command,
      cwd: unit.last('Service', 'WorkingDirectory', specifiers)?.replace(/^-/, ''),
      shell: '/bin/sh',
      env: unlessEmpty(Object.fromEntries(env)),
      warningExitCodes: acceptedStatuses(unit),
    },
    conditions: unlessEmpty({
      mainsPower: needsMainsPower(unit) || undefined,
      network: needsNetwork(unit) || undefined,
      check: check || undefined,
    }),
    retry: retryOf(unit),
    timeout: timeoutOf(unit),
  }
  const notes = [
    user !== undefined && user !== userInfo().username && runsAsOther(user),
    files.length > 0 &&
      msg('A shell now reads its EnvironmentFile, so a value there needs quotes if it has blanks or a $.'),
    fields.retry !== undefined &&
      msg(
        'systemd may restart it without end. Here a failed run gets {times, plural, one {# more try} other {# more tries}}.',
        {
          times: fields.retry.times,
        },
      ),
    (check !== '' || fields.conditions?.mainsPower === true) &&
      msg('Where a condition does not hold, systemd skips the run. Here the run waits for it.'),
  ].filter((note) => note !== false)
  const prefixes = [...commands, ...checks].flatMap(({ droppedPrefixes }) => droppedPrefixes)
  const programs = [...checks, ...commands].map(({ program }) => program)
  return { fields, programs, dropped: prefixes.map((sign) => `ExecStart=${sign}`), notes }
}
