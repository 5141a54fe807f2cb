import type { ActionOf } from '../../../shared/action'
import { jobSchema, type Job, type JobInput } from '../../../shared/job'
import type { Schedule } from '../../../shared/schedule'
import { validate } from '../../../shared/validate'
import { compileSchedule, nextSlots } from '../../schedule/compile'
import type { Timetable } from '../../schedule/timetable'
import { checkItemCount, invalidEntry, type Reading, type ReadOptions } from '../reading'
import { readCalendars, type Component } from './components'
import { readEvent, type Source } from './event'
import { eventId, eventIdOf, exportedFrom } from './ids'
import { reminderOf, titleOf } from './item'
import { Clocks } from './zones'

const UNTITLED = 'Untitled event'
/** How many slots must agree for an exported job that comes back to keep its own kind of schedule. */
const COMPARED_SLOTS = 400

/** As much of a title as can be had from an item that may be flawed. */
function labelOf(component: Component): string {
  try {
    return titleOf(component) ?? UNTITLED
  } catch {
    return UNTITLED
  }
}

function groupByUid(calendars: Component[], reading: Reading, { zone, nowMs }: ReadOptions): Map<string, Source[]> {
  const groups = new Map<string, Source[]>()
  checkItemCount(calendars.reduce((sum, { children }) => sum + children.length, 0))
  for (const calendar of calendars) {
    const clocks = new Clocks(calendar, zone, nowMs)
    const isWithdrawn = calendar.word('METHOD') === 'CANCEL'
    for (const component of calendar.children) {
      const { name, line } = component
      if (name === 'VTIMEZONE' || name === 'VCALENDAR') continue
      try {
        if (name === 'VEVENT' || name === 'VTODO') {
          const uid =
            component.text('UID') ?? ['SUMMARY', 'DTSTART', 'DUE'].map((each) => component.text(each)).join('\n')
          const source = { component, clocks, isWithdrawn }
          if (!groups.get(uid)?.push(source)) groups.set(uid, [source])
        } else
          reading.skipped.push({
            line,
            name: titleOf(component) ?? name,
            reason: 'It is neither an event nor a to-do.',
          })
      } catch (error) {
        reading.entries.push(invalidEntry(line, labelOf(component), error))
      }
    }
  }
  return groups
}

/** A calendar says what and when. Tags, nagging and policies that were set on the job here stay. */
function updated(existing: Job, job: JobInput, schedule: Schedule): JobInput {
  const [old, { message, link, sound }] = [existing.action, job.action] as [ActionOf<'reminder'>, ActionOf<'reminder'>]
  return { ...existing, name: job.name, schedule, action: { ...old, message, link, sound: sound ?? old.sound } }
}

export function readCalendar(bytes: Buffer, options: ReadOptions): Reading {
  const { zone, nowMs, existing, timetableOf } = options
  const reading: Reading = { entries: [], skipped: [], notes: [] }
  /** Events that the file has in full, and single occurrences that it has finished. */
  const settled = new Set<string>()
  const agree = (a: Timetable, b: Timetable): boolean =>
    nextSlots(a, nowMs, COMPARED_SLOTS).join() === nextSlots(b, nowMs, COMPARED_SLOTS).join()

  function readGroup(uid: string, sources: Source[], line: number): Pick<Reading, 'entries' | 'skipped'> {
    const found: Pick<Reading, 'entries' | 'skipped'> = { entries: [], skipped: [] }
    const origin = exportedFrom(uid)
    const own = origin && existing(origin.jobId)
    if (own && origin.isPart)
      return { ...found, skipped: [{ line, name: own.name, reason: 'It was exported from a job that is still here.' }] }
    const id = own?.action.kind === 'reminder' ? own.id : eventId(uid)
    const { parts, main, patched } = readEvent(id, sources, options)

    for (const part of parts) {
      const { component } = part
      const name = titleOf(component) ?? (main && titleOf(main)) ?? UNTITLED
      const skip = (reason: string): void => void found.skipped.push({ line: component.line, name, reason })
      if ('reason' in part) skip(part.reason)
      else if ((existing(part.id)?.action.kind ?? 'reminder') !== 'reminder')
        skip('Its job here is no longer a reminder.')
      else {
        const job = validate(jobSchema, { id: part.id, name, schedule: part.schedule, action: reminderOf(component) })
        const timetable = compileSchedule(job.schedule, { zone, anchorMs: nowMs, seed: part.id, exclusionSets: [] })
        const onto = (old: Job): JobInput =>
          updated(old, job, old === own && agree(timetableOf(old), timetable) ? old.schedule : job.schedule)
        if (timetable.next(nowMs) === undefined) skip('Its times have passed.')
        else found.entries.push({ line: component.line, name, job, notes: [], onto })
      }
    }
    if (patched?.action.kind === 'reminder') found.entries.push({ line, name: patched.name, job: patched, notes: [] })
    for (const each of main ? [id] : parts.map((part) => part.id).filter((partId) => partId !== id)) settled.add(each)
    return found
  }

  for (const [uid, sources] of groupByUid(readCalendars(bytes), reading, options)) {
    const { component } = sources[0]!
    try {
      const { entries, skipped } = readGroup(uid, sources, component.line)
      for (const entry of entries) reading.entries.push(entry)
      for (const skip of skipped) reading.skipped.push(skip)
    } catch (error) {
      // An event and its moved occurrences are only right together, so they are refused together.
      reading.entries.push(invalidEntry(component.line, labelOf(component), error))
    }
  }
  reading.entries.sort((a, b) => a.line - b.line)
  reading.skipped.sort((a, b) => a.line - b.line)
  reading.supersedes = ({ id, action }) => action.kind === 'reminder' && (settled.has(id) || settled.has(eventIdOf(id)))
  return reading
}
