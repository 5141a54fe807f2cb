// The clauses of a Chinese line. They hold the same facts as the English ones.
import { HOUR_MS } from '../../../shared/duration'
import { WORKING_WEEK } from '../../schedule/calendar'
import type { Cursor } from '../cursor'
import { countsFromEnd, firm, type ClauseRule, type Facts } from '../facts'
import type { Grammar } from '../scan'
import { added, isElapsed, NO_SPAN, span, type Span } from '../span'
import { ALERT_CLAUSES, shifted } from './alert-clauses'
import { hourWindow } from './clock'
import {
  dayNumerals,
  daysOfMonth,
  inNamedMonth,
  lunarDate,
  lunarDates,
  ONLY_LUNAR,
  placeInWeek,
  weekdays,
  WORKDAY,
  yearlyDates,
} from './days'
import { bound, dayRange, during, except, extent, isDaily } from './limit-clauses'
import { BY, calendarName, day, eitherCalendar, partOfDay, placedDay, time } from './moments'
import { counted, duration, NUMBER, unit, WEEK } from './numbers'
import { zone } from './zones'

const TWO_NUMERALS = new RegExp(`^${NUMBER}$`)
const DAILY = span({ days: 1 })

/** 完成后3天, 每次做完两周后. */
const afterDone: ClauseRule = (cursor, before) => {
  if (!cursor.take('(?:从|按)?(?:每次|上次)?(?:完成|做完)(?:[之以]?后|(?=\\d))')) return undefined
  if (before.period) return cursor.take('(?:开始)?(?:算起?|计算?)') ? firm({ afterDone: true }) : undefined
  cursor.take('每隔?|过')
  const length = duration(cursor)
  cursor.take('[之以]?后')
  return length && firm({ repeats: true, period: length, afterDone: true })
}

function everyLength(cursor: Cursor): Span | undefined {
  const skips = cursor.take('隔')
  const length = cursor.read(duration, unit)
  // 每隔一天 leaves one day out, while 每隔三天 and 每隔一小时 are meant as the plain length.
  const isOther = skips && length && !length.ms && (length.days === 1 || length.days === 7 || length.months === 1)
  return isOther ? added(NO_SPAN, length, 2) : length?.workdays ? undefined : length
}

/** What follows 每周: 一三五, 末, 的周五, 最后一个工作日. */
function daysOfWeek(cursor: Cursor): Facts | undefined {
  const isDirect = !cursor.take('的') && cursor.follows(`[每个隔]${WEEK}`)
  const numerals = (): number[] | undefined => (cursor.take('末') ? [6, 0] : dayNumerals(cursor))
  const placed = cursor.read(placeInWeek)
  const days = placed ? undefined : cursor.read(weekdays, () => (isDirect ? numerals() : undefined))
  return placed ?? (days && { weekdays: days })
}

/** The days that follow a period: 每周一三五, 每月1号, 每年3月8日. */
function daysIn(cursor: Cursor, length: Span): Facts | undefined {
  if (length.months === 0) return length.days % 7 === 0 ? daysOfWeek(cursor) : undefined
  cursor.take('的')
  if (length.months % 12 === 0) {
    const lunarDays = cursor.read(lunarDate)
    const dates = lunarDays ? undefined : yearlyDates(cursor)
    if (lunarDays ?? dates) return lunarDays ?? { dates }
    return cursor.peek('第|最后|倒数') ? daysOfMonth(cursor) : inNamedMonth(cursor)
  }
  const isLunar = cursor.take('农历|阴历') ?? (cursor.follows('[农阴]历每个?月的?') || cursor.peek(ONLY_LUNAR))
  const lunarDays = isLunar ? lunarDates(cursor) : undefined
  const days = lunarDays ? { lunar: true as const, monthDays: lunarDays } : daysOfMonth(cursor)
  if (!days || !cursor.follows('季度.*')) return days
  return { ...days, period: undefined, months: countsFromEnd(days) ? [3, 6, 9, 12] : [1, 4, 7, 10] }
}

const every: ClauseRule = (cursor) => {
  // Like "daily", these may describe a noun: 每日坚果.
  if (cursor.take('天天|每日')) return { facts: { repeats: true, period: DAILY }, certainty: 'weak' }
  const named = cursor.choose<Facts>({
    '每[晚夜]': { parts: ['night'] },
    每早: { parts: ['morning'] },
    '每个?(?:小时的?)?整点': { period: span({ ms: HOUR_MS }), minutesPast: [0] },
  })
  if (named) return firm({ ...named, repeats: true })
  // A bare 工作日 or 周一到周五 repeats too.
  const isBare = !cursor.take(`每逢?个?(?=${WORKDAY})|每?逢`)
  if (!isBare || (cursor.peek(`${WORKDAY}|${WEEK}.(?:到|至|[-~])|${WEEK}[一二][三四][五六]`) && !isDaily(cursor))) {
    const followsCountry = cursor.peek(WORKDAY) && { followsCountry: true as const }
    const days = weekdays(cursor)
    const monthDays = days || isBare ? undefined : lunarDates(cursor)
    if (monthDays) return firm({ repeats: true, lunar: true, monthDays })
    // 周五到期 names one day.
    if (isBare && days?.length === 1) return undefined
    return days && { facts: { repeats: true, weekdays: days, ...followsCountry }, certainty: isBare ? 'plain' : 'firm' }
  }
  if (!cursor.take('(?:[农阴]历)?每') && !cursor.peek(`隔${NUMBER}?(?:天|日|${WEEK})(?![之以]?后)`)) return undefined
  const listed = cursor.read(() => {
    cursor.take('个')
    return cursor.peek(`${WEEK}[一二三四五六日天][、,和与及跟]每?${WEEK}`) ? weekdays(cursor) : undefined
  })
  if (listed) return firm({ repeats: true, weekdays: listed })
  const length = everyLength(cursor)
  if (!length) return undefined
  const days = cursor.read(() => daysIn(cursor, length))
  if (days) cursor.take(BY)
  const minute = cursor.read(() => {
    cursor.take('的?第?')
    return length.ms === HOUR_MS ? counted(cursor, '分(?!钟)') : undefined
  })
  if (minute !== undefined) return firm({ repeats: true, period: length, minutesPast: [minute] })
  const times = days ? undefined : counted(cursor, '次')
  return firm({ repeats: true, period: length, ...days, ...(times && times > 1 && { timesPerPeriod: times }) })
}

/** 一天三次, 两周一次. */
const frequency: ClauseRule = (cursor) => {
  const length = duration(cursor)
  const times = length && counted(cursor, '次')
  return times ? firm({ repeats: true, period: length, ...(times > 1 && { timesPerPeriod: times }) }) : undefined
}

const delay: ClauseRule = (cursor) => {
  const isIntroduced = cursor.take('再?[过等]|倒计时|[定计]时')
  const length = duration(cursor)
  if (!length) return undefined
  if (cursor.take('[之以过]?后|[之以]?内') ?? isIntroduced) return firm({ delay: length })
  if (cursor.take('[之以]?前')) return firm({ delay: added(NO_SPAN, length, -1) })
  return isElapsed(length) ? { facts: { delay: length }, certainty: 'weak' } : undefined
}

const window: ClauseRule = (cursor) => {
  const hours = hourWindow(cursor)
  return hours && { facts: { window: hours }, certainty: 'plain' }
}

const other: ClauseRule = (cursor) => {
  const facts = cursor.choose<Facts>({
    '(?:每次)?(?:开机|启动|登录)[时后]': { event: { kind: 'startup' } },
    '(?:每次)?唤醒[时后]': { event: { kind: 'wake' } },
    '(?:每次)?解锁[时后]': { event: { kind: 'unlock' } },
    '下一?个?(?:法定)?工作日': { ahead: span({ workdays: 1 }) },
    '仅限?工作日|只在工作日': { weekdays: WORKING_WEEK, followsCountry: true },
  })
  return facts && { facts, certainty: 'plain' }
}

const RULES = [
  other,
  zone,
  ...ALERT_CLAUSES,
  afterDone,
  except,
  extent,
  every,
  frequency,
  during,
  dayRange,
  bound,
  day,
  eitherCalendar,
  calendarName,
  placedDay,
  shifted,
  delay,
  window,
  time,
  partOfDay,
]

/** Every clause has one of these among its first characters, so plain text is passed over without trying the rules. */
const SIGN_OF_TIME =
  /[\d零〇一二两三四五六七八九十廿半每天日周星礼月年早午晚夜晨朝昼昏节时前后儿旦夕秋庆阳假点底末历急明至立分蛰雨种暑露霜满雪寒]/
const SIGN_REACH = 8

/** A clause may begin at any character, but not inside a number. */
function starts(line: string): number[] {
  return Array.from(line.matchAll(/(?<![a-z\d.:/-])\d|\p{Script=Han}/gu), ({ index }) => index).filter((start) =>
    SIGN_OF_TIME.test(line.slice(start, start + SIGN_REACH)),
  )
}

export const CHINESE: Grammar = {
  starts,
  gap: /^[ ,、的(]*$/,
  read(cursor, before, earlier) {
    // Right after a clause, a numeral begins a new number: 周五五点.
    const isInNumber = cursor.at > 0 && TWO_NUMERALS.test(cursor.line.slice(cursor.at - 1, cursor.at + 1))
    if (isInNumber && Object.keys(before).length === 0) return undefined
    return cursor.read(...RULES.map((rule) => () => rule(cursor, before, earlier)))
  },
}
