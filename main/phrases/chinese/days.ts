import { WORKING_WEEK } from '../../schedule/calendar'
import { solarTermDay } from '../../schedule/recurrence/lunar'
import { LEAP } from '../../schedule/recurrence/rule'
import { range } from '../../schedule/sorted'
import { either, type Cursor } from '../cursor'
import { fullYear, TODAY, type Facts, type NamedDate } from '../facts'
import { span } from '../span'
import { PERIOD_WORDS } from './clock'
import { counted, NUMBER, valueOf, WEEK, wholeNumber } from './numbers'

const AND = '[、,和与及跟]'
const TO = '到|至|[-~]'
/** In 第一个工作日 it is one of the working days, and not all of them. */
export const WORKDAY = '(?<![非定]|[^每]个)(?:法定)?(?:工作日|上班日|平日)'

/** A list whose items may have a separator between them. */
function listOf<Item>(cursor: Cursor, item: (cursor: Cursor) => Item | undefined): Item[] | undefined {
  return cursor.list(item, () => {
    cursor.take(AND)
    return item(cursor)
  })
}

/** The 三 of 周三, with Sunday as 7. A second numeral before 点 is the hour, as in 周一三点, and any before 次 is a count. */
function dayNumeral(cursor: Cursor): number | undefined {
  const char =
    cursor.take('(?!天[津气]|(?<=六)日[语本料常程记报])[一二三四五六日天1-7](?!次|[点:]|十[点分:])') ??
    cursor.take(`(?<=${WEEK})[一二三四五六](?=(?:十[一二]?)?点)`)
  return char === undefined ? undefined : '日天'.includes(char) ? 7 : valueOf(char)
}

/** A numeral right after a weekday is another day, unless it counts something or begins a name. */
const NO_DAY = '四六级|四川|三亚|三星|五金|五道|日本|[一二三四五六][^一二三四五六日]?[个位人月号楼级味]'
const NEXT_DAY = `(?<! )(?!${NO_DAY})[二三四五六]`

/** 一三五, 一、三, 一到五, 一到周五: what follows 周. The days rise, so 周一一起吃饭 is only Monday. */
export function dayNumerals(cursor: Cursor): number[] | undefined {
  const first = dayNumeral(cursor)
  if (first === undefined) return undefined
  const last = cursor.read(() => (cursor.take(`(?:${TO})(?:${WEEK}|(?!${NO_DAY}))`) ? dayNumeral(cursor) : undefined))
  if (last) return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7)
  const days = [first]
  const another = (): number | undefined => {
    const separator = cursor.take('、|(?<=\\d),(?=\\d)')
    // 周六日 is two days, and 周五日报 is Friday's report.
    const day = (separator ?? cursor.peek(days.at(-1) === 6 ? '日' : NEXT_DAY)) ? dayNumeral(cursor) : undefined
    return day !== undefined && day > Math.max(...days) ? day : undefined
  }
  for (let day = cursor.read(another); day; day = cursor.read(another)) days.push(day)
  return days.map((day) => day % 7)
}

/** 周一和周四, 周末, 工作日. */
export function weekdays(cursor: Cursor): number[] | undefined {
  const days = (): number[] | undefined =>
    cursor.choose({ '周末|双休日': [6, 0], [WORKDAY]: WORKING_WEEK }) ??
    (cursor.take(`每?${WEEK}`) ? dayNumerals(cursor) : undefined)
  const found = listOf(cursor, days)
  return found && [...new Set(found.flat())]
}

const ONE_WORKDAY = '(?:法定)?(?:工作日|上班日)'

/** 第二个, 最后一个, 倒数第二: counted from the end when negative. */
function position(cursor: Cursor): number | undefined {
  const named = cursor.choose({ '最后的?[一1]?个|最后[一1](?=天)': -1, '首个|头一?个': 1 })
  if (named) return named
  const sign = cursor.take('倒数') ? -1 : 1
  const place = cursor.take('第') ? counted(cursor, '个|(?=天)') : undefined
  return place === undefined ? undefined : sign * place
}

/** What follows 每周 or 下周: 最后一个工作日, 第一天. */
export function placeInWeek(cursor: Cursor): Facts | undefined {
  cursor.take('的')
  const place = position(cursor)
  if (!place) return undefined
  if (cursor.take(ONE_WORKDAY)) return { nthWorkdays: [place], countsInWeek: true, followsCountry: true }
  return Math.abs(place) <= 7 && cursor.take('天') ? { weekdays: [(place > 0 ? place : 8 + place) % 7] } : undefined
}

/** 1号和15号, 1、15号, 最后一天, 第二个周五, 最后一个工作日. */
export function daysOfMonth(cursor: Cursor): Facts | undefined {
  const numbered = (): Facts | undefined => {
    cursor.take('月?[底末初]的?')
    const place = position(cursor)
    if (place === undefined) return undefined
    if (cursor.take('天')) return { monthDays: [place] }
    if (cursor.take(ONE_WORKDAY)) return { nthWorkdays: [place], followsCountry: true }
    const days = cursor.take(WEEK) ? dayNumerals(cursor) : undefined
    return days && { nthWeekdays: days.map((weekday) => ({ place, weekday })) }
  }
  const date = (): number | undefined =>
    cursor.choose({
      '最后[一1]天|月?(?<![号日])[底末]': -1,
      '第[一1]天|月?(?<![号日])初(?![一二三四五六七八九十])': 1,
      '月中(?!旬)': 15,
    }) ?? counted(cursor, `[号日](?![楼线馆门厅床位房机场口])|(?=、${NUMBER}[、号日])`)
  const stretch = (): Facts | undefined => {
    const [first, last] = [counted(cursor, `[号日]?(?:${TO})`), counted(cursor, '[号日]')]
    return first && last && first < last && last < 32 && cursor.follows('每个?月.{4,9}')
      ? { monthDays: range(first, last) }
      : undefined
  }
  const nth = cursor.read(numbered, stretch)
  const monthDays = nth ? undefined : listOf(cursor, date)
  return nth ?? (monthDays && { monthDays })
}

export const LUNAR = '(?:农历|阴历|旧历)'
const lunar = (month: number, date: number): Facts => ({ lunar: true, months: [month], monthDays: [date] })
const LUNAR_FESTIVALS: Record<string, Facts> = {
  '除夕夜?|大?年三十': lunar(12, -1),
  '春节|大年初一': lunar(1, 1),
  元宵节: lunar(1, 15),
  '端午节?': lunar(5, 5),
  '七夕节?': lunar(7, 7),
  '中秋节?': lunar(8, 15),
  '重阳节?': lunar(9, 9),
  腊八节: lunar(12, 8),
  中元节: lunar(7, 15),
}

/** 初一和十五, 廿三. */
export function lunarDates(cursor: Cursor): number[] | undefined {
  return listOf(cursor, () => {
    const text = cursor.takeGroups(
      '初([一二三四五六七八九十]|\\d\\d?)|(三十|(?:二?十|廿)[一二三四五六七八九]?|\\d\\d?)(?![点:])[日号]?',
    )
    return text && valueOf(text[1] ?? text[2] ?? '')
  })
}

/** No date of the common calendar is written so. 廿六 is only another way to write 26. */
export const ONLY_LUNAR = '初[一二三四五六七八九十]'

/** 农历八月十五, 正月初一, 闰五月初二, 中秋节. A date is lunar where it says so, or has words that only lunar dates use. */
export function lunarDate(cursor: Cursor): Facts | undefined {
  const isSaid = cursor.take(`${LUNAR}的?`) ?? cursor.follows(`${LUNAR}每年的?`)
  const festival = cursor.choose(LUNAR_FESTIVALS)
  if (festival) return festival
  const isLeap = cursor.take('闰')
  const named = cursor.choose({ 正月: 1, 冬月: 11, 腊月: 12, '大年(?=初)': 1 })
  const month = named ?? counted(cursor, '月')
  if (!(isSaid || isLeap || named || (month && cursor.peek(ONLY_LUNAR)))) return undefined
  const monthDays = lunarDates(cursor)
  return monthDays && { lunar: true, monthDays, ...(month && { months: [month + (isLeap ? LEAP : 0)] }) }
}

/** 五一 is a day before a time, and a name in 五一广场. */
const AS_A_DAY = `(?:节|(?=[当那]天|[前后]${NUMBER}天|${PERIOD_WORDS}))`
const FESTIVALS: Record<string, [month: number, date: number]> = {
  '元旦节?': [1, 1],
  情人节: [2, 14],
  妇女节: [3, 8],
  [`(?:五一)?劳动节|五一${AS_A_DAY}`]: [5, 1],
  [`(?:六一)?儿童节|六一${AS_A_DAY}`]: [6, 1],
  教师节: [9, 10],
  '国庆节?': [10, 1],
  '双(?:十一|11)': [11, 11],
  '双(?:十二|12)': [12, 12],
  平安夜: [12, 24],
  圣诞节: [12, 25],
  植树节: [3, 12],
  愚人节: [4, 1],
  '(?:五四)?青年节': [5, 4],
  跨年夜: [12, 31],
}

/** Those that are ordinary words too, such as 大雪, are days only before a time. */
const SOLAR_TERM = either(
  '清明(?!上河)|立[春夏秋冬]|[春秋]分|[夏冬]至|惊蛰|谷雨|芒种|处暑|霜降',
  `(?:雨水|小满|[大小][暑雪寒]|[白寒]露)(?=节气|[当那]天|${PERIOD_WORDS})`,
)

function solarTerm(cursor: Cursor): NamedDate | undefined {
  const text = cursor.take(SOLAR_TERM)
  if (!text) return undefined
  cursor.take('节气?(?!目)')
  return { kind: 'movable', dayIn: (year) => solarTermDay(text, year), text }
}

/** 3月8日, 三月八号, 3月8, 国庆节. */
function monthAndDate(cursor: Cursor): NamedDate | undefined {
  const start = cursor.at
  cursor.take('[公阳新]历的?')
  const [month, date] = cursor.choose(FESTIVALS) ?? [counted(cursor, '月份?'), wholeNumber(cursor)]
  if (month === undefined || date === undefined) return undefined
  // Without 日, 八月十五 is as likely lunar.
  if (!cursor.take('[日号]') && (cursor.peek('[点:、]') || cursor.follows('月[一二三四五六七八九十廿卅]+')))
    return undefined
  cursor.take('\\([公阳新]历\\)')
  const weekday = cursor.read(() => {
    const isOpened = cursor.take('\\(')
    cursor.take(',')
    const days = cursor.take(WEEK) ? dayNumerals(cursor) : undefined
    return !isOpened || cursor.take('\\)') ? days?.[0] : undefined
  })
  return { kind: 'calendar', month, date, weekday, text: cursor.since(start) }
}

export function yearlyDates(cursor: Cursor): NamedDate[] | undefined {
  return listOf(cursor, () => cursor.read(solarTerm, monthAndDate))
}

const WEEKDAY_FESTIVALS: Record<string, Facts> = {
  母亲节: { months: [5], nthWeekdays: [{ place: 2, weekday: 0 }] },
  父亲节: { months: [6], nthWeekdays: [{ place: 3, weekday: 0 }] },
  感恩节: { months: [11], nthWeekdays: [{ place: 4, weekday: 4 }] },
}

/** 3月的最后一天, 五月第二个周日, 3月底. */
export function inNamedMonth(cursor: Cursor): Facts | undefined {
  const festival = cursor.choose(WEEKDAY_FESTIVALS)
  if (festival) return festival
  const month = counted(cursor, '月份?的?')
  if (month === undefined) return undefined
  const days = daysOfMonth(cursor)
  return days && { ...days, months: [month] }
}

const ahead = (daysAhead: number): NamedDate => ({ kind: 'relative', daysAhead })
const NEAR_DAYS: Record<string, NamedDate> = {
  '今[天日儿]': TODAY,
  '明[天日儿]|听日': ahead(1),
  '大大后[天日儿]': ahead(4),
  '大后[天日儿]': ahead(3),
  '后[天日]': ahead(2),
  [`昨[天日晚]|大?前[天日]|上个?(?:${WEEK}[一二三四五六日天末]?|月)`]: ahead(-1),
}
const STEPS = { '下下下个?': 3, '下下个?': 2, '下一?个?': 1, '这一?个?|本|今个': 0 }

function inWeek(cursor: Cursor): Facts | undefined {
  const start = cursor.at
  const weeksAhead = cursor.choose(STEPS)
  if (weeksAhead === undefined || !cursor.take(WEEK)) return undefined
  const placed = cursor.read(placeInWeek)
  if (placed) return { ...placed, ahead: span({ days: 7 * weeksAhead }) }
  const named = (): number[] | undefined => {
    cursor.take(`的?${WEEK}`)
    return dayNumerals(cursor)
  }
  // In 下周一和周三 both days are in that week.
  const days =
    cursor.choose({ 末: [6], 初: [1] }) ??
    cursor.list(named, () => (cursor.take(`${AND}(?=${WEEK})`) ? named() : undefined))?.flat()
  if (!days) return { ahead: span({ days: 7 * weeksAhead }) }
  return { dates: days.map((day) => ({ kind: 'weekday', day, weeksAhead, text: cursor.since(start) })) }
}

function inMonth(cursor: Cursor): Facts | undefined {
  const months = cursor.choose(STEPS)
  if (months === undefined || !cursor.take('月')) return undefined
  return { ahead: span({ months }), ...cursor.read(daysOfThatMonth) }
}

function daysOfThatMonth(cursor: Cursor): Facts | undefined {
  cursor.take('份?的?')
  return daysOfMonth(cursor)
}

/** 2029年, 二零二九年, 29年, 二九年. */
function yearNumber(cursor: Cursor): number | undefined {
  if (cursor.peek('\\d{4}|[一二][九零〇]..年')) return counted(cursor, '年')
  const digits = cursor.takeGroups('(\\d\\d|[零〇一二三四五六七八九]{2})年')?.[1]
  const short = digits === undefined ? undefined : valueOf(/\d/.test(digits) ? digits : `零零${digits}`)
  return short === undefined ? undefined : fullYear(short)
}

function inYear(cursor: Cursor): Facts | undefined {
  const yearsAhead = cursor.choose({ 今年: 0, 明年: 1, 后年: 2 })
  const year = cursor.read(yearNumber)
  cursor.take('的')
  const isYearEnd = cursor.take('年[底末]|(?<=年)[底末]|(?<=年的?)(?=最后)')
  const yearEnd =
    isYearEnd === undefined ? undefined : { ...(cursor.read(daysOfThatMonth) ?? { monthDays: [-1] }), months: [12] }
  const lunarDays = yearEnd ?? cursor.read(lunarDate)
  const dates = lunarDays ? undefined : yearlyDates(cursor)
  if (dates) return { dates: dates.map((date) => ({ ...date, year, yearsAhead })) }
  const days = lunarDays ?? cursor.read(inNamedMonth)
  return days && { ...days, ...(year && { year }), ...(yearsAhead && { ahead: span({ months: 12 * yearsAhead }) }) }
}

/** Any one day, or a few, that does not repeat. */
export function someDay(cursor: Cursor): Facts | undefined {
  const near =
    cursor.choose({ '今明两?天': [TODAY, ahead(1)], '明后两?天': [ahead(1), ahead(2)] }) ??
    listOf(cursor, () => cursor.choose(NEAR_DAYS))
  if (near) return { dates: near }
  const named = (): Facts | undefined => {
    const days = cursor.peek(WORKDAY) ? undefined : cursor.take('周末') ? [6] : weekdays(cursor)
    return days && { weekdays: days }
  }
  return cursor.read(inWeek, inMonth, inYear, named, () =>
    cursor.peek(`${NUMBER}|月`) && !cursor.peek(`${NUMBER}日[之以]?[后内]`) ? daysOfMonth(cursor) : undefined,
  )
}
