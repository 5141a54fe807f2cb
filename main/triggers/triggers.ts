// What starts a job. A kind of schedule has times, which timetable.ts gives, or watches for an event until its signal aborts.
import { devNull } from 'node:os'
import { schedulesOf, type Job } from '../../shared/job'
import { CHANGES_VARIABLE, type Trigger, type UntimedKind } from '../../shared/run'
import type { Schedule, ScheduleOf } from '../../shared/schedule'
import { watchLeader } from './after'
import { watchFolders } from './change/change'
import { watchDrive } from './drive'
import { watchNetwork } from './network'
import { watchStartup } from './startup'
import { watchUnlock } from './unlock'
import { watchWake } from './wake'
import type { Watcher } from './watcher'

/** Where the runs of an event are treated differently from others. */
interface EventRules {
  /** It comes with facts that no later run would be given, so it waits where another event would be skipped. */
  isNeverSkipped?: true
  /** It passes on another job's end. Each one gets a run, also during a delay, and a skip is passed on in turn. */
  followsJob?: true
  /** It happens at each start of Tickwheel, so a run that was interrupted needs no retry. */
  comesAtEachStart?: true
}

interface EventSource<Kind> extends EventRules {
  watch?: Watcher<Kind>
  /** What a script finds in place of the event's variables when it is started in another way, as by Run now. */
  variables?: Record<string, string>
}

const SOURCES: { [Kind in UntimedKind]: EventSource<ScheduleOf<Kind>> } = {
  manual: {},
  startup: { watch: watchStartup, comesAtEachStart: true },
  wake: { watch: watchWake },
  after: { watch: watchLeader, followsJob: true },
  change: { watch: watchFolders, variables: { [CHANGES_VARIABLE]: devNull }, isNeverSkipped: true },
  drive: { watch: watchDrive },
  network: { watch: watchNetwork },
  unlock: { watch: watchUnlock },
}

function sourceOf({ kind }: Schedule): EventSource<Schedule> | undefined {
  return SOURCES[kind as UntimedKind] as EventSource<Schedule> | undefined
}

export function rulesOf(trigger: Trigger): EventRules {
  return SOURCES[trigger as UntimedKind] ?? {}
}

export function watcherOf(schedule: Schedule): Watcher<Schedule> | undefined {
  return sourceOf(schedule)?.watch
}

/** Those of the job's own events. A test run knows no schedule, and gets those of every event. */
export function defaultVariables(job?: Job): Record<string, string> {
  const sources = job ? schedulesOf(job).map(sourceOf) : Object.values(SOURCES)
  return Object.fromEntries(sources.flatMap((source) => Object.entries(source?.variables ?? {})))
}
