// A line with Chinese in it, simplified or traditional. English clauses may stand among the Chinese ones.
import { EnglishLine } from '../english/line'
import { ENGLISH } from '../english/grammar'
import type { Clause, Facts, Hint, Stretch } from '../facts'
import { inOrder, overlap, type Line, type Surroundings, type TimeWord } from '../line'
import { scan, wholeMeanings } from '../scan'
import { isElapsed } from '../span'
import { CHINESE } from './clauses'
import { PERIOD_WORDS } from './clock'
import { NUMBER, WEEK } from './numbers'
import { timeWords } from './time-words'

/** The characters of the grammar that traditional Chinese writes differently, each before its simplified form. */
const SPELLINGS =
  '週周禮礼後后點点鐘钟鍾钟時时個个號号兩两兒儿這这農农曆历歷历臘腊閏闰間间續续連连開开從从結结幫帮記记請请給给節节過过數数裡里裏里' +
  '雙双陰阴陽阳舊旧啟启啓启動动聖圣誕诞國国慶庆勞劳為为並并與与還还當当設设黃黄頭头準准計计認认確确復复複复總总暫暂響响錄录喚唤鎖锁僅仅' +
  '機机婦妇師师別别塊块張张條条歲岁樓楼層层頁页課课題题顆颗輛辆組组線线館馆門门廳厅飯饭會会幾几' +
  '聽听晝昼來来學学覺觉單单東东紐纽約约倫伦韓韩爾尔灣湾臺台磯矶歐欧內内決决賽赛價价導导島岛徑径馬马話话萬万長长醫医診诊業业場场對对電电鬧闹級级' +
  '緊紧驚惊蟄蛰穀谷種种處处滿满氣气遲迟樹树紀纪'
const SIMPLIFIED = new Map(Array.from(SPELLINGS.matchAll(/../g), ([pair]) => [pair.charAt(0), pair.charAt(1)]))
const simplified = (text: string): string => text.replace(/\p{Script=Han}/gu, (char) => SIMPLIFIED.get(char) ?? char)

const WEEK_OR_MONTH = new RegExp(`^(?:${NUMBER}月|[这本下]个?(?:月|${WEEK}))$`)
const HAN = /\p{Script=Han}/u
const REQUEST =
  '(?:到时候?|到点)?(?:请|麻烦)?(?:帮我)?(?:(?:记得)?(?:提醒|通知|叫)我(?![们妈爸哥姐弟妹的]|老[板婆公师])(?:一下)?|记得|别忘了|不要忘记)'
const LEAD_IN = new RegExp(`^ *${REQUEST}[ ,:]*(?:在(?!线))?`)
const AFTER_CLAUSE = new RegExp(`^(?:[ ,。、:;!)】\\]]|${REQUEST}|的(?:时候|(?!士))|都(?!市)|就(?![医诊餐业]))*`)
const BEFORE_CLAUSE = new RegExp(
  `(?:[ ,。、:;(【[]|${REQUEST}|^请|最[晚迟]|大[概约]|一会儿?|[待等]会儿?|等一?下|(?<![现正存实])在)*$`,
)

const CLOSING_REQUEST = new RegExp(`[,，]${REQUEST}$`)
/** The rest of a time, up to the 的 that makes all of it describe a noun: 明天 上午9点的汇报. */
const REST_OF_ATTRIBUTE = new RegExp(`^(?:${PERIOD_WORDS})?(?:${NUMBER}[点:][\\d半]*)?的(?!时候|闹钟|提醒)`)
const FILLER = new RegExp(`^(?:[ ,。、:;!()的在于是和与及跟并再_]|${REQUEST})*$`)
/** A phrase of its own with 提醒我 in it, up to where it begins to say of what. */
const REQUEST_PHRASE = /(?<=[,;。 ])[^,;。 ]{0,20}(?:提醒|通知|叫)我(?:一下)?(?:[提早前晚再两][^,;。 ]*)?/g
const TIMER = /[计定]时器?|闹钟|番茄钟/
/** What asks for a timer and is no part of its name: 设一个 番茄钟, 定个闹钟. */
const TIMER_REQUEST =
  /^(?:帮我)?(?:[定设設开開来來][置定]?一?[个個]?)(?:(?:[计計定]时器?|倒计时|闹钟|鬧鐘)$|(?=.{0,4}(?:[计定]时器|番茄钟)$))|^(?:[计定]时器|倒计时)$/

/** The parts of the day, and the meals that belong to them. */
const HINTS: [RegExp, Hint][] = [
  [/早[饭餐会操班课读]|晨[跑练会读]/, 'morning'],
  [/午[饭餐休睡]/, 'midday'],
  [/下午茶/, 'afternoon'],
  [/晚[饭餐宴会班课]|晚自习/, 'evening'],
  [/夜[宵跑班]|宵夜/, 'night'],
]
/** 订晚餐 says nothing of when the booking is made, so its hour is asked about. */
const ARRANGING = /^[订訂买買预預]/
/** The word ends its noun phrase, as it does not in 生日蛋糕. */
const ANNIVERSARY = /(?:生日|纪念日|忌日|周年|诞辰|大寿)(?![蛋礼派宴会聚晚午卡贺红惊活庆])/

const lengthOf = (pattern: RegExp, text: string): number => pattern.exec(text)?.[0].length ?? 0

/** Chinese needs no space between two pieces of a title, and other scripts do. */
function joined(title: string, piece: string): string {
  const needsSpace = title !== '' && !HAN.test(title.slice(-1)) && !HAN.test(piece.charAt(0))
  return needsSpace ? `${title} ${piece}` : title + piece
}

export class ChineseLine extends EnglishLine {
  private readonly hanzi = simplified(this.plain)
  override readonly titleStart: number = LEAD_IN.exec(this.hanzi)?.[0].length ?? (this as Line).titleStart

  override scan(): Clause[] {
    const chinese = scan(CHINESE, this.hanzi, this.titleStart).map((clause) => this.asAttribute(clause))
    if (chinese.length === 0) return super.scan()
    const rest = chinese.reduce(
      (line, { start, end }) => line.slice(0, start).padEnd(end, '。') + line.slice(end),
      this.plain,
    )
    // Beside Chinese, 3/8 is the eighth of March on every machine.
    const english = scan(ENGLISH, rest, this.titleStart).map((clause) => {
      const dates = clause.facts.dates?.map((date) =>
        date.kind === 'calendar' && date.month <= 12 ? { ...date, eitherOrder: false } : date,
      )
      return dates ? { ...clause, certainty: 'plain' as const, facts: { ...clause.facts, dates } } : clause
    })
    return this.withTimer(inOrder([...chinese, ...english]))
  }

  /** Whether the title has begun right before this offset. */
  private isInsideTitle(offset: number): boolean {
    return /[^ ,在于到我你他她们要得]$/.test(this.hanzi.slice(this.titleStart, offset))
  }

  /** An hour that describes a noun is no surer than any other such word: 准备下午3点会议的材料. */
  private asAttribute(clause: Clause): Clause {
    const isAttribute = clause.certainty === 'firm' && clause.facts.times && this.precedesItsNoun(clause.end)
    return isAttribute ? { ...clause, certainty: 'plain' } : clause
  }

  private precedesItsNoun(offset: number): boolean {
    return /^[^ ,]{0,4}的(?!时候|士|闹钟|提醒)/.test(this.hanzi.slice(offset, offset + 8))
  }

  /** The 30 of 6点30包饺子 may be minutes, or count what follows. */
  override reworded(words: Stretch & Pick<TimeWord, 'meant'>): string | undefined {
    const { start, end } = words
    const isMinutes = /^点\d\d$/.test(this.hanzi.slice(start - 1, end))
    return isMinutes ? `${this.text.slice(0, end)}分${this.text.slice(end)}` : super.reworded(words)
  }

  override saysTimer(): boolean {
    return TIMER.test(this.hanzi) || super.saysTimer()
  }

  override requests(): Stretch[] {
    const chinese = Array.from(this.hanzi.matchAll(REQUEST_PHRASE), ({ 0: words, index }) => ({
      start: index,
      end: index + words.length,
    }))
    return [...chinese, ...super.requests()]
  }

  override isFiller({ start, end }: Stretch): boolean {
    const words = this.hanzi.slice(start, end)
    return HAN.test(words) ? FILLER.test(words) : super.isFiller({ start, end })
  }

  override timeWords(stretch: Stretch): TimeWord[] {
    const english = super.timeWords(stretch)
    const chinese = timeWords(this.hanzi, stretch)
    return inOrder([...english, ...chinese.filter((word) => !english.some((other) => overlap(other, word)))])
  }

  override meanings(stretch: Stretch): Facts[] {
    const words = this.hanzi.slice(stretch.start, stretch.end)
    const chinese = wholeMeanings(CHINESE, [words, `${words}点`, `${words}号`, `每${words}`, `农历${words}`])
    return [...chinese, ...super.meanings(stretch)]
  }

  /** With no spaces, only 的 shows that a time describes something: 明天的报告. */
  override surroundings(stretch: Stretch, from?: number): Surroundings {
    const { start, end } = stretch
    if (!HAN.test(this.hanzi.slice(Math.max(0, start - 1), end + 1))) return super.surroundings(stretch, from)
    const before = this.hanzi.slice(Math.max(this.titleStart, start - 4), start)
    const after = this.hanzi.slice(end, end + 3)
    // Between a verb and its object, a month or a week says which one: 交12月报表, 写下周计划.
    const words = this.hanzi.slice(start, end)
    const isInside = this.isInsideTitle(start) && /^[^ ,\d初中底末上下]/.test(after) && !this.endsAt(end)
    const isInAttribute = this.isInsideTitle(start) && REST_OF_ATTRIBUTE.test(this.hanzi.slice(end, end + 16))
    const describes =
      (isInside && WEEK_OR_MONTH.test(words)) || isInAttribute || /^(?:的(?!时候|闹钟|提醒)|份|茶)/.test(after)
    const isHourOfNoun = this.isInsideTitle(start) && /[点:]/.test(words) && this.precedesItsNoun(end)
    return {
      followsDeterminer: before.endsWith('第'),
      followsPreposition: /(?:关于|有关|预[订约定])$/.test(before),
      precedesNoun: describes || (isInside && /^(?:每日|天天)$/.test(words)) || isHourOfNoun,
      isName: describes,
      isEmbedded: false,
    }
  }

  override link(gap: Stretch): ReturnType<Line['link']> {
    const words = this.hanzi.slice(gap.start, gap.end)
    if (/^[ ,、的在(]*$/.test(words)) return 'nothing'
    if (/^[ ,]*(?:或者?|还是)$/.test(words)) return 'or'
    return /^[ ,]*(?:[和与及跟]|以及|还有)$/.test(words) ? 'and' : super.link(gap)
  }

  override endsAt(offset: number): boolean {
    return super.endsAt(offset + lengthOf(AFTER_CLAUSE, this.hanzi.slice(offset)))
  }

  override titleWithout(clauses: Clause[]): string {
    const isChinese = ({ start, end }: Stretch): boolean => HAN.test(this.hanzi.slice(start, end))
    if (!clauses.some(isChinese) && !LEAD_IN.test(this.hanzi)) return super.titleWithout(clauses)
    const pieces = this.outside(clauses).map(({ start, end }, index) => {
      const from = start + (index > 0 ? lengthOf(AFTER_CLAUSE, this.hanzi.slice(start, end)) : 0)
      const to = end - (index < clauses.length ? lengthOf(BEFORE_CLAUSE, this.hanzi.slice(from, end)) : 0)
      return this.text.slice(from, to).trim()
    })
    return pieces
      .filter(Boolean)
      .reduce(joined, '')
      .replace(/。$/, '')
      .replace(CLOSING_REQUEST, '')
      .replace(TIMER_REQUEST, (request) => (clauses.some(({ facts }) => isElapsed(facts.delay)) ? '' : request))
      .replace(/["“]([^"“”]+)["”]/g, (quotation, words: string) =>
        new ChineseLine(words, []).isOnlyTime() ? words : quotation,
      )
  }

  override hint(title: string): Hint | undefined {
    const words = simplified(title)
    const found = HINTS.filter(([pattern]) => pattern.test(words))
    const [only, another] = found
    return only && !another && !ARRANGING.test(words) ? only[1] : super.hint(title)
  }

  override anniversary(title: string): ReturnType<Line['anniversary']> {
    const words = simplified(title)
    if (!ANNIVERSARY.test(words)) return super.anniversary(title)
    return /^[给为]/.test(words) ? 'for-it' : 'itself'
  }
}
