import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import type { Cursor } from '../cursor'
import { added, NO_SPAN, roughMs, span, type Span } from '../span'

const DIGITS = '零一二三四五六七八九'
export const NUMBER = '(?:\\d+|[零〇一二两三四五六七八九十百廿卅]{1,12})'

/** Undefined for numerals that make no number, such as 三四 ("three or four"). */
export function valueOf(text: string): number | undefined {
  if (/^\d+$/.test(text)) return Number(text)
  const plain = text.replaceAll('两', '二').replaceAll('〇', '零').replace('廿', '二十').replace('卅', '三十')
  const digit = (char: string | undefined): number => (char ? DIGITS.indexOf(char) : 0)
  // A year is read digit by digit: 二零二八.
  if (/^[^十百]{4}$/.test(plain)) return Number([...plain].map(digit).join(''))
  const match = /^(?:([^零十百])百)?(?:([^零十百])?(十))?零?([^十百])?$/.exec(plain)
  return match ? digit(match[1]) * 100 + (match[3] ? digit(match[2]) || 1 : 0) * 10 + digit(match[4]) : undefined
}

export function wholeNumber(cursor: Cursor): number | undefined {
  return cursor.read(() => {
    const text = cursor.take(NUMBER)
    return text === undefined ? undefined : valueOf(text)
  })
}

/** A number with the word that follows it, as in 3月. */
export function counted(cursor: Cursor, word: string): number | undefined {
  return cursor.read(() => {
    const value = wholeNumber(cursor)
    return value !== undefined && cursor.take(word) !== undefined ? value : undefined
  })
}

export const WEEK = '(?:周|星期|礼拜)'

const UNITS: Record<string, Partial<Span>> = {
  '秒钟?': { ms: SECOND_MS },
  '分钟?|mins?(?= ?[之以]?后)': { ms: MINUTE_MS },
  刻钟: { ms: 15 * MINUTE_MS },
  '小时|钟头|(?<=[个半])钟|h(?= ?[之以]?后)': { ms: HOUR_MS },
  工作日: { workdays: 1 },
  // 3日 is a date, except in 3日后, 每3日 and 一日三次.
  [`天|日(?=[之以]?[后内]|${NUMBER}次)|(?<=[每隔]${NUMBER})日`]: { days: 1 },
  [WEEK]: { days: 7 },
  // 3月 is March, and 3个月 is three months.
  '(?<=[个半每] ?)月': { months: 1 },
  季度: { months: 3 },
  年: { months: 12 },
}

export function unit(cursor: Cursor): Span | undefined {
  return cursor.read(() => {
    cursor.take('个')
    const size = cursor.choose(UNITS)
    return size && span(size)
  })
}

function term(cursor: Cursor): { size: Span; times: number } | undefined {
  const decimal = cursor.take('\\d+\\.\\d+')
  const whole = decimal ? Number(decimal) : wholeNumber(cursor)
  const halfBefore = cursor.take('个?半')
  const size = unit(cursor)
  if (!size || (whole === undefined && !halfBefore)) return undefined
  const halfAfter = !halfBefore && cursor.take('(?<! )半钟?(?!夜|小时|个)')
  const times = (whole ?? 0) + (halfBefore || halfAfter ? 0.5 : 0)
  // Half a month is a fortnight and a day, as people count it.
  return size.months === 1 && times === 0.5 ? { size: span({ days: 15 }), times: 1 } : { size, times }
}

/** 20分钟, 一个半小时, 1小时零5分: amounts of ever smaller units. */
export function duration(cursor: Cursor): Span | undefined {
  let [sum, last]: (Span | undefined)[] = []
  for (;;) {
    const next = cursor.read(() => {
      const found = term(cursor)
      return found && (!last || roughMs(found.size) < roughMs(last)) ? found : undefined
    })
    if (!next) return sum
    sum = added(sum ?? NO_SPAN, next.size, next.times)
    last = next.size
  }
}
