import { jobTraits, schedulesOf, type Job } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { isRepeating, traitsOf, type Schedule } from '../../../shared/schedule'
import { validate } from '../../../shared/validate'
import type { ScheduleStart, ScheduleStarts } from '../../schedule/timetable'
import { leadersOf, setsOf } from '../../store/catalog/stored-job'
import { withLeaders } from '../leaders'
import { lossNotes, type Selection, type Writer, type Written } from '../writer'
import { spellsOutHome, withPortablePaths } from './home'
import { JOB_SET_VERSION, jobSetSchema, type ExportedJob, type ExportedProgress } from './schema'

function exported({ anchorMs, counted }: ScheduleStart): ExportedProgress {
  const iso = (ms: number): string => new Date(ms).toISOString()
  return { since: iso(anchorMs), used: counted && { slots: counted.slots, until: iso(counted.through) } }
}

/** For a schedule whose slots depend on when it was saved. One that counts from its runs depends on history instead. */
function progressOf(job: Job, { also = [], ...first }: ScheduleStarts): ExportedJob['progress'] {
  const countsFromSaving = (schedule: Schedule): boolean =>
    traitsOf(schedule).startsWhenSaved || (isRepeating(schedule) && schedule.count !== undefined && !schedule.startAt)
  const hasCounted = [first, ...also].some(({ counted }) => counted)
  if (jobTraits(job).countsFrom || !(hasCounted || schedulesOf(job).some(countsFromSaving))) return undefined
  const hasOwnStart = also.some(({ anchorMs, counted }) => anchorMs !== first.anchorMs || counted)
  return { ...exported(first), also: hasOwnStart ? also.map(exported) : undefined }
}

function notesOn(job: Job, exportedIds: Set<string>, { nameOf }: Selection): Text[] {
  const absent = leadersOf(job).filter((id) => !exportedIds.has(id))
  const startsAfresh = jobTraits(job).countsFrom !== undefined
  return [
    ...absent.map((id) =>
      msg('"{name}" runs after "{other}", which is not in this export.', { name: job.name, other: nameOf(id) ?? id }),
    ),
    ...lossNotes(job, [
      startsAfresh && msg('its interval counts from its history, which stays here, so it starts afresh'),
    ]),
  ]
}

function write(selection: Selection): Written {
  const { jobs, exclusionSets, calendars, home, contextOf } = selection
  const used = new Set(jobs.flatMap(setsOf))
  const sets = exclusionSets.filter(({ name }) => used.has(name)).sort((a, b) => (a.name < b.name ? -1 : 1))
  // Validating puts every key in the schema's order, however the job was made.
  const set = validate(jobSetSchema, {
    tickwheel: JOB_SET_VERSION,
    home: spellsOutHome(jobs, home) ? home : undefined,
    exclusionSets: sets.length > 0 ? sets : undefined,
    calendars: calendars.length > 0 ? calendars.map((calendar) => ({ ...calendar, url: null })) : undefined,
    jobs: jobs.map((job) => ({
      ...withLeaders(withPortablePaths(job, home), selection.referenceTo),
      progress: progressOf(job, contextOf(job)),
    })),
  })
  const ids = new Set(jobs.map((job) => job.id))
  const notes = jobs.flatMap((job) => notesOn(job, ids, selection))
  for (const { name } of calendars)
    notes.push(msg('The address of the calendar "{name}" is a secret, and is left out.', { name }))
  return { text: `${JSON.stringify(set, undefined, 2)}\n`, jobs, calendarCount: calendars.length, notes }
}

export const jobSetWriter: Writer = { isApprovedOnImport: true, write }
