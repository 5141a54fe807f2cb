// The clauses about how a reminder rings: ahead of its time, again until it is answered, and in quiet hours.
import type { Cursor } from '../cursor'
import { combined, firm, has, namesTime, TIMES_OF_DAY, unsure, type ClauseRule, type Facts, type Lead } from '../facts'
import { isElapsed, NO_SPAN, span } from '../span'
import { shift, shiftedBy } from '../unsure'
import { day, partOfDay, REMIND, time } from './moments'
import { duration } from './numbers'

const ONE_DAY = span({ days: 1 })
const PHRASE_END = '$|[,;。)\\]】]|(?<= )'
const AND = '[、和与及跟]|还有'

function timeOfDay(cursor: Cursor): Facts | undefined {
  return cursor.read(() => {
    cursor.take('的')
    const found = cursor.read(
      () => time(cursor, {}, {}),
      () => partOfDay(cursor, {}, {}),
    )
    return found?.certainty === 'unsure' ? undefined : found?.facts
  })
}

/** What follows 提前 or 前: 半小时, 一天晚上8点, 一晚. */
function distance(cursor: Cursor): Lead | undefined {
  if (cursor.take('一个?(?:晚上?|夜)')) return { length: ONE_DAY, at: { parts: ['night'], ...timeOfDay(cursor) } }
  const length = duration(cursor)
  return length && { length, at: isElapsed(length) ? undefined : timeOfDay(cursor) }
}

/** 提前10分钟, 前一天晚上, 头天晚上, 当天早上. */
function lead(cursor: Cursor): Lead | undefined {
  if (cursor.take('头一?天')) return { length: ONE_DAY, at: timeOfDay(cursor) }
  if (cursor.take('当[天日]')) return { length: NO_SPAN, at: timeOfDay(cursor) ?? { parts: ['morning'] } }
  if (cursor.take('提[前早]|(?:开始)?之?前')) return distance(cursor)
  const length = duration(cursor)
  return length && cursor.take('[之以]?前') ? { length } : undefined
}

/** 周四晚上 or 2点, where the line has named another day or time already. */
function atOtherTime(cursor: Cursor, earlier: Facts): Lead | undefined {
  const at = { ...cursor.read(() => day(cursor, {}, {}))?.facts, ...timeOfDay(cursor) }
  const isOneMoment =
    namesTime(at) && Object.keys(at).every((key) => ['dates', 'weekdays', 'times', 'parts'].includes(key))
  return isOneMoment && !combined(earlier, at) ? { length: NO_SPAN, at } : undefined
}

/** 提前10分钟提醒我, 提前一天和一小时, 前一天晚上提醒我. */
const warning: ClauseRule = (cursor, before, earlier) => {
  if (!cursor.peek('.{0,24}(?:提|通知|叫|催)')) return undefined
  cursor.take('并且?|请|记得')
  const isRequested = namesTime(earlier) && cursor.take(REMIND)
  const isEarly = cursor.peek('提[前早]')
  const first = (): Lead | undefined =>
    cursor.read(lead, () => (cursor.follows(`[,;。]|${REMIND}`) ? atOtherTime(cursor, earlier) : undefined))
  const warnBefore = cursor.list(first, () => {
    cursor.take(AND)
    return cursor.read(lead, distance)
  })
  // In 3月5日当天提醒我 the day is the reminder's own.
  const isOwnDay = warnBefore?.[0]?.length === NO_SPAN && namesTime(before) && !has(before, TIMES_OF_DAY)
  if (!warnBefore || isOwnDay) return undefined
  const isAsked = cursor.take(`(?:各|分别|都)?${REMIND}`) ?? ((isRequested || isEarly) && cursor.peek('$|[,;。]'))
  if (!isAsked) return undefined
  // With the title after it, as in 提前一天提醒我订蛋糕, it may want that one reminder only.
  const [earliest] = warnBefore
  const opensTitle = earliest && !namesTime(earlier) && !cursor.peek(PHRASE_END)
  return opensTitle ? unsure([{ warnBefore }, shiftedBy(earliest, -1)]) : firm({ warnBefore })
}

/** 每5分钟催我. After a time of day, 每5分钟提醒一次 means the same. */
const nag: ClauseRule = (cursor, _, earlier) => {
  const nagEvery = cursor.take('(?:然后|之后|并)?每隔?') ? duration(cursor) : undefined
  const verb = isElapsed(nagEvery) ? cursor.take(REMIND) : undefined
  const isUntilDone = verb && cursor.take(',?直到我?(?:完成|做完|确认)(?:为止)?')
  return verb && (isUntilDone ?? (verb.includes('催') || earlier.times)) ? firm({ nagEvery }) : undefined
}

/** 紧急：, 【加急】. In 紧急会议 the word stays in the title too. */
const urgent: ClauseRule = (cursor) => {
  if (!cursor.follows('^|[ ,;(【[]') || !cursor.take('紧急|加急|急(?=[:!】)\\]])')) return undefined
  const standsApart = cursor.take('[:!]+') ?? cursor.peek(PHRASE_END)
  return { ...firm({ urgent: true }), keepsWords: !standsApart }
}

export const ALERT_CLAUSES = [warning, nag, urgent]

/** 饭前半小时, 生日前一天, 提前三天, 第二天: a shift from something that may be no time itself. */
export const shifted: ClauseRule = (cursor, before) => {
  if (cursor.follows('[最然今往稍午目]')) return undefined
  const isNextDay = cursor.take('[次翌]日|第二天|隔天')
  const sign = isNextDay
    ? 1
    : cursor.choose({ '的?(?:提[前早]|[之以]?前)的?|头(?=一?天)': -1, '的?(?:推迟|延后|[之以]?后)的?': 1 })
  const isOneDay = isNextDay ?? cursor.take('夕|(?<=头)天')
  const found = isOneDay ? { length: ONE_DAY, at: timeOfDay(cursor) } : sign && distance(cursor)
  // 后10分钟后 is a delay.
  if (!sign || !found || cursor.peek('[之以]?后')) return undefined
  const followsOwnTime = namesTime(before) && !cursor.follows('提[前早].{1,12}|[ ,].{2,8}')
  const describesNoun = cursor.peek('的(?!时候)') && !found.at
  return followsOwnTime && !describesNoun ? firm(shiftedBy(found, sign)) : shift(found, sign, true)
}
