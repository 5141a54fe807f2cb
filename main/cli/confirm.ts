import { createInterface } from 'node:readline/promises'
import { msg, sentences, type Text } from '../../shared/messages/text'
import { Conflict } from '../../shared/problem'
import { oneLine } from './text'

/** What the user types at the terminal, or undefined where they break off. */
export async function typedAnswer(question: Text): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const answer = await terminal.question(`${oneLine(question)} `).catch(() => undefined)
  terminal.close()
  return answer?.trim()
}

/** Asks a question that ends in [y/N]. With no terminal there is nobody to say yes. */
export async function agrees(question: Text): Promise<boolean> {
  return process.stdin.isTTY === true && /^y(?:es)?$/i.test((await typedAnswer(question)) ?? '')
}

/** Returns once the user has agreed to the consequence, and otherwise refuses. */
export async function confirm(consequence: Text): Promise<void> {
  if (!(await agrees(sentences(consequence, msg('Go ahead? [y/N]')))))
    throw new Conflict(sentences(consequence, msg('Nothing was changed. To go ahead, add --yes.')))
}
