// Tasks as Windows exports them: one <Task>, or the many that `schtasks /query /xml` prints one after another.
import { actionKind } from '../../../shared/action'
import { HOUR_MS, MINUTE_MS } from '../../../shared/duration'
import type { JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { decoded } from '../file'
import { checkItemCount, invalidItem, type FileItem, type Reader, type Reading, type ReadOptions } from '../reader'
import {
  checkServiceFileSize,
  durationOf,
  runsAsOther,
  SERVICE_MATCHING,
  serviceItem,
  serviceReading,
  switchOffWith,
  unlessEmpty,
} from '../services/service-job'
import { actionOf } from './actions'
import { findTasks } from './installed'
import { schedulesOfTrigger } from './triggers'
import { XmlNode } from './xml'

const OVERLAP = new Map<string, JobInput['overlap']>([
  ['IgnoreNew', 'skip'],
  ['Queue', 'queue'],
  ['StopExisting', 'replace'],
  ['Parallel', 'allow'],
])

const SERVICE_ACCOUNTS: Record<string, string> = {
  'S-1-5-18': 'SYSTEM',
  'S-1-5-19': 'LOCAL SERVICE',
  'S-1-5-20': 'NETWORK SERVICE',
}

/** Settings whose usual value is also how Tickwheel behaves. */
const USUAL = {
  AllowHardTerminate: 'true',
  AllowStartOnDemand: 'true',
  Priority: '7',
  UseUnifiedSchedulingEngine: 'true',
}

/** A setting that the file leaves out has the default of Windows' schema. */
function policiesOf(settings: XmlNode): Partial<JobInput> {
  const policy = settings.child('MultipleInstancesPolicy')
  if (policy && !OVERLAP.has(policy.value)) throw policy.flaw(msg('Windows does not know this value.'))
  const needsIdle = settings.flag('RunOnlyIfIdle', false)
  if (!needsIdle) settings.child('IdleSettings')?.passOver()
  return {
    missed: settings.flag('StartWhenAvailable', false) ? 'once' : 'skip',
    overlap: OVERLAP.get(policy?.value ?? 'IgnoreNew'),
    conditions: unlessEmpty({
      mainsPower: settings.flag('DisallowStartIfOnBatteries', true) || undefined,
      network: settings.flag('RunOnlyIfNetworkAvailable', false) || undefined,
      idleFor: needsIdle ? durationOf(settings.duration('IdleSettings', 'Duration') ?? 10 * MINUTE_MS) : undefined,
    }),
  }
}

/** How long a run may take under each trigger that is on, or by hand where there is none. The shorter limit holds. */
function timeLimitsOf(settings: XmlNode, triggers: XmlNode[]): number[] {
  // Zero stands for no limit.
  const ofTask = (settings.duration('ExecutionTimeLimit') ?? 72 * HOUR_MS) || Infinity
  const active = triggers.filter((trigger) => trigger.flag('Enabled', true))
  const limits = active.map((trigger) => Math.min(ofTask, trigger.duration('ExecutionTimeLimit') || Infinity))
  return limits.length > 0 ? [...new Set(limits)] : [ofTask]
}

function notesOnAccount(principal: XmlNode | undefined): Text[] {
  const user = principal?.text('UserId') ?? ''
  const account = SERVICE_ACCOUNTS[user] ?? /^(?:NT AUTHORITY\\)?(SYSTEM|(?:LOCAL|NETWORK) ?SERVICE)$/i.exec(user)?.[1]
  return [
    account !== undefined && runsAsOther(account),
    principal?.text('RunLevel') === 'HighestAvailable' &&
      msg("It ran with an administrator's rights. Here it has your usual ones."),
    /Password$|S4U/.test(principal?.text('LogonType') ?? '') &&
      msg('It also ran while you were logged off. Here it runs only while Tickwheel does.'),
  ].filter((note) => note !== false)
}

/** `path` is the task's full name, such as \Backups\Nightly. */
function readTask(task: XmlNode, line: number, path: string | undefined, { nowMs }: ReadOptions): FileItem {
  const notes: Text[] = []
  const triggers = task.child('Triggers')?.children ?? []
  const schedules = triggers.flatMap((each) => schedulesOfTrigger(each, nowMs, notes))
  const action = actionOf(task.child('Actions')?.children ?? [])
  const settings = task.child('Settings') ?? XmlNode.parse('<Settings/>', 1)
  const { missed, ...policies } = policiesOf(settings)
  const limitsMs = timeLimitsOf(settings, triggers)
  const timeout = durationOf(limitsMs.reduce((a, b) => Math.max(a, b)))
  if (limitsMs.length > 1) notes.push(msg('Its triggers have different time limits. Here the longest holds for all.'))
  if (settings.text('RestartOnFailure'))
    notes.push(
      msg('Windows restarts it only if it cannot be started, never for its exit status. Here it is not retried.'),
    )
  const description = task.text('RegistrationInfo', 'Description')
  const name =
    path?.split('\\').at(-1) || description?.split('\n')[0] || task.text('Actions', 'Exec', 'Command') || 'Task'
  task.child('RegistrationInfo')?.passOver()
  const enabled = settings.flag('Enabled', true) && undefined
  const unusual = Object.entries(USUAL).filter(([key, usual]) => (settings.text(key) ?? usual) !== usual)
  notes.push(...notesOnAccount(task.child('Principals', 'Principal')))
  if (schedules.length === 0) notes.push(msg('It has no trigger, so it runs only by hand.'))
  if (path) notes.push(switchOffWith(`schtasks /Change /TN "${path}" /Disable`))
  return serviceItem(line, {
    key: `task-scheduler ${(path ?? name).replace(/^\\/, '').toLowerCase()}`,
    schedules,
    fields: { name, enabled, action, missed, ...(actionKind(action).takesWorker && { ...policies, timeout }) },
    dropped: [...task.unread(), ...unusual.map(([key]) => key)],
    notes,
  })
}

function read(bytes: Buffer, options: ReadOptions): Reading {
  checkServiceFileSize(bytes)
  const text = decoded(bytes).replace(/\r\r?\n/g, '\n')
  const items: FileItem[] = []
  let line = 1
  let readUpTo = 0
  for (const { index: start } of text.matchAll(/<Task[\s>]/g)) {
    if (start < readUpTo) continue
    const before = text.slice(readUpTo, start)
    line += before.split('\n').length - 1
    const end = text.indexOf('</Task>', start)
    if (end < 0) throw new InvalidInput(msg('This file is cut short: the task at line {line} never ends.', { line }))
    readUpTo = end + '</Task>'.length
    const xml = text.slice(start, readUpTo)
    // Older tasks do not hold their own name. schtasks prints it in a comment, and an exported file is named after it.
    let path = /<!-- (\\.{1,500}) -->/.exec(before.slice(-1000))?.[1] ?? options.file.name?.replace(/\.xml$/i, '')
    try {
      const task = XmlNode.parse(xml, line)
      path = task.text('RegistrationInfo', 'URI') ?? path
      items.push(readTask(task, line, path, options))
    } catch (error) {
      items.push(invalidItem(line, path?.slice(0, 200) ?? msg('Task'), error))
    }
    checkItemCount(items.length)
    line += xml.split('\n').length - 1
  }
  if (items.length === 0) throw new InvalidInput(msg('This file holds no task of Task Scheduler.'))
  return serviceReading(msg('Task Scheduler'), items)
}

export const taskSchedulerReader: Reader = {
  recognises: (start) => start.startsWith('<') && /<Task[\s>]/.test(start),
  read,
  ...SERVICE_MATCHING,
  findInstalled: findTasks,
}
