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

/** The line with all its questions answered. Where there is nobody to ask, it is left as it is. */
export async function answeredLine(
  cli: Cli,
  typed: TypedLine,
  viewpoint: { zone?: string; from?: number },
): Promise<TypedLine> {
  if (cli.json || !process.stdin.isTTY || !process.stderr.isTTY) return typed
  for (let line = typed; ;) {
    const [question] = (await cli.call('phrase.preview', { ...line, ...viewpoint })).questions
    if (!question) return line
    line = await answerTo(cli, question, line)
  }
}
