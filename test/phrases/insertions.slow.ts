// Takes each known line and inserts words that change its time. The reading must change to match, or the line must ask.
import { describe, expect, it } from 'vitest'
import { draftPhrase } from '../../main/phrases/phrase'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { InvalidInput } from '../../shared/problem'
import { linesOf, NOW, optionsWith, shown, slotsOf } from './reading'

/** What the words must do to the line, if it does not ask. */
const changes = (before, after) => JSON.stringify({ ...after, name: '' }) !== JSON.stringify({ ...before, name: '' })
/** "The 3rd friday" may be the coming one, but it must have left the title. */
const picks = (before, after) => changes(before, after) || after.name === before.name
const wallMs = (ms) => Date.parse(`${/^\d{4}/.test(shown(ms)) ? '' : '2027-'}${shown(ms).replace(' ', 'T')}Z`)
const movesBy = (ms) => (before, after) => {
  const own = slotsOf(before, 40).map(wallMs)
  const [first] = slotsOf(after, 1).map(wallMs)
  return own.includes(first - ms) || first - ms < own[0] || warnsAhead(-ms)(before, after)
}
const addsTime = (time) => (_, after) =>
  slotsOf(after, 30).some((ms) => shown(ms).endsWith(time)) || after.schedule.timeZone
const warnsAhead = (ms?) => (before, after) => {
  const length = ms && (ms % DAY_MS === 0 ? `${ms / DAY_MS}d` : `${ms / MINUTE_MS}m`)
  const isSameTime = JSON.stringify(after.schedule) === JSON.stringify(before.schedule)
  return isSameTime && (length ? after.action.warnBefore?.includes(length) : after.action.warnBefore?.length)
}

/** The place is before the line's time, after it, at the start of the title, or at the end of the line. */
const INSERTIONS = {
  'everyday.txt': [
    ['before', 'not ', changes],
    ['before', 'the previous ', changes],
    ['before', 'alternate ', changes],
    ['before', 'the 3rd ', picks],
    ['before', 'second to last ', picks],
    ['before', 'the penultimate ', picks],
    ['before', '2 days before ', movesBy(-2 * DAY_MS)],
    ['before', '20 minutes after ', movesBy(20 * MINUTE_MS)],
    ['before', 'the night before ', changes],
    ['title', '20 minutes before ', movesBy(-20 * MINUTE_MS)],
    ['title', 'a week ahead of ', movesBy(-7 * DAY_MS)],
    ['title', 'the day after ', movesBy(DAY_MS)],
    ['after', ' and 11:40pm', addsTime('23:40')],
    ['after', ' or 11:40pm', addsTime('23:40')],
    ['after', ' 20 minutes early', movesBy(-20 * MINUTE_MS)],
    ['end', ', again at 11:40pm', addsTime('23:40')],
    ['end', ', the evening before', changes],
    ['end', ', remind me 20 minutes before', warnsAhead(20 * MINUTE_MS)],
    ['end', ', remind me the night before', warnsAhead()],
    ['end', ', remind me with time to spare', warnsAhead()],
  ],
  'chinese.txt': [
    ['before', '不是', changes],
    ['before', '上一个', changes],
    ['before', '某个', changes],
    ['before', '第三个', changes],
    ['before', '最后一个', changes],
    ['before', '节后', changes],
    ['before', '提前两天', movesBy(-2 * DAY_MS)],
    ['after', '前20分钟', movesBy(-20 * MINUTE_MS)],
    ['after', '的前一天', movesBy(-DAY_MS)],
    ['after', '之后一小时', movesBy(HOUR_MS)],
    ['after', '和晚上11点40分', addsTime('23:40')],
    ['after', '或晚上11点40分', addsTime('23:40')],
    ['end', '，还有晚上11点40分', addsTime('23:40')],
    ['end', '，提前20分钟提醒我', warnsAhead(20 * MINUTE_MS)],
    ['end', '，头天晚上提醒我', warnsAhead()],
    ['end', '，走之前提醒我', warnsAhead()],
  ],
}

/** The inserted words have joined the title's own, as a "for" or a "to" before them shows, or have made no sentence. */
const NOT_ABOUT_THE_TIME = [
  'Call the plumber the 3rd first thing tomorrow',
  'email Priya the 3rd first thing monday morning',
  'alarm for the night before 6:15am',
  'interview second to last Mon 18 Jan 2pm',
  'board meeting second to last Tue Feb 2 2027 10:00:00',
  '泡面上一个3分钟',
]

/** Undefined where the line is refused, or cannot be saved until a question is answered. */
function saved(text: string) {
  try {
    // Trying each answer would take most of the time, and only a line that is saved can be saved wrongly.
    const questions = []
    const phrase = draftPhrase({ text }, optionsWith(), questions)
    return questions.some(({ refusal }) => refusal) ? undefined : phrase
  } catch (error) {
    if (error instanceof InvalidInput) return undefined
    throw error
  }
}

describe.each(Object.entries(INSERTIONS))('a line of %s', (file, insertions) => {
  it('changes to match what is inserted, or asks', () => {
    const wrong = []
    let followed = 0
    for (const [text] of linesOf(file)) {
      const before = saved(text)
      const time = before?.marks.filter(({ role }) => role === 'time')
      if (!before) continue
      const places = {
        before: time[0].start,
        after: time.at(-1).end,
        title: text.indexOf(before.job.name),
        end: text.length,
      }
      for (const [place, words, matches] of insertions) {
        const at = places[place]
        const line = text.slice(0, at) + words + text.slice(at)
        const after = at < 0 ? undefined : saved(line)?.job
        if (after && matches(before.job, after)) followed++
        else if (after && !NOT_ABOUT_THE_TIME.includes(line))
          wrong.push(`${line} => ${after.name} | ${slotsOf(after, 2, NOW).map(shown)}`)
      }
    }
    expect(wrong).toEqual([])
    // Asking about everything would pass too.
    expect(followed).toBeGreaterThan(4 * linesOf(file).length)
  })
})
