import { setTimeout as delay } from 'node:timers/promises'
import { SECOND_MS } from '../../../shared/duration'
import type { Job } from '../../../shared/job'
import { msg } from '../../../shared/messages/text'
import type { Platform } from '../../system/platform'
import type { Ending } from './life'

const LOOK_EVERY_MS = 3 * SECOND_MS

const METERED: Ending = {
  outcome: 'stopped',
  reason: msg('It was stopped because the connection became metered.'),
  waitsAgain: true,
}

/**
 * Aborts the controller if the connection turns metered under a backup, and looks until it is aborted. A script is left
 * alone, since it may not bear being cut off. So is a run that the user has started on a metered connection.
 */
export async function stopWhenMetered(platform: Platform, job: Job, controller: AbortController): Promise<void> {
  if (!job.conditions?.unmetered || job.action.kind !== 'backup') return
  const { signal } = controller
  let wasMetered = await platform.isMetered()
  while (!signal.aborted) {
    await delay(LOOK_EVERY_MS, undefined, { signal }).catch(() => {})
    const isMetered = signal.aborted ? undefined : await platform.isMetered()
    if (isMetered && wasMetered === false) controller.abort(METERED)
    wasMetered = isMetered ?? wasMetered
  }
}
