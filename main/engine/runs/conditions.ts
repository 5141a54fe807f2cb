import { basename } from 'node:path'
import { durationMs } from '../../../shared/duration'
import { hasConditions, neededFolders, needsNetwork, type Job } from '../../../shared/job'
import { duration, list, msg, type Text } from '../../../shared/messages/text'
import { textOf } from '../../../shared/problem'
import { variableIds, withSecrets } from '../../../shared/secrets'
import type { Actions } from '../../actions/perform'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Logs } from '../../store/logs/logs'
import type { Secrets } from '../../store/secrets/secrets'
import type { Platform } from '../../system/platform'
import type { UnmetCondition } from './life'

/** What conditions are measured with. */
export interface Probes {
  actions: Actions
  logs: Pick<Logs, 'lastLine'>
  platform: Platform
  secrets: Pick<Secrets, 'obstacle' | 'read'>
}

const ON_BATTERY = {
  need: msg('mains power'),
  state: msg('on battery'),
  remedy: msg('Plug in the computer'),
  needsUser: true,
}
const OFFLINE = { need: msg('a network'), state: msg('offline') }
const METERED = { need: msg('an unmetered connection'), state: msg('the connection is metered') }
const CHECK_FAILS = { need: msg('its check command to succeed'), state: msg('the check fails'), isCommand: true }
/** How much of a check command's output is kept, from its end. */
const CHECK_OUTPUT_BYTES = 64 * 1024

async function unless(isMet: Promise<boolean | undefined>, unmet: UnmetCondition): Promise<UnmetCondition[]> {
  const answer = await isMet.catch(() => undefined)
  if (answer !== undefined) return answer ? [] : [unmet]
  const { need } = unmet
  const state = msg('{need} cannot be measured', { need })
  return [{ need: msg('{need} (which cannot be measured here)', { need }), state, needsUser: true }]
}

/** The measuring itself has failed. The run waits, says why, and tries again. */
export function unmeasured(error: unknown): UnmetCondition[] {
  const state = textOf(error)
  return [
    {
      need: msg('{label} ({problem})', { label: msg('its conditions to be measured'), problem: state }),
      state,
      needsUser: true,
    },
  ]
}

export async function absentDrives({ actions }: Probes, { job, drives }: StoredJob): Promise<UnmetCondition[]> {
  const absences = neededFolders(job).map(async (path) => {
    const mark = drives?.[path]
    if (mark) return (await actions.findDrive(path, mark)).absence
    const label = basename(path)
    return { need: msg('{label} to be approved', { label }), state: msg('{label} is not approved', { label }) }
  })
  return (await Promise.all(absences)).flatMap((absence) => (absence ? { ...absence, needsUser: true } : []))
}

/** The conditions on the state of the machine. */
async function unmetOnMachine(platform: Platform, job: Job): Promise<UnmetCondition[]> {
  const { mainsPower, unmetered, wifi = [], idleFor } = job.conditions ?? {}
  const checks: Promise<UnmetCondition[]>[] = []
  if (mainsPower) checks.push(unless(platform.onMainsPower(), ON_BATTERY))
  if (needsNetwork(job)) checks.push(unless(platform.hasNetwork(), OFFLINE))
  if (unmetered) {
    const isUnmetered = platform.isMetered().then((isMetered) => (isMetered === undefined ? undefined : !isMetered))
    checks.push(unless(isUnmetered, METERED))
  }
  if (wifi.length > 0) {
    const isOnIt = platform.wifiNames().then((joined) => joined?.some((name) => wifi.includes(name)))
    const names = list(wifi, 'or')
    checks.push(
      unless(isOnIt, {
        need: msg('the Wi-Fi network {names}', { names }),
        state: msg('not on the Wi-Fi network {names}', { names }),
      }),
    )
  }
  if (idleFor) {
    const isIdle = platform.idleMs().then((ms) => (ms === undefined ? undefined : ms >= durationMs(idleFor)))
    const need = msg('{time} of idle time', { time: duration(durationMs(idleFor)) })
    checks.push(unless(isIdle, { need, state: msg('the computer is in use') }))
  }
  return (await Promise.all(checks)).flat()
}

/** The conditions that can be measured with no effect on the world, so that a view may ask too. */
export async function unmetConditions(probes: Probes, stored: StoredJob): Promise<UnmetCondition[]> {
  if (!hasConditions(stored.job)) return []
  const unmet = await Promise.all([absentDrives(probes, stored), unmetOnMachine(probes.platform, stored.job)])
  return unmet.flat()
}

/** A check command that fails says in its last line what it waits for. */
async function failingCheck(
  { actions, logs, secrets }: Probes,
  { job, secrets: secretIds }: StoredJob,
  signal: AbortSignal,
): Promise<UnmetCondition[]> {
  const command = job.conditions?.check
  if (command === undefined) return []
  const values = await secrets.read(variableIds(secretIds)).catch(() => undefined)
  if (!values) return [CHECK_FAILS]
  let output = Buffer.alloc(0)
  const write = (more: Uint8Array): void => {
    output = Buffer.concat([output, more]).subarray(-CHECK_OUTPUT_BYTES)
  }
  const passes = actions.passesCheck(command, { ...job, action: withSecrets(job.action, values) }, signal, { write })
  if (await passes.catch(() => false)) return []
  const problem = logs.lastLine(output.toString(), Object.values(values))
  const withLine = (label: Text): Text => (problem ? msg('{label} ({problem})', { label, problem }) : label)
  return [{ ...CHECK_FAILS, need: withLine(CHECK_FAILS.need), state: withLine(CHECK_FAILS.state) }]
}

/** What stands between a run and its start. The keyring and the check command are asked only once all else is met. */
export async function obstacles(
  probes: Probes,
  stored: StoredJob,
  { isForced, signal }: { isForced: boolean; signal: AbortSignal },
): Promise<UnmetCondition[]> {
  const unmet = await (isForced ? absentDrives : unmetConditions)(probes, stored)
  if (unmet.length > 0) return unmet
  const secretIds = variableIds(stored.secrets)
  const keyring = secretIds && (await probes.secrets.obstacle(secretIds))
  if (keyring) return [{ ...keyring, needsUser: true }]
  return isForced ? [] : failingCheck(probes, stored, signal)
}

/** The unmet conditions that Run now would pass over. A check command that takes longer than the signal allows is one. */
export async function passedOver(probes: Probes, stored: StoredJob, signal: AbortSignal): Promise<UnmetCondition[]> {
  if (!hasConditions(stored.job)) return []
  const unmet = await unmetOnMachine(probes.platform, stored.job)
  return unmet.length > 0 ? unmet : failingCheck(probes, stored, signal)
}
