import { DAY_MS } from '../../shared/duration'
import { msg } from '../../shared/messages/text'
import { refusalAmong, type TypedLine } from '../../shared/phrase'
import { InvalidInput } from '../../shared/problem'
import { hasTimes, traitsOf, type Schedule } from '../../shared/schedule'
import { shortened } from '../../shared/words'
import { movableMarks, readPhrase, readWords, type Phrase } from '../phrases/offers'
import type { PhraseOptions } from '../phrases/phrase'
import { firstSlotOf } from '../phrases/schedules/dates'
import { compileSchedule, nextSlots } from '../schedule/compile'
import type { Timetable } from '../schedule/timetable'
import { checkZone, toLocal } from '../schedule/zones/zone'
import type { Context, Handlers } from './context'
import { checkJob } from './jobs/check'
import { addExtraRun, saveJobs } from './jobs/save'
import { jobView } from './jobs/view'
import { PREVIEW_COUNT, previewOf } from './schedules'

function isDayFirst(): boolean {
  const parts = new Intl.DateTimeFormat().formatToParts().map(({ type }) => type)
  return parts.indexOf('day') < parts.indexOf('month')
}

function writes24Hours(): boolean {
  return !new Intl.DateTimeFormat(undefined, { hour: 'numeric' }).resolvedOptions().hour12
}

function jobFinder({ catalog }: Context): PhraseOptions['jobNamed'] {
  return (typed) => {
    const name = typed.trim().replace(/\s+/g, ' ')
    const [only, namesake] = catalog.named(name)
    // The catalog says how to tell namesakes apart.
    const job = (namesake ? catalog.find(name) : only)?.job
    return job && { id: job.id, name: job.name }
  }
}

function optionsOf(context: Context, input: { zone?: string; from?: number; keepTimeOf?: number }): PhraseOptions {
  const { zone = context.platform.zone(), from: nowMs = context.clock.wallMs(), keepTimeOf } = input
  checkZone(zone)
  const { exclusionSets, settings } = context.catalog
  const keptTimeMs = keepTimeOf === undefined ? undefined : toLocal(zone, keepTimeOf) % DAY_MS
  return { nowMs, zone, isDayFirst, writes24Hours, exclusionSets, settings, keptTimeMs, jobNamed: jobFinder(context) }
}

/** A schedule that was read in a zone other than the machine's has to stay in that zone. */
function pinned({ platform }: Context, schedule: Schedule, timeZone: string): Schedule {
  return timeZone !== platform.zone() && hasTimes(schedule) ? { timeZone, ...schedule } : schedule
}

function readLine(
  context: Context,
  typed: TypedLine,
  options: PhraseOptions,
): { phrase: Phrase; timetable: Timetable } {
  const { zone, nowMs } = options
  const phrase = readPhrase(typed, options)
  phrase.job.schedule = pinned(context, phrase.job.schedule, zone)
  return { phrase, timetable: checkJob(context, phrase.job, { zone, nowMs }) }
}

export const phraseHandlers: Handlers<'phrase.preview' | 'phrase.add' | 'schedule.read' | 'time.read'> = {
  'schedule.read'(context, input) {
    const options = { ...optionsOf(context, input), replaced: input.replaced }
    const { zone, nowMs: from, exclusionSets } = options
    const read = readWords(input, options, input.forReminder ?? false)
    const schedule = pinned(context, read.schedule, zone)
    const timetable = compileSchedule(schedule, { zone, anchorMs: from, seed: '', exclusionSets })
    return { ...read, schedule, ...previewOf(context, schedule, timetable, { zone, from, count: input.count }) }
  },

  'time.read'(context, input) {
    const { text, forReminder = true } = input
    const options = optionsOf(context, input)
    const { schedule, notes, questions } = readWords(input, options, forReminder)
    const at = traitsOf(schedule).isSingle ? firstSlotOf(schedule, options) : undefined
    if (at !== undefined) return { at, notes, questions }
    throw new InvalidInput(msg('"{text}" is not one single time.', { text: shortened(text, 60) }), 'text')
  },

  'phrase.preview'(context, { zone, from, count, ...typed }) {
    const options = optionsOf(context, { zone, from })
    const { phrase, timetable } = readLine(context, typed, options)
    const range = { zone: context.platform.zone(), from: options.nowMs, count }
    const marks = movableMarks(phrase, typed, options)
    return { ...phrase, marks, ...previewOf(context, phrase.job.schedule, timetable, range) }
  },

  /** What is saved counts from the real now, whatever `from` a preview was given. */
  async 'phrase.add'(context, input) {
    const options = optionsOf(context, { zone: input.zone })
    const { nowMs } = options
    const { phrase, timetable } = readLine(context, input, options)
    const questions = phrase.questions.map(({ message }) => message)
    const unanswered = refusalAmong(phrase.questions) ?? (input.takeLikelier ? undefined : questions[0])
    if (unanswered) throw new InvalidInput(unanswered, 'text')
    const { job, target, notes } = phrase
    const dueMs = timetable.next(nowMs)
    if (target && dueMs !== undefined) {
      const change = await addExtraRun(context, context.catalog.find(target.id), dueMs)
      const view = jobView(context, context.catalog.find(target.id))
      return { ...change, notes: [...notes, ...change.notes], job: view, next: [dueMs], questions }
    }
    const { saved, ...change } = await saveJobs(context, {
      summary: msg('Added {name}', { name: job.name }),
      jobs: [{ job }],
      asOfMs: nowMs,
    })
    const stored = saved[0]!
    const next = nextSlots(context.engine.timetable(stored), nowMs, input.count ?? PREVIEW_COUNT)
    return { ...change, notes: [...notes, ...change.notes], job: jobView(context, stored), next, questions }
  },
}
