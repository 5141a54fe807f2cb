// The other ways to read a line: the answers to its questions, and those that a click on a marked word leads to.
// Each is tried before it is offered.
import { isDeepStrictEqual } from 'node:util'
import { asReminder } from '../../shared/actions/reminder'
import { durationMs } from '../../shared/duration'
import type { JobInput } from '../../shared/job'
import { clauses, duration, msg, type Text } from '../../shared/messages/text'
import type { Mark, OfferedReading, Question, TypedLine } from '../../shared/phrase'
import { InvalidInput } from '../../shared/problem'
import { traitsOf } from '../../shared/schedule'
import { shortened } from '../../shared/words'
import { describeSchedule } from '../schedule/describe'
import { Contradiction } from './choose'
import { withChoice } from './doubt-question'
import { unlessRefused } from './line'
import { draftPhrase, readSchedule, type Draft, type PhraseOptions } from './phrase'
import type { OpenQuestion } from './questions'
import { firstSlotOf } from './schedules/dates'

export type Phrase = Draft & { questions: Question[] }

/** Each mark costs a reading of the whole line. This bounds marks times characters, far above any typed line. */
const MAX_MOVING_WORK = 2000

/** Early reminders are told only where they are what the answers differ in. */
function summaryOf(
  job: JobInput,
  others: JobInput[],
  options: PhraseOptions,
): Pick<OfferedReading, 'description' | 'at'> {
  const { schedule, action } = job
  const differs = others.some((other) => isDeepStrictEqual(other.schedule, schedule) && other !== job)
  const leads = (differs && asReminder(action)?.warnBefore) || []
  const warnings = leads.map((lead) => msg('early reminder {length} before', { length: duration(durationMs(lead)) }))
  const description = clauses(describeSchedule(schedule, undefined, options.zone), ...warnings)
  const isPlain = traitsOf(schedule).isSingle && leads.length === 0
  return { description, at: isPlain ? firstSlotOf(schedule, options) : undefined }
}

/** The offers that make a job, each job once. */
function readingsOf({ offers }: OpenQuestion, typed: TypedLine, options: PhraseOptions): OfferedReading[] {
  const found: { label?: Text; line: TypedLine; job: JobInput }[] = []
  for (const { label, change } of offers) {
    const line = { ...typed, ...change }
    const job = unlessRefused(() => draftPhrase(line, options))?.job
    if (job && !found.some((other) => isDeepStrictEqual(other.job, job))) found.push({ label, line, job })
  }
  const jobs = found.map(({ job }) => job)
  return found.map(({ label, line, job }) => {
    if (label && traitsOf(job.schedule).isUndated) return { label, line }
    const title = msg('“{words}”', { words: shortened(job.name, 60) })
    return { label: label ?? title, ...summaryOf(job, jobs, options), line }
  })
}

function askingWhichIsTitle(error: Contradiction, typed: TypedLine, options: PhraseOptions): Phrase {
  const offers = error.rivals.map(({ start, end }) => ({
    change: { choices: withChoice(typed.choices ?? [], { start, end, role: 'title' }) },
  }))
  const question = { message: error.text, refusal: error.text }
  const readings = readingsOf({ ...question, offers }, typed, options)
  if (!readings[0]) throw error
  const marks = error.rivals.map(({ start, end }): Mark => ({ start, end, role: 'doubt' }))
  return { ...draftPhrase(readings[0].line, options), marks, questions: [{ ...question, readings }] }
}

/** What the line asks for, and what it leaves to be asked. An InvalidInput says why it cannot be read at all. */
export function readPhrase(typed: TypedLine, options: PhraseOptions): Phrase {
  const open: OpenQuestion[] = []
  try {
    const draft = draftPhrase(typed, options, open)
    // An answer about doubtful words can change everything that would be asked after it.
    const asked = open[0]?.refusal ? open.slice(0, 1) : open
    const questions = asked
      .map(({ offers, ...question }) => ({
        ...question,
        readings: readingsOf({ ...question, offers }, typed, options),
      }))
      .filter(({ refusal, readings }) => refusal ?? readings.length > 1)
    return { ...draft, questions }
  } catch (error) {
    if (error instanceof Contradiction) return askingWhichIsTitle(error, typed, options)
    // Where the likelier reading is impossible, as a birthday in 1990 is, the other one was meant.
    const [question] = error instanceof InvalidInput ? open : []
    const [other] = question && !question.refusal ? readingsOf(question, typed, options) : []
    if (!other) throw error
    return readPhrase(other.line, options)
  }
}

/** Words that are a schedule and nothing else, with what they leave to be asked. */
export function readWords(
  { text, answers = [] }: TypedLine,
  options: PhraseOptions,
  forReminder: boolean,
): ReturnType<typeof readSchedule> & { questions: Question[] } {
  const readingOf = ({ label = '', change }: OpenQuestion['offers'][number]): OfferedReading[] => {
    const asking = { answers: change.answers ?? [], questions: [] }
    const schedule = unlessRefused(() => readSchedule(text, options, forReminder, asking))?.schedule
    if (!schedule) return []
    const summary = summaryOf({ name: text, schedule, action: { kind: 'reminder' } }, [], options)
    return [{ label, ...summary, line: { text, answers: asking.answers } }]
  }
  const open: OpenQuestion[] = []
  const read = readSchedule(text, options, forReminder, { answers, questions: open })
  const questions = open.map(({ message, offers }) => ({ message, readings: offers.flatMap(readingOf) }))
  return { ...read, questions: questions.filter(({ readings }) => readings.length > 1) }
}

/** The marks, each with the choices that a click on it stands for. */
export function movableMarks(phrase: Phrase, typed: TypedLine, options: PhraseOptions): Mark[] {
  if (phrase.reading !== 'reminder' || phrase.marks.length * typed.text.length > MAX_MOVING_WORK) return phrase.marks
  return phrase.marks.map((mark) => {
    const { start, end } = mark
    // A doubtful word that cannot be time is settled as part of the title.
    const roles = ({ time: ['title'], title: ['time'], doubt: ['time', 'title'], command: [] } as const)[mark.role]
    const moved = roles
      .map((role) => withChoice(typed.choices ?? [], { start, end, role }))
      .find((choices) => {
        const other = unlessRefused(() => draftPhrase({ ...typed, choices }, options))?.job
        if (!other || mark.role === 'doubt') return other
        return !traitsOf(other.schedule).isUndated && !isDeepStrictEqual(other, phrase.job)
      })
    return moved ? { ...mark, moved } : mark
  })
}
