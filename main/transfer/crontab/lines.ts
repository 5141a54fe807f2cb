// The kinds of line in a crontab, as Debian's cron tells them apart.
import { InvalidInput } from '../../../shared/problem'
import { shortened } from '../../../shared/words'

/** Settings that steer cron itself, and so are not a job's variables. */
export const FOR_CRON = new Set(['SHELL', 'MAILTO', 'MAILFROM', 'CRON_TZ'])

const SETTING = /^(?:"([^"=]+)"|'([^'=]+)'|([^\s="'][^\s=]*))[ \t]*=/
const NICKNAMES = ['reboot', 'yearly', 'annually', 'monthly', 'weekly', 'daily', 'midnight', 'hourly']
const MINUTE_FIELD = /^[\d*][\d*,/-]*$/

/** The first words of a line, and the rest exactly as written. */
export function splitWords(text: string, count: number): { words: string[]; rest: string } {
  const word = /(\S+)\s*/y
  const words: string[] = []
  let end = 0
  for (let match; words.length < count && (match = word.exec(text)); end = word.lastIndex) words.push(match[1]!)
  return { words, rest: text.slice(end) }
}

/** `NAME = value`. Quotes around the whole value keep its outer blanks; nothing is expanded, and # is no comment. */
export function readSetting(text: string): { name: string; value: string } | undefined {
  const match = SETTING.exec(text)
  if (!match) return undefined
  const name = match[1] ?? match[2] ?? match[3]!
  const value = text.slice(match[0].length).trim()
  if (value === '' && name !== 'CRON_TZ' && name !== 'MAILTO')
    throw new InvalidInput(`Cron refuses a setting with no value. Write ${shortened(name, 60)}="" for an empty one.`)
  if (value[0] !== '"' && value[0] !== "'") return { name, value }
  const close = value.indexOf(value[0], 1)
  if (close < 0) throw new InvalidInput('The quote around this value is never closed.')
  if (close < value.length - 1)
    throw new InvalidInput('Nothing may follow the closing quote of a value, not even a comment.')
  return { name, value: value.slice(1, -1) }
}

/** The time fields or the @ name, and what follows them. */
export function readTimes(text: string): { expression: string; rest: string } {
  if (/^export[ \t]+\w+=/.test(text))
    throw new InvalidInput('This is shell syntax. A crontab sets a variable with NAME=value, without "export".')
  if (!/^[\d*@]/.test(text))
    throw new InvalidInput(
      'This is neither a job (five time fields and a command), a NAME=value setting nor a # comment.',
    )
  const count = text.startsWith('@') ? 1 : 5
  const { words, rest } = splitWords(text, count)
  const expression = words.join(' ')
  if (count === 1 && !NICKNAMES.includes(expression.slice(1).toLowerCase()))
    throw new InvalidInput(`Cron does not know ${shortened(expression, 60)}. It knows @${NICKNAMES.join(', @')}.`)
  if (words.length < count) throw new InvalidInput('A job needs five time fields and then a command.')
  if (/^(?:\*|\?[ \t])/.test(rest))
    throw new InvalidInput('This line has more than five time fields. Cron has no field for seconds or years.')
  return { expression: count === 1 ? expression.toLowerCase() : expression, rest }
}

/** What a comment is: a title for the job below it, a job that is switched off, or a legend of the columns. */
export function kindOfComment(comment: string): 'title' | 'job' | 'legend' {
  if (/^(?:m|min|minute)[ \t]+(?:h|hour)[ \t]|^[|.*]+[ \t-]*(?:\||-{3})|\bcommand to (?:be )?execute/i.test(comment))
    return 'legend'
  const { words, rest } = splitWords(comment, comment.startsWith('@') ? 1 : 5)
  if (rest === '') return 'title'
  if (words.length === 1) return NICKNAMES.includes(words[0]!.slice(1)) ? 'job' : 'title'
  return words.slice(0, 3).every((word) => MINUTE_FIELD.test(word)) ? 'job' : 'title'
}
