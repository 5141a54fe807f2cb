// The questions that a typed line raises, asked at a terminal.
import { msg } from '../../shared/messages/text'
import type { Question, TypedLine } from '../../shared/phrase'
import { Conflict } from '../../shared/problem'
import type { Cli } from './cli'
import { typedAnswer } from './confirm'
import { oneLine, table } from './text'

/** The line as the user's answer leaves it. Words in place of a number are a new line. */
async function answerTo(cli: Cli, { message, readings }: Question, line: TypedLine): Promise<TypedLine> {
  const rows = readings.map(({ label, description = '' }, index) => ['', `${index + 1}`, label, description])
  cli.note([oneLine(message), table(rows)].join('\n'))
  const answer = await typedAnswer(msg('Choose a number, or type the whole line another way [1]:'))
  if (answer === undefined) throw new Conflict(msg('Nothing was changed.'))
  if (!/^\d*$/.test(answer)) return { text: answer }
  return readings[Number(answer || 1) - 1]?.line ?? line
}

/** The line with all its questions answered, and its reading. Where there is nobody to ask, they stay open. */
export async function answered<Reading extends { questions: Question[] }>(
  cli: Cli,
  typed: TypedLine,
  read: (line: TypedLine) => Promise<Reading>,
): Promise<{ line: TypedLine; reading: Reading }> {
  for (let line = typed; ;) {
    const reading = await read(line)
    const [question] = reading.questions
    if (!question || !canAsk(cli)) return { line, reading }
    line = await answerTo(cli, question, line)
  }
}

export function canAsk(cli: Cli): boolean {
  return !cli.json && process.stdin.isTTY === true && process.stderr.isTTY === true
}
