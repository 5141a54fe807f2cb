import type { Job, JobInput } from '../../shared/job'
import type { ImportFormat } from '../../shared/transfer'

type KeyOf = (job: JobInput) => string | undefined

const byId: KeyOf = (job) => job.id
const byName: KeyOf = (job) => job.name

const byScheduleAndCommand: KeyOf = ({ schedule, action }) => {
  if (action.kind !== 'script' || (schedule.kind !== 'cron' && schedule.kind !== 'startup')) return undefined
  const when = schedule.kind === 'cron' && [schedule.expression.trim().toLowerCase().split(/\s+/), schedule.timeZone]
  return JSON.stringify([when, action.command.trim()])
}

/** Tried in order. A calendar's ids come from its UIDs, and two of its events may well share a name. */
const KEYS: Record<ImportFormat, KeyOf[]> = {
  tickwheel: [byId, byName],
  crontab: [byScheduleAndCommand],
  'system-crontab': [byScheduleAndCommand],
  ical: [byId],
}

/** For each incoming job, the existing one that it stands for. None is matched twice; twins pair up in order. */
export function matchJobs(
  format: ImportFormat,
  incoming: (JobInput | undefined)[],
  existing: Job[],
): (Job | undefined)[] {
  const matches: (Job | undefined)[] = incoming.map(() => undefined)
  for (const keyOf of KEYS[format]) {
    const taken = new Set(matches)
    const free = new Map<string | undefined, Job[]>()
    for (const job of existing.toReversed()) {
      const key = keyOf(job)
      if (key === undefined || taken.has(job)) continue
      if (!free.get(key)?.push(job)) free.set(key, [job])
    }
    incoming.forEach((job, index) => (matches[index] ??= job && free.get(keyOf(job))?.pop()))
  }
  return matches
}
