import * as v from 'valibot'
import { optional, strictObject as object } from 'valibot'
import { actionSchema } from '../action'
import * as backups from '../backups'
import * as field from '../fields'
import type { Job } from '../job'
import { LIMITS } from '../limits'
import { isMessage, type Message, type Text } from '../messages/text'
import { FINAL_OUTCOMES, type Run } from '../run'
import type { SecretIds } from '../secrets'
import type * as view from '../views'
import { call, job, nothing, run } from './call'

const text = v.union([v.string(), v.custom<Message>(isMessage)])
/** Variables for one run alone. */
const env = optional(v.record(field.variableName, field.text(LIMITS.commandLength)))

export const RUN_CALLS = {
  status: call('read', nothing)<view.Status>(),
  /** One run for each shard. Pauses do not hold it back; an absent drive does. */
  'jobs.run': call('live', object({ job, env }))<{ runs: Run[] }>(),
  /** What a run would wait for now, and Run now would not. It runs the job's check command. */
  'jobs.passedOver': call('live', object({ job }))<Text[]>(),
  /** Whether this system tells what these conditions need to know. */
  'conditions.measurable': call('read', nothing)<{ unmetered: boolean; wifi: boolean }>(),
  'jobs.stop': call('edit', object({ job }))<{ stopped: number }>(),
  /** Gives up the changed files that no run has succeeded with, so that later runs are not given them. */
  'jobs.dropChanges': call('edit', object({ job }))<view.Change>(),
  /** Tries an unsaved script with the real launcher. Follow it with `runs.log` and `runs.get`; it is not history. */
  'jobs.test': call(
    'live',
    object({
      action: actionSchema,
      job: optional(job),
      name: optional(field.name),
      timeout: optional(field.positiveDuration),
    }),
  )<{ run: Run; program?: string }>(),
  'runs.stop': call('edit', object(run))<{ stopped: number }>(),
  /** With no engine, `tickwheel run` claims a run for its own process, performs it without the lock, and reports. */
  'runs.claim': call('edit', object({ job, env, pid: field.wholeNumber(1, 2 ** 32) }))<{
    job: Job
    runs: Run[]
    installationId: string
    drives: Record<string, backups.DriveMark>
    secretIds?: SecretIds
  }>(),
  /** The rest of the input is the action's result, as the action made it. */
  'runs.report': call('edit', v.looseObject({ ...run, outcome: v.picklist(FINAL_OUTCOMES), reason: text }))<Run>(),
}
