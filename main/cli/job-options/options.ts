// Every option of `add` and `edit`, in the groups that the help shows.
import { ACTIONS } from '../../../shared/action'
import { msg, type Text } from '../../../shared/messages/text'
import { optionsIn } from '../../../shared/options/options'
import { ACTION_OPTIONS, OR_NEVER } from './actions'
import { flagsFor, option, type JobOption } from './option'
import { EVENT_OPTIONS, NARROWING_OPTIONS, SCHEDULE_OPTIONS } from './schedules'

// prettier-ignore
const GENERAL = [
  option('--name <name>', 'name', msg('what the job is called')),
  ...flagsFor(optionsIn('general', 'computer')),
  option('--disabled', 'enabled', msg('keep it from firing until "tickwheel enable"'), { value: false }),
]

const POLICIES = flagsFor(optionsIn('missed', 'running', 'failures', 'overdue'), {
  overdueAfter: OR_NEVER,
})

// prettier-ignore
const CONDITIONS = [
  ...flagsFor(optionsIn('conditions')),
  option('--allow-metered', 'conditions.unmetered', msg('let a new backup to a server use any connection'), { value: false }),
]

export const SCHEDULE_HEADING = msg('Schedule:')

export const JOB_OPTION_GROUPS: { heading: Text; options: JobOption[] }[] = [
  { heading: msg('Job:'), options: GENERAL },
  {
    heading: SCHEDULE_HEADING,
    options: [...Object.values(SCHEDULE_OPTIONS).flat(), ...EVENT_OPTIONS, ...flagsFor(optionsIn('events'))],
  },
  { heading: msg('Narrow a repeating schedule:'), options: NARROWING_OPTIONS },
  ...Object.entries(ACTION_OPTIONS).map(([kind, { options }]) => ({
    heading: msg('{kind}:', { kind: ACTIONS[kind as keyof typeof ACTIONS].label }),
    options,
  })),
  { heading: msg('Before and after each run:'), options: flagsFor(optionsIn('steps')) },
  { heading: msg('Policies:'), options: POLICIES },
  { heading: msg('Conditions that a run waits for:'), options: CONDITIONS },
]

/** Declared with the preview's options, since it is also the zone that times are read and shown in. */
const ZONE_OPTION = option('--tz <zone>', 'schedule.timeZone', '')

const ALL = [...JOB_OPTION_GROUPS.flatMap(({ options }) => options), ZONE_OPTION]

/** A flag that several kinds of action have, such as --env, is one option, listed under the first of them. */
export const JOB_OPTIONS = ALL.filter((each) => each === ALL.find(({ flags }) => flags === each.flags))
