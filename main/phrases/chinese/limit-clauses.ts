// The clauses that limit a repeat: its start, its end and its exceptions.
import { DAY_MS } from '../../../shared/duration'
import { Cursor } from '../cursor'
import { firm, has, type ClauseRule, type Facts } from '../facts'
import { roughMs } from '../span'
import { someDay, weekdays } from './days'
import { counted, duration } from './numbers'

/** Beside 每天, other days are an exception or a limit, and words that are not understood may say which. */
export function isDaily({ line }: Cursor): boolean {
  return /每[天日]|天天/.test(line)
}

/** 这周每天, 下个月每周一: a repeat within one week or month. */
export const during: ClauseRule = (cursor) => {
  const month = counted(cursor, '月份?的?(?=每)')
  if (month) return firm({ months: [month] })
  const { ahead, ...days } = (cursor.peek('[这本下]') && someDay(cursor)) || {}
  if (!ahead || Object.keys(days).length > 0 || !cursor.peek('的?(?:每|天天|工作日)')) return undefined
  const [first, last] = cursor.follows('月')
    ? [{ monthDays: [1] }, { monthDays: [-1] }]
    : [{ weekdays: [1] }, { weekdays: [0] }]
  return firm({ ...((ahead.days || ahead.months) && { start: { ahead, ...first } }), until: { ahead, ...last } })
}

/** 1月20日至22日. */
export const dayRange: ClauseRule = (cursor) => {
  if (!cursor.peek('.{2,12}[到至~-]')) return undefined
  cursor.take('从')
  const start = someDay(cursor)
  const until = start && !start.weekdays && cursor.take('[到至~-]') ? someDay(cursor) : undefined
  cursor.take('为止|期间')
  return until && [start, until].every((end) => end?.dates ?? end?.monthDays)
    ? { facts: { start, until }, certainty: 'plain' }
    : undefined
}

/** 从下周一开始, 明天起, 直到月底, 到3月1日为止. */
export const bound: ClauseRule = (cursor, before, earlier) => {
  const word = cursor.take('从|自|直到|截[止至]到?|到|至')
  const moment = word || cursor.peek('.{1,12}(?:开始|起)') ? someDay(cursor) : undefined
  const firstDay =
    moment?.ahead &&
    !has(moment, ['monthDays', 'nthWeekdays', 'nthWorkdays']) &&
    (moment.ahead.months ? { monthDays: [1] } : { weekdays: [1] })
  if (!moment) return undefined
  if (word && !'从自'.includes(word))
    return (cursor.take('为止|结束|截止|止') ?? (word.length > 1 || before.start || earlier.repeats))
      ? firm({ until: moment })
      : undefined
  const repeats = earlier.repeats ?? /每|天天|隔|连[续吃服用]/.test(cursor.line)
  return (repeats && cursor.take('开始|起(?![床飞来草])')) || word
    ? firm({ start: { ...moment, ...firstDay } })
    : undefined
}

/** 连续7天, 共5次. */
export const extent: ClauseRule = (cursor) => {
  const word = cursor.take('连续|连[吃服用]|持续|一共|总共|共|重复|为期|接下来的?|未来')
  if (!word) return undefined
  const count = counted(cursor, '次')
  if (count !== undefined) return firm({ count })
  const lasting = duration(cursor)
  // Days in a row are a course, with a dose on each of them.
  const isCourse = word.startsWith('连') && lasting !== undefined && roughMs(lasting) > DAY_MS
  return lasting && firm({ lasting, ...(isCourse && { isCourse }) })
}

/** A weekend is two days, and a festival is meant for every year. */
const NOT_ONE_DAY = '.{1,3}[末节]|国庆|元旦|[五六]一|平安夜|双'

/** 除了周末, 周日除外, 节假日不用, 包括周末. */
export const except: ClauseRule = (cursor, _, earlier) => {
  const also = cursor.read(() => (earlier.repeats && cursor.take('包括|包?含') ? weekdays(cursor) : undefined))
  if (also) return firm({ alsoWeekdays: also })
  const opening = cursor.take('但?(?:除[了去]|除(?=.{2,20}外)|不包?含|不包括|跳过|排除)')
  const holidays = (): Facts | undefined =>
    cursor.take('[、和与及]?(?:法定)?(?:节假日|假日|假期)[、和与及]?') ? { exceptSet: '节假日' } : undefined
  const exceptDates = cursor.read(() =>
    (opening ?? earlier.repeats) && !cursor.peek(NOT_ONE_DAY) ? someDay(cursor)?.dates : undefined,
  )
  const [first, exceptWeekdays, last] = [holidays(), weekdays(cursor), holidays()]
  if (!(first ?? exceptWeekdays ?? last ?? exceptDates)) return undefined
  // 休息 and 不用 are ordinary words, unless the line repeats.
  const repeats = earlier.repeats ?? isDaily(cursor)
  const closings = repeats ? '除外|不[用要需]?(?:提醒|响)|不[用要需]|休息|跳过|暂停' : '除外'
  const closing = cursor.take(opening ? '[以之]?外' : closings)
  if (!opening && !closing) return undefined
  return firm({ ...first, ...last, ...(exceptWeekdays && { exceptWeekdays }), ...(exceptDates && { exceptDates }) })
}
