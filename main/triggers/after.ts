import { say } from '../../shared/messages/say'
import { msg, type Text } from '../../shared/messages/text'
import { isFailure } from '../../shared/run'
import type { ScheduleOf } from '../../shared/schedule'
import type { JobResult, Watcher } from './watcher'

const STARTED_BY: Record<'success' | 'failure' | 'end', JobResult[]> = {
  success: ['success'],
  failure: ['failure'],
  end: ['success', 'failure', 'stopped'],
}

const WHY_NOT: Record<Exclude<JobResult, 'success'>, (name: string) => Text> = {
  failure: (name) => msg('It follows {name}, which failed.', { name }),
  stopped: (name) => msg('It follows {name}, which was stopped.', { name }),
  interrupted: (name) => msg('It follows {name}, which was interrupted.', { name }),
  skipped: (name) => msg('It follows {name}, which did not run.', { name }),
}

export function whyNotFollowed(result: keyof typeof WHY_NOT, leaderName: string): Text {
  return WHY_NOT[result](leaderName)
}

/** A job that waits for a failure is meant to stay idle, so only the others record why they did not run. */
export const watchLeader: Watcher<ScheduleOf<'after'>> = ({ job, on: wanted = 'success' }, { on, fire }) =>
  on(`ended:${job}`, ({ name, result, outcome, reason, passedOn }) => {
    const variables = {
      TICKWHEEL_LEADER: name,
      TICKWHEEL_LEADER_OUTCOME: result === 'failure' && !isFailure(outcome) ? 'failed' : outcome,
      TICKWHEEL_LEADER_REASON: say(reason),
    }
    if (STARTED_BY[wanted].includes(result)) fire({ trigger: 'after', variables })
    else if (wanted !== 'failure' && result !== 'success')
      fire({ trigger: 'after', skipReason: whyNotFollowed(result, name), passedOn })
  })
