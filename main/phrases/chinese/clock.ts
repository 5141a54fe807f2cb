import type { Cursor } from '../cursor'
import type { ClockTime, DayPart, HourWindow } from '../facts'
import { counted, NUMBER, wholeNumber } from './numbers'

type Period = DayPart | 'small-hours' | 'midday'

const PERIODS: Record<string, Period> = {
  凌晨: 'small-hours',
  '早上|早晨|清晨|一大?早|上午(?![饭餐][^前后]|[饭餐]$)|朝早': 'morning',
  '中午|正午': 'midday',
  '下午|午后|晏昼|下昼': 'afternoon',
  '傍晚|黄昏': 'evening',
  '晚上|晚间|夜里|夜间|夜晚|半夜|深夜|午夜|[当那][晚夜]': 'night',
}
export const PERIOD_WORDS = Object.keys(PERIODS).join('|')
/** Words that count things, so that the number before them is no time. */
export const MEASURE =
  '[个位人名次遍件本张条份斤克米元块毛岁楼层页章节课题片粒颗杯瓶包箱盒袋台辆路对折只支组套%]|公[里斤]|分钟|小时'

/** 三点建议 is three suggestions. */
export const POINTS = '建议|意见|要求|内容|问题|想法|原因|(?<=一点)点'

export function period(cursor: Cursor): Period | undefined {
  return (
    cursor.choose(PERIODS) ??
    cursor.choose<Period>({ [`早(?!一点)(?=${NUMBER}[点:])`]: 'morning', [`晚(?!一点)(?=${NUMBER}[点:])`]: 'night' })
  )
}

/** The 半 of 3点半决赛 may as well begin the next word, so it is left over, and asked about. */
const NAMED_MINUTES = {
  '半(?!小时|个|决赛|[价导岛径程身]|马(?!上)|年度|成品|自动)': 30,
  '过?[一1]刻': 15,
  '过?[三3]刻': 45,
  '整(?![理个合改顿牙])|正(?= ?$|[ ,])|钟(?!点)': 0,
}

function minutes(cursor: Cursor): number | undefined {
  const named = cursor.choose(NAMED_MINUTES)
  if (named !== undefined) return named
  cursor.take('过|零(?=\\d)')
  // In 十点一起吃饭 the 一 begins the title, and in 三点20个人 the 20 does.
  const bare = (): number | undefined => {
    const isPadded = cursor.follows('零') || cursor.peek('[零0][1-9一二三四五六七八九]')
    // A lone 十 begins a word more often than it counts minutes.
    const value = cursor.peek('十(?![一二三四五六七八九])') ? undefined : wholeNumber(cursor)
    return value !== undefined &&
      (value >= 10 || isPadded) &&
      value < 60 &&
      !cursor.peek(`${MEASURE}|[点:号字]|周[年岁]`)
      ? value
      : undefined
  }
  return cursor.read(() => counted(cursor, '分(?!钟)'), bare)
}

/** A full stop will do after a part of the day: 下午3.30. */
const COLON = `(?::|(?<=(?:${PERIOD_WORDS}|晚|早) ?\\d+)\\.)`

function figures(cursor: Cursor): Omit<ClockTime, 'text'> | undefined {
  const colon = cursor.takeGroups(`(\\d\\d?)${COLON}(\\d\\d)(?::(\\d\\d))?(?! ?[ap]\\.?m|[ap](?![a-z]))`)
  if (colon) {
    const [hour = 0, minute = 0, second = 0] = colon.slice(1).map((part) => Number(part ?? 0))
    return { hour, minute, second, form: 'colon', hasMinutes: true, is24Hour: hour > 12 || colon[0].startsWith('0') }
  }
  const short = (): number | undefined =>
    cursor.take('差') ? (cursor.choose({ 一刻: 15 }) ?? counted(cursor, '分钟?|(?<=点差.{1,3})')) : undefined
  let lacking = cursor.read(short)
  const hour = counted(cursor, `点(?!${POINTS})|时(?![间候区])`)
  if (hour === undefined) return undefined
  lacking ??= cursor.read(short)
  const minute = lacking ? 0 : (cursor.read(minutes) ?? 0)
  return {
    hour,
    minute,
    second: counted(cursor, '秒(?!杀)') ?? 0,
    form: 'spoken',
    is24Hour: hour > 12 || hour === 0,
    shiftMinutes: lacking && -lacking,
  }
}

function within(time: ClockTime, when: Period | undefined): ClockTime {
  if (!when) return time
  if (when === 'small-hours') return time.hour > 12 ? { ...time, part: 'morning' } : { ...time, half: 'am' }
  if (when === 'midday')
    return time.hour > 12 ? time : { ...time, half: time.hour === 10 || time.hour === 11 ? 'am' : 'pm' }
  // 晚上07:30 is in the evening, whatever its zero suggests.
  return { ...time, part: when, is24Hour: time.hour > 12 || time.hour === 0 }
}

/** 下午3点半, 15:00. `carried` is the part of the day that an earlier time of a list named. */
function clockTime(cursor: Cursor, carried?: Period): { time: ClockTime; when?: Period } | undefined {
  const start = cursor.at
  const when = period(cursor) ?? carried
  if (when) cursor.take('的')
  const time = cursor.read(figures)
  if (!time) return undefined
  const half = cursor.choose({ am: 'am', pm: 'pm' } as const)
  const text = cursor.since(start)
  cursor.take('[多来]钟|多(?= ?$|[ ,]|提醒|叫|的时候)')
  cursor.take('左右|前后(?!端)|准时|的?时候')
  return { time: within({ ...time, text, half }, when), when }
}

/** 早上8点和晚上8点, 下午2点、4点, 早晚8点. */
export function clockTimes(cursor: Cursor): ClockTime[] | undefined {
  const both = cursor.read(() => (cursor.take('早晚各?') ? clockTime(cursor)?.time : undefined))
  if (both) return [within(both, 'morning'), within(both, 'night')]
  const times: ClockTime[] = []
  for (let next = cursor.read(clockTime); next && times.length < 24;) {
    const { time, when } = next
    times.push(time)
    // After a morning, a bare hour may well be in the afternoon: 上午9点、2点.
    const carried = when === 'morning' ? undefined : when
    next = cursor.read(() => {
      cursor.take('[、,和与及跟]|还有')
      return clockTime(cursor, carried)
    })
  }
  return times.length > 0 ? times : undefined
}

/** 9点到18点, 上午9点至下午5点, 下午2到4点. */
export function hourWindow(cursor: Cursor): HourWindow | undefined {
  cursor.take('从')
  const start = cursor.at
  const bare = (): ReturnType<typeof clockTime> => {
    const [when, hour] = [period(cursor), wholeNumber(cursor)]
    if (hour === undefined) return undefined
    return {
      time: within(
        { hour, minute: 0, second: 0, form: 'spoken', is24Hour: hour > 12, text: cursor.since(start) },
        when,
      ),
    }
  }
  const from = cursor.read(clockTime, bare)?.time
  const to = from && cursor.take('到|至|[-~]') ? clockTime(cursor)?.time : undefined
  if (!from || !to) return undefined
  cursor.take('之间|期间')
  const hasMoved = to.part && to.part !== 'morning' && !to.is24Hour && to.hour < 12
  return [from, hasMoved ? { ...to, half: 'pm', part: undefined } : to]
}
