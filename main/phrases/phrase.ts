// A typed line to a job. A language finds its clauses (english/), choose.ts decides which are its time, doubt.ts checks
// the words that are left, and schedules/ turns the clauses into a schedule.
import { isCalendarAddress } from '../../shared/calendars'
import { LIMITS } from '../../shared/limits'
import { msg, type Text } from '../../shared/messages/text'
import type { Mark, PhrasePreview, TypedLine, WordChoice } from '../../shared/phrase'
import { traitsOf, type Schedule } from '../../shared/schedule'
import { shortened } from '../../shared/words'
import { scheduleFromExpression } from '../schedule/cron/expression'
import { analyse, type Analysis } from './analysis'
import { doubtMessages, doubtQuestion } from './doubt-question'
import { namedEvent } from './english/events'
import { ALERTS, has, namesTime } from './facts'
import { inOrder, refusal, unlessRefused } from './line'
import type { Asking, OpenQuestion } from './questions'
import { lateLimitOf, reminderOf } from './reminder'
import type { Setting, Viewpoint } from './schedules/dates'
import { scheduleOf } from './schedules/schedule-of'

export interface PhraseOptions extends Viewpoint {
  jobNamed(name: string): { id: string; name: string } | undefined
}

export type Draft = Omit<PhrasePreview, 'description' | 'slots' | 'questions'>

const COMMAND_NAME_LENGTH = 60
/** No program is named so, which makes "$ 20 pocket money" a sum. */
const AMOUNT = /^\d[\d.,]*k?(?:\s|$|\p{Script=Han})/u

/** The analysis of a text that is a schedule and nothing more. */
function scheduleOnly(text: string): Analysis | undefined {
  const analysis = unlessRefused(() => analyse(text))
  const isBare = analysis?.title === '' && namesTime(analysis.facts) && !analysis.line.saysTimer()
  return isBare && !has(analysis.facts, [...ALERTS, 'afterDone']) ? analysis : undefined
}

function marksOf({ clauses, kept, leftovers }: Analysis, choices: WordChoice[] = []): Mark[] {
  return inOrder<Mark>([
    ...[...clauses, ...kept].map(({ start, end }): Mark => ({ start, end, role: 'time' })),
    ...leftovers
      .filter(({ isDoubtful, clause }) => isDoubtful || clause)
      .map(({ start, end, isDoubtful }): Mark => ({ start, end, role: isDoubtful ? 'doubt' : 'title' })),
    ...choices.filter(({ role }) => role === 'title'),
  ])
}

function readCommand(text: string, setting: Setting): Draft | undefined {
  const at = /(?<!\S)\$(?!\S)/.exec(text)?.index
  const analysis = at === undefined ? undefined : scheduleOnly(text.slice(0, at))
  if (at === undefined || !analysis || analysis.line.titleStart > 0) return undefined
  const command = text.slice(at + 1).trim()
  // "Tomorrow 20 $ to the club" is a sum of money too.
  const last = analysis.clauses.at(-1)
  const followsAmount = last && last.certainty !== 'firm' && /^\d+$/.test(text.slice(last.start, last.end))
  if (followsAmount || AMOUNT.test(command)) return undefined
  if (!command) throw refusal(msg('Type a command after the $.'))
  return {
    job: {
      name: shortened(command.replace(/\s+/g, ' '), COMMAND_NAME_LENGTH),
      schedule: scheduleOf(analysis.facts, { ...setting, isCommand: true }),
      action: { kind: 'script', command },
    },
    marks: [...marksOf(analysis), { start: at, end: text.trimEnd().length, role: 'command' }],
    notes: setting.notes,
    reading: 'command',
  }
}

/** `run NAME` with nothing but a schedule around it. A job's name may hold any words, so the longest is found first. */
function findRun(text: string, options: PhraseOptions): (Analysis & Required<Pick<Draft, 'target'>>) | undefined {
  const verb = /(?<!\S)run\s+|[运運执執]行\s*/i.exec(text)
  if (!verb) return undefined
  const nameStart = verb.index + verb[0].length
  const ends = [...text.slice(nameStart, nameStart + LIMITS.nameLength).matchAll(/[^\s,](?![^\s,])/g)]
  for (const end of ends.map(({ index }) => nameStart + index + 1).reverse()) {
    const name = text.slice(nameStart, end)
    const target = options.jobNamed(name) ?? options.jobNamed(name.replace(/^["“](.*)["”]$/, '$1'))
    const analysis = target && scheduleOnly(text.slice(0, verb.index).padEnd(end) + text.slice(end))
    if (target && analysis) return { ...analysis, title: text.slice(verb.index, end), target }
  }
  return undefined
}

/** The likeliest reading of the line. What is open about it is added to `questions`, even if the reading is refused. */
export function draftPhrase(typed: TypedLine, options: PhraseOptions, questions: OpenQuestion[] = []): Draft {
  const { text, choices, answers = [] } = typed
  // A calendar's address is a secret, and a reminder's name and link are not.
  if (isCalendarAddress(text))
    throw refusal(
      msg('That is only an address. Subscribe to it if it is a calendar, or add words to make it a reminder.'),
    )
  const notes: Text[] = []
  const setting = { ...options, answers, questions, notes, isCommand: false }
  const command = readCommand(text, setting)
  if (command) return command
  const run = choices?.length ? undefined : findRun(text, options)
  const analysis = run ?? analyse(text, choices)
  if (analysis.doubt) questions.push(doubtQuestion(analysis.line, analysis.doubt, choices))
  const job = reminderOf(analysis, setting, choices)
  const phrase: Draft = { job, marks: marksOf(analysis, choices), notes, reading: 'reminder' }
  const canRun = run && traitsOf(job.schedule).isSingle
  if (typed.reading === 'run' && !canRun)
    throw refusal(msg('An extra run needs one time and the name of a job, as in “in 2h run Backup”.'))
  if (!run) return phrase
  const { target } = run
  const { name } = target
  if (!canRun) {
    const note = msg('This is a reminder and will not run {name}. To run it more often, edit its schedule.', { name })
    return { ...phrase, notes: [...notes, note] }
  }
  if ((typed.reading ?? (run.line.titleStart > 0 ? 'reminder' : 'run')) === 'reminder')
    return { ...phrase, alternative: { reading: 'run', label: msg('Run {name} instead', { name }) } }
  return { ...phrase, reading: 'run', target, alternative: { reading: 'reminder', label: msg('Remind me instead') } }
}

/** A macro, or five to seven fields of which one has a star or a question mark. */
const CRON = /^(?:@[a-z]{5,}|(?=.*[*?])[\d*]\S*(?: +\S+){4,6})$/i

/** Words that are a schedule and nothing else, or a cron expression. A note tells each guess. */
export function readSchedule(
  text: string,
  options: PhraseOptions,
  forReminder: boolean,
  asking: Asking = { answers: [], questions: [] },
): { schedule: Schedule; lateLimit?: string; notes: Text[] } {
  const exact = CRON.test(text.trim())
    ? scheduleFromExpression(text)
    : namedEvent(text, (name) => options.jobNamed(name)?.id)
  if (exact) return { schedule: exact, notes: [] }
  const asTyped = analyse(text)
  // With no title beside it, a lone "9" or "evening" can only be a time.
  const isLone = !namesTime(asTyped.facts) && !asTyped.doubt?.clause
  const whole = isLone ? unlessRefused(() => analyse(text, [{ start: 0, end: text.length, role: 'time' }])) : undefined
  const { facts, title, clauses, line, doubt } = whole ?? asTyped
  if (doubt?.meant ?? doubt?.clause?.problem) throw refusal(doubt.clause?.problem ?? doubtMessages(line, doubt).message)
  const alert = clauses.find((clause) => has(clause.facts, ALERTS))
  if (title || alert || !namesTime(facts)) {
    const words = alert ? line.quote(alert) : msg('“{words}”', { words: shortened(title || text, 60) })
    throw refusal(msg('{words} was not understood as a time.', { words }))
  }
  const notes: Text[] = []
  const schedule = scheduleOf(facts, { ...options, ...asking, notes, isCommand: !forReminder })
  return { schedule, notes, ...(forReminder && lateLimitOf(facts, notes)) }
}
