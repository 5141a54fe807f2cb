import { basename } from 'node:path'
import { durationMs } from '../../../shared/duration'
import { hasConditions, neededFolders, needsNetwork } from '../../../shared/job'
import { duration, msg } from '../../../shared/messages/text'
import { textOf } from '../../../shared/problem'
import { withSecrets } from '../../../shared/secrets'
import type { Actions } from '../../actions/perform'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { Secrets } from '../../store/secrets/secrets'
import type { Platform } from '../../system/platform'
import type { UnmetCondition } from './life'

/** What conditions are measured with. */
export interface Probes {
  actions: Actions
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
const CHECK_FAILS = { need: msg('its check command to succeed'), state: msg('the check fails'), isCommand: true }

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

/** The conditions that can be measured with no effect on the world, so that a view may ask too. */
export async function unmetConditions(probes: Probes, stored: StoredJob): Promise<UnmetCondition[]> {
  if (!hasConditions(stored.job)) return []
  const { platform } = probes
  const { mainsPower, idleFor } = stored.job.conditions ?? {}
  const checks = [absentDrives(probes, stored)]
  if (mainsPower) checks.push(unless(platform.onMainsPower(), ON_BATTERY))
  if (needsNetwork(stored.job)) checks.push(unless(platform.hasNetwork(), OFFLINE))
  if (idleFor) {
    const isIdle = platform.idleMs().then((ms) => (ms === undefined ? undefined : ms >= durationMs(idleFor)))
    const need = msg('{time} of idle time', { time: duration(durationMs(idleFor)) })
    checks.push(unless(isIdle, { need, state: msg('the computer is in use') }))
  }
  return (await Promise.all(checks)).flat()
}

/** What stands between a run and its start. The keyring and the check command are asked only once all else is met. */
export async function obstacles(
  probes: Probes,
  stored: StoredJob,
  { isForced, signal }: { isForced: boolean; signal: AbortSignal },
): Promise<UnmetCondition[]> {
  const { actions, secrets } = probes
  const { job } = stored
  const unmet = await (isForced ? absentDrives : unmetConditions)(probes, stored)
  if (unmet.length > 0) return unmet
  const keyring = stored.secrets && (await secrets.obstacle(stored.secrets))
  if (keyring) return [{ ...keyring, needsUser: true }]
  const check = isForced ? undefined : job.conditions?.check
  if (check === undefined || signal.aborted) return []
  const passes = secrets
    .read(stored.secrets)
    .then((values) => actions.passesCheck(check, { ...job, action: withSecrets(job.action, values) }, signal))
  return (await passes.catch(() => false)) ? [] : [CHECK_FAILS]
}
