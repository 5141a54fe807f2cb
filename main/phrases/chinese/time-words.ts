// The Chinese words that could belong to a schedule, for noticing those that no clause has read.
import { either } from '../cursor'
import type { Stretch } from '../facts'
import { overlap, type TimeWord } from '../line'
import { MEASURE, PERIOD_WORDS, POINTS } from './clock'
import { NUMBER, WEEK } from './numbers'
import { PLACES } from './zones'

const KINDS_OF_DAY = `周末|工作日|节假日|[次翌]日|第二天|[那当]天|[名命金候]天|${WEEK}[一二三四五六日天]|初[一二三四五六七八九十]`
const PARTS_OF_CALENDAR = `[农阴]历|[上中下]旬|[月年周][初中底末]|(?:${NUMBER}|正|腊)月份?|[今明后去]年`
const SEASON = '(?:[寒暑]假|假期|学期|[春夏秋冬][天季])'
const OTHER_FESTIVALS = '小年(?!轻)|(?:万圣|复活|建军)节'
/** The time of a place that is not known, told by how its name ends. */
const PLACE_TIME = '(?:[国洲部亚岸兰度哥]|当地|那边)时间'
/** Numbers that count nothing, and so could be an hour or a date. */
const LOOSE_FIGURES = `(?<![a-z\\d.#$€£¥-])\\d\\d?(?:\\.\\d\\d?|[0-5][05])?(?= ?[\\p{Script=Han}、])(?! ?(?:${MEASURE}|号|点))`
const LOOSE_NUMERAL = `(?:[二三]?十[一二三四五六七八九]?|廿.)(?![分一二三四五六七八九字足]|${MEASURE})`

/** Slips of an input method for 上午, 下午 and the like. */
const SLIPPED_PART = '[上下中][五伍武舞物]|[早晚][山尚伤]'
const PLACE = `(?<!\\p{Script=Han})${either(...Object.keys(PLACES))}(?=[ )]|$)`

/** At each character, the first that fits gives the kind. `$` is where the next clause begins, or the line ends. */
const TIME_WORDS: Partial<Record<TimeWord['kind'], string>> = {
  condition: either('(?:如果|要是|假如|万一)[^ ,。]*', '的话(?![题费剧])', '就算了'),
  repeat: either(
    '每(?!个?人|[位件张页本家])',
    `隔(?:${NUMBER}|天|日|周)`,
    '[单双][周号日]|(?<!\\p{Script=Han})[单双]$|大小周',
    `非(?:工作|上班)日|休息日|[上做]${NUMBER}休${NUMBER}`,
    '定期|平时|改天|连[吃服用着]|(?:长期|一直)$|以后都',
  ),
  limit: either(
    '除了|除外|除非|不包?含|不包括|直到|为止|期间',
    `${SEASON}$`,
    '(?<=[周天月日一二三四五六])(?:取消|暂停|不用)$',
    `(?!一次)${NUMBER}(?:次|天|个?${WEEK}|个月)`,
  ),
  day: either(KINDS_OF_DAY, PARTS_OF_CALENDAR, OTHER_FESTIVALS, '[过这]几天'),
  clock: either(
    `(?<=点)[1-5][05](?![\\d路号])`,
    `(?!一点)${NUMBER}点(?!${POINTS})`,
    '半点',
    `[早晚](?![一两])${NUMBER}(?!${MEASURE}|[天\\d])`,
  ),
  part: either(`(?!午夜场)(?:${PERIOD_WORDS})`, SLIPPED_PART),
  sequence: either(
    '[到回出等][^ ,]{1,5}?[之以]?[前后](?![台端门])',
    '完[^ ,]{0,3}后',
    '(?<![天日号午上晚末一二三四五六])的时候',
  ),
  modifier: either(
    '[之以][前后]|过后|前后(?!端)|或者?|(?:提前|推迟)(?=[\\d半一两三]|$)|不是|倒数',
    `差${NUMBER}|(?:${NUMBER}|几)次`,
    '(?<=点)半|(?<=[点半分号\\d])后(?![台端门厨勤])|(?<=[周月天号])左右',
    '[改挪推延][到至]$',
    PLACE_TIME,
    PLACE,
  ),
  number: either('20\\d\\d年', LOOSE_FIGURES, LOOSE_NUMERAL),
}
const TIME_WORD = new RegExp(
  Object.entries(TIME_WORDS)
    .map(([kind, pattern]) => `(?<${kind}>${pattern})`)
    .join('|'),
  'gu',
)

/** The characters that place a time: which one, how near, on which side. A word made of them has no other use. */
const PLACING =
  /^[大上下本这那某每第最末初头首隔次翌当同前后底中内半整几近约个之以节假年月周天日早晚夜\d一二两三四五六七八九十]+$/
/** These leave the time as it is: 定一个明天的闹钟, 最晚周五. Numbers alone are judged with the other words of time. */
const NEUTRAL = /^(?:一?[个下]|最晚|大约|日本|[\d一二两三四五六七八九十]+)$/
/** A single character after a time begins the title far more often: 10点内审. */
const AFTER_TIME = /^(?:[之以过][前后内]|前[后夕]|左右|期间)$/
let segmenter: Intl.Segmenter | undefined

/** The words at the edges of a piece that modify the clause beside them, as 大 does 后天. */
function modifiers(line: string, piece: Stretch): TimeWord[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' })
  const words = Array.from(segmenter.segment(line.slice(piece.start, piece.end)), ({ segment, index }) => ({
    segment,
    start: piece.start + index,
    end: piece.start + index + segment.length,
  }))
  const leading = words.slice(0, 1).filter(({ segment }) => AFTER_TIME.test(segment))
  const trailing = words.slice(words.findLastIndex(({ segment }) => !PLACING.test(segment)) + 1)
  return [leading, piece.end < line.length ? trailing : []].flatMap((run) => {
    const [start, end] = [run[0]?.start, run.at(-1)?.end]
    if (start === undefined || end === undefined || NEUTRAL.test(line.slice(start, end))) return []
    return { start, end, kind: 'modifier' }
  })
}

function listedWords(line: string, piece: Stretch): TimeWord[] {
  // The search begins at `lastIndex`, and its patterns can look back at the clause before.
  TIME_WORD.lastIndex = piece.start
  return Array.from(line.slice(0, piece.end).matchAll(TIME_WORD), ({ 0: text, index, groups = {} }) => {
    const kind = Object.keys(groups).find((kind) => groups[kind]) as TimeWord['kind']
    return { start: index, end: index + text.length, kind }
  })
}

/** The words of time in a piece of the line that lies between its clauses. */
export function timeWords(line: string, piece: Stretch): TimeWord[] {
  const found = listedWords(line, piece)
  for (const word of modifiers(line, piece)) if (!found.some((other) => overlap(other, word))) found.push(word)
  return found
}
