// The kinds of line in a crontab, as Debian's cron tells them apart.
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { shortened } from '../../../shared/words'
import { maskedText } from '../inline-secrets'

/** Settings that steer cron itself, and so are not a job's variables. */
export const FOR_CRON = new Set(['SHELL', 'MAILTO', 'MAILFROM', 'CRON_TZ'])

const SETTING = /^(?:"([^"=]+)"|'([^'=]+)'|([^\s="'][^\s=]*))[ \t]*=/
const NICKNAMES = ['reboot', 'yearly', 'annually', 'monthly', 'weekly', 'daily', 'midnight', 'hourly']
const MINUTE_FIELD = /^[\d*][\d*,/-]*$/

/** The first words of a line, and the rest exactly as written. */
export function splitWords(text: string, count: number): { words: string[]; rest: string } {
  const words: string[] = []
  let end = 0
  for (const [withBlanks, word = ''] of text.matchAll(/(\S+)\s*/gy)) {
    if (words.length === count) break
    words.push(word)
    end += withBlanks.length
  }
  return { words, rest: text.slice(end) }
}

/** `NAME = value`. Quotes around the whole value keep its outer blanks; nothing is expanded, and # is no comment. */
export function readSetting(text: string): { name: string; value: string } | undefined {
  const match = SETTING.exec(text)
  if (!match) return undefined
  const name = match[1] ?? match[2] ?? match[3] ?? ''
  const value = text.slice(match[0].length).trim()
  if (value === '' && name !== 'CRON_TZ' && name !== 'MAILTO')
    throw new InvalidInput(
      msg('Cron refuses a setting with no value. Write {name}="" for an empty one.', { name: shortened(name, 60) }),
    )
  if (value[0] !== '"' && value[0] !== "'") return { name, value }
  const close = value.indexOf(value[0], 1)
  if (close < 0) throw new InvalidInput(msg('The quote around this value is never closed.'))
  if (close < value.length - 1)
    throw new InvalidInput(msg('Nothing may follow the closing quote of a value, not even a comment.'))
  return { name, value: value.slice(1, -1) }
}

/** Whether any line could be a job, or else all are comments and settings. */
export function looksLikeCrontab(text: string): boolean {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim())
  const isJob = (line: string): boolean => /^(?:@\w+|[\d*][\w*,/-]{0,1000}\s+[\d*][\w*,/-]{0,1000})\s+\S/.test(line)
  return lines.some(isJob) || lines.every((line) => /^(?:$|#|\w+[ \t]*=)/.test(line))
}

function startsLikeJob(text: string): boolean {
  return /^(?:[*@]|\d{1,4}(?![\p{L}\d+]))/u.test(text)
}

/** What a report calls a line that is refused. A setting's value, or a stray line, may be a secret and is not quoted. */
export function labelOf(text: string): Text {
  if (startsLikeJob(text)) return shortened(maskedText(text.slice(0, 10_000)), 100)
  const name = /^(?:export )?[\w.-]{1,60}(?=[ \t]*=(?!=))/.exec(text)?.[0]
  return name ? `${name}=…` : msg('Unknown line')
}

/** The time fields or the @ name, and what follows them. */
export function readTimes(text: string): { expression: string; rest: string } {
  if (/^export[ \t]+\w+=/.test(text))
    throw new InvalidInput(msg('This is shell syntax. A crontab sets a variable with NAME=value, without "export".'))
  if (!startsLikeJob(text))
    throw new InvalidInput(
      msg('This is neither a job (five time fields and a command), a NAME=value setting nor a # comment.'),
    )
  const count = text.startsWith('@') ? 1 : 5
  const { words, rest } = splitWords(text, count)
  const expression = words.join(' ')
  if (count === 1 && !NICKNAMES.includes(expression.slice(1).toLowerCase()))
    throw new InvalidInput(
      msg('Cron does not know {word}. It knows {known}.', {
        word: shortened(expression, 60),
        known: `@${NICKNAMES.join(', @')}`,
      }),
    )
  if (words.length < count) throw new InvalidInput(msg('A job needs five time fields and then a command.'))
  if (/^(?:\*|\?[ \t])/.test(rest))
    throw new InvalidInput(msg('This line has more than five time fields. Cron has no field for seconds or years.'))
  return { expression: count === 1 ? expression.toLowerCase() : expression, rest }
}

const COLUMN_NAME =
  /^(?:m|h|mins?|minutes?|hrs?|hours?|d|days?|dom|dow|mday|wday|mon|mth|months?|week(?:days?)?|of|the|user|cmd|command)$/i

/** "m h dom mon dow command", in any of its spellings, or a line of the diagram that some crontabs have. */
function isLegend(comment: string): boolean {
  const words = comment.slice(0, 200).match(/\p{L}+/gu) ?? []
  const namesColumns = words.length >= 4 && words.slice(0, 4).every((word) => COLUMN_NAME.test(word))
  return (
    namesColumns ||
    /^(?:m|min|minute)[ \t]+(?:h|hour)[ \t]|^[|.*]+[ \t-]*(?:\||-{3})|^[│┌└]|\bcommand to (?:be )?execute/i.test(
      comment,
    )
  )
}

/** What a comment is: a title for the job below it, a job that is switched off, or neither, as a legend of the columns is. */
export function kindOfComment(comment: string): 'title' | 'job' | 'other' {
  if (isLegend(comment)) return 'other'
  // A setting that is switched off may hold an old password.
  if (/^(?:export )?\w+[ \t]*=/.test(comment)) return 'other'
  const { words, rest } = splitWords(comment, comment.startsWith('@') ? 1 : 5)
  if (rest === '') return 'title'
  if (words.length === 1) return NICKNAMES.includes(words[0]!.slice(1)) ? 'job' : 'title'
  return words.slice(0, 3).every((word) => MINUTE_FIELD.test(word)) ? 'job' : 'title'
}
