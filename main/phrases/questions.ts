// Where a line can mean two things, the reader asks. It goes on with the likelier one, so that there is a preview, and
// is run again with the user's answer.
import type { Text } from '../../shared/messages/text'
import type { Question, TypedLine } from '../../shared/phrase'

/** A question whose offers have not been tried yet. One without a label is named after the title that it leads to. */
export interface OpenQuestion extends Omit<Question, 'readings'> {
  offers: { label?: Text; change: Partial<TypedLine> }[]
}

export interface Asking {
  answers: string[]
  /** Collects the questions that `answers` leaves open. */
  questions: OpenQuestion[]
}

export interface Option<Value> {
  /** Names this option among those of all the line's questions. */
  answer: string
  label: Text
  value: Value
}

/**
 * The value that the user chose, or undefined once the question has been noted. The likeliest option comes first, after
 * any offers that the question has already.
 */
export function answerTo<Value>(
  question: Omit<Question, 'readings'> & Partial<OpenQuestion>,
  options: Option<Value>[],
  { answers, questions }: Asking,
): Value | undefined {
  const chosen = options.find(({ answer }) => answers.includes(answer))
  if (chosen) return chosen.value
  const offers = options.map(({ answer, label }) => ({ label, change: { answers: [...answers, answer] } }))
  questions.push({ ...question, offers: [...(question.offers ?? []), ...offers] })
  return undefined
}
