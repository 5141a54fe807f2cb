// The clauses that name a day, a time of day or a part of the day.
import { either } from '../cursor'
import { firm, has, namesDay, TODAY, TOMORROW, unsure, type ClauseRule, type Facts } from '../facts'
import { added, NO_SPAN, span } from '../span'
import { indefinite } from '../unsure'
import { clockTimes, period } from './clock'
import { daysOfMonth, LUNAR, someDay } from './days'
import { isDaily } from './limit-clauses'
import { counted, duration, NUMBER, wholeNumber } from './numbers'

export const REMIND = '(?:再次?)?(?:提醒|通知|叫|催)我?(?:一[下次])?'
/** 周五前 is "by Friday". */
export const BY = '[之以]?前(?![后往台去面端进来任夕一两半\\d三四五六七八九十])'

export const day: ClauseRule = (cursor, before, earlier) => {
  const start = cursor.at
  const opensWord = cursor.follows('^|[ ,在于]|提醒我') && !namesDay(earlier)
  const withPart = cursor.choose<Facts>({
    '今[晚夜]': { dates: [TODAY], parts: ['night'] },
    '今[早晨]': { dates: [TODAY], parts: ['morning'] },
    '[明听]晚': { dates: [TOMORROW], parts: ['night'] },
    '明[早晨]|听朝早?': { dates: [TOMORROW], parts: ['morning'] },
  })
  const facts = withPart ?? someDay(cursor)
  if (!facts || (facts.weekdays && isDaily(cursor))) return undefined
  // 五号 and 3号 also number things, which a time or a month beside them rules out.
  const isBareDate =
    facts.monthDays && !has(facts, ['months', 'ahead', 'lunar']) && !cursor.follows('[底末初中]') && !before.period
  const isDate = !isBareDate || cursor.peek(`$|[ ,]|${REMIND}|${BY}|[早上中下晚凌傍]|${NUMBER}[点:]`) || opensWord
  const offset = cursor.read(() => {
    const sign = cursor.choose({ '的?之?前': -1, '的?之?后': 1 })
    const length = sign && (cursor.take('夕') ? span({ days: 1 }) : duration(cursor))
    return length && added(NO_SPAN, length, sign)
  })
  // 春节前 is some time before the festival, where 周五前 is by Friday.
  const side = !offset && cursor.follows('[节旦夕庆秋明至]') && cursor.choose({ '[之以]?前': -1, '[之以过]?后': 1 })
  // Which day that is depends on how long the user's holidays are, so it is shown before it is saved.
  if (side && cursor.take('的?(?:第一|最后一|首)个工作日'))
    return unsure([{ ...facts, offset: span({ workdays: side }) }])
  if (side) return indefinite('date', cursor.since(start))
  cursor.take(`[那当这]一?天(?!气)|当日|${BY}|(?<=[周月])[之以]?内(?![部容科存])`)
  return isDate ? { facts: { ...facts, ...(offset && { offset }) }, certainty: 'plain' } : undefined
}

/** 最后一个周五 and 第一个工作日 do not say of what. With words such as 节后 before them, it is not the month. */
export const placedDay: ClauseRule = (cursor) => {
  const isAfterOther = cursor.follows('[前后]的?')
  const days = cursor.peek('第|最后|倒数|[首头]') ? daysOfMonth(cursor) : undefined
  return days && !days.monthDays ? unsure(isAfterOther ? [] : [days]) : undefined
}

/** 9月12日（农历）. Where it stands apart from the date, as in 农历生日, it may be about the title. */
export const calendarName: ClauseRule = (cursor, before) => {
  const isBracketed = cursor.follows('\\(')
  if (!cursor.take(LUNAR)) return undefined
  if (isBracketed ? cursor.take('\\)') : before.dates && cursor.peek('$|[ ,]')) return firm({ lunar: true })
  return unsure([{ lunar: true }], true)
}

/** With no 日 or 号, 八月十五 and 十一月廿六 may be of either calendar. */
export const eitherCalendar: ClauseRule = (cursor) => {
  const month = counted(cursor, '月(?=[一二三四五六七八九十廿卅]+(?![点:]))')
  const date = month && wholeNumber(cursor)
  if (!month || !date || cursor.peek('[点:个]')) return undefined
  const dates = [{ kind: 'calendar' as const, month, date, text: `${month}月${date}日` }]
  return unsure([{ dates, lunar: true }, { dates }])
}

export const time: ClauseRule = (cursor, before) => {
  // 一点 is as often "a little", and 第三点 is the third point.
  if (
    cursor.follows('第') ||
    (cursor.peek(`一点(?![半钟整]|${NUMBER}|${REMIND})`) && !namesDay(before) && !before.parts)
  )
    return undefined
  const times = clockTimes(cursor)
  if (!times) return undefined
  cursor.take(BY)
  const isSure = times[0]?.part ?? times[0]?.half ?? namesDay(before)
  return { facts: { times }, certainty: isSure ? 'firm' : 'plain' }
}

/** Times that differ from person to person. */
const ROUTINE = either(
  '(?:[上下]班|放学|[早午晚三吃]?[饭餐]|起床|睡觉?)(?:[之以]?[前后](?!的?[\\d半一两二三四五六七八九十]+个?(?:分|小时|钟))|时)',
  '[晚早]些时候|晚点|早中晚|上下午|天[亮黑]|日落',
)

export const partOfDay: ClauseRule = (cursor) => {
  if (cursor.take('早晚(?:各一次)?')) return { facts: { parts: ['morning', 'night'] }, certainty: 'plain' }
  if (cursor.take('(?:这个?|同一个?)时[候间]')) return { facts: { sameTime: true }, certainty: 'plain' }
  const start = cursor.at
  const isRoutine = cursor.take(ROUTINE)
  const when = isRoutine || cursor.peek('下午茶|午夜场') ? undefined : period(cursor)
  const text = cursor.since(start)
  if (!when && !isRoutine) return undefined
  if (!when || when === 'small-hours' || /半夜|深夜/.test(text)) return indefinite('time', text)
  if (when !== 'midday' && text !== '午夜') return { facts: { parts: [when] }, certainty: 'plain' }
  cursor.take(BY)
  const hour = when === 'midday' ? 12 : 24
  return { facts: { times: [{ hour, minute: 0, second: 0, form: 'exact', text }] }, certainty: 'plain' }
}
