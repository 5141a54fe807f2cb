import { msg, sentences, type Text } from '../../shared/messages/text'
import type { WordChoice } from '../../shared/phrase'
import { range } from '../schedule/sorted'
import type { Analysis } from './analysis'
import { overlap, type Line } from './line'
import type { OpenQuestion } from './questions'

type Doubt = NonNullable<Analysis['doubt']>

/** The choices, with this one in place of those that it overlaps. */
export function withChoice(choices: WordChoice[], choice: WordChoice): WordChoice[] {
  return [...choices.filter((other) => !overlap(other, choice)), choice]
}

/** What to ask, and what to say where there is nobody to ask. */
export function doubtMessages(line: Line, doubt: Doubt): { message: Text; refusal: Text } {
  const { start, end, meant, kind, clause } = doubt
  const words = line.quote(doubt)
  const quoted = `"${line.text.slice(start, end).slice(0, 60)}"`
  const advice = msg('To keep it in the title, use quotation marks: {quoted}.', { quoted })
  const told = (message: Text, reason: Text = message): { message: Text; refusal: Text } => ({
    message,
    refusal: sentences(reason, advice),
  })
  if (clause?.problem) return told(msg('When is {words}?', { words }), clause.problem)
  if (kind === 'foreign')
    return told(
      msg('{words} looks like a time in a language that Tickwheel does not read. Write it in English or Chinese.', {
        words,
      }),
    )
  if (meant)
    return told(
      msg('Does {words} mean “{meant}”?', { words, meant }),
      msg('{words} was not understood, and looks like “{meant}”.', { words, meant }),
    )
  return told(
    kind === 'request' ? msg('How long before should it remind you?') : msg('Is {words} part of the time?', { words }),
    msg('{words} could be part of the time, and was not understood.', { words }),
  )
}

/** It offers the line reworded, each meaning of the words as time, and the words as title. */
export function doubtQuestion(line: Line, doubt: Doubt, choices: WordChoice[] = []): OpenQuestion {
  const { start, end, kind, meaningCount } = doubt
  const text = line.reworded(doubt)
  const reworded = text === undefined ? [] : [{ text, choices: choices.filter((choice) => choice.end <= start) }]
  // A number can be an hour as well. Other words that can be reworded mean nothing else.
  const meanings = text !== undefined && kind !== 'number' ? [] : range(0, meaningCount - 1)
  const changes = [
    ...reworded,
    ...meanings.map((meaning) => ({ choices: withChoice(choices, { start, end, role: 'time', meaning }) })),
    { choices: withChoice(choices, { start, end, role: 'title' }) },
  ]
  return { ...doubtMessages(line, doubt), offers: changes.map((change) => ({ change })) }
}
