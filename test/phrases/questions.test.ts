import { describe, expect, it } from 'vitest'
import type { TypedLine } from '../../shared/phrase'
import { linesOf, NOW, offered, read, rows, shown, slotsOf } from './reading'

/** Every job that the line can end as, with the first slot of each. No question may come twice on the way. */
function outcomes(line: TypedLine, given = {}, asked: string[] = []): string[] {
  const {
    job,
    questions: [question],
  } = offered(line.text, { ...line, ...given })
  const warnings = job.action.warnBefore ? ` -${job.action.warnBefore}` : ''
  const times = slotsOf(job, 2, given.nowMs).map(shown)
  if (!question) return [`${job.name}: ${times[0] ?? 'no time'}${times[1] ? ' …' : ''}${warnings}`]
  expect(asked, line.text).not.toContain(question.message)
  return question.readings.flatMap((reading) => outcomes(reading.line, given, [...asked, question.message]))
}

it.each(
  rows(`
    x by the last working day of the month | x: 01-29 09:00; x: 01-29 09:00 …
    x on the last friday of the month | x: 01-29 09:00 …; x: 01-29 09:00
    x by the 5th of the quarter | x: 04-05 09:00; x: 04-05 09:00 …
    x by the last working day of every month | x: 01-29 09:00 …
    x monthly on the last friday of the month | x: 01-29 09:00 …
    x on the last friday of the month until june 1 | x: 01-29 09:00 …
  `),
)('asks whether it repeats unless a word says so: %s', (text, wanted) => {
  expect(outcomes({ text }).join('; ')).toBe(wanted)
})

it.each(['ring grandad sunday teatime', 'sunday roast'])('offers the day that the title of %s names', (text) => {
  expect(outcomes({ text })[0]).toMatch(/: 01-17 /)
})

it('takes no address alone for a reminder, since it may be the secret one of a calendar', () => {
  expect(() => offered('https://example.org/private-8f3a/basic.ics')).toThrow(/calendar/)
  expect(offered('https://example.org/news tomorrow').job.action.link).toBe('https://example.org/news')
})

describe('an hour with no am or pm', () => {
  it.each(
    rows(`
      x at 9 | x: 01-13 21:00; x: 01-14 09:00
      x at 7:30 | x: 01-13 19:30; x: 01-14 07:30
      x friday at 5 | x: 01-15 17:00; x: 01-15 05:00
      x friday at 11 | x: 01-15 11:00; x: 01-15 23:00
      x every day at half past 8 | x: 01-14 08:30 …; x: 01-13 20:30 …
      x friday 7-9 | x: 01-15 07:00; x: 01-15 19:00
      x every 8 hours starting at 10 | x: 01-13 22:00 …; x: 01-14 10:00 …
      x friday 3pm, remind me the day before at 8 | x: 01-15 15:00 -1d7h; x: 01-15 15:00 -19h
      every monday at 6 $ sync | sync: 01-18 06:00 …; sync: 01-18 18:00 …
      明天7点 x | x: 01-14 07:00; x: 01-14 19:00
      book dinner tomorrow at 9 | book dinner: 01-14 09:00; book dinner: 01-14 21:00
    `),
  )('is asked about in %s, the likelier first', (text, wanted) => {
    expect(outcomes({ text }).join('; ')).toBe(wanted)
    expect(wanted).toContain(`: ${shown(slotsOf(offered(text).job, 1)[0])}`)
  })

  it.each(
    rows(`
      x friday at 4 | 01-15 16:00
      x friday at 12 | 01-15 12:00
      x friday at 07:15 | 01-15 07:15
      x friday evening at 7 | 01-15 19:00
      x today at 7 | 01-13 19:00
      x jan 13 at 7 | 01-13 19:00
      x every day at 8 and 8 | 01-13 20:00
      x friday 7-9pm | 01-15 19:00
      supper friday at 7 | 01-15 19:00
      morning run friday at 6 | 01-15 06:00
      周五7点吃晚饭 | 01-15 19:00
    `),
  )('is settled in %s', (text, first) => {
    const { job, questions } = offered(text)
    expect([shown(slotsOf(job, 1)[0]), questions]).toEqual([first, []])
  })

  it.each(['party', 'opera', 'alarm', 'wake up', 'drinks', 'go to bed', '看电影', '闹钟'])(
    'is not guessed from %s',
    (title) => {
      expect(outcomes({ text: `${title} friday at 7` })).toEqual([`${title}: 01-15 07:00`, `${title}: 01-15 19:00`])
    },
  )

  it('is as written where it has minutes and the locale writes 24 hours', () => {
    const given = { writes24Hours: () => true }
    expect(outcomes({ text: 'x friday at 5:40' }, given)).toEqual(['x: 01-15 05:40'])
    expect(outcomes({ text: 'dinner friday at 7:30' }, given)).toEqual(['dinner: 01-15 19:30'])
    expect(outcomes({ text: 'x friday at 7' }, given)).toHaveLength(2)
  })
})

it.each(
  rows(`
    buy milk | buy milk: 01-13 15:00; buy milk: 01-13 18:00; buy milk: 01-14 09:00; buy milk: no time
    买牛奶 | 买牛奶: 01-13 15:00; 买牛奶: 01-13 18:00; 买牛奶: 01-14 09:00; 买牛奶: no time
    buy milk today | buy milk: no time; buy milk: 01-13 15:00; buy milk: 01-13 18:00
    Ann's birthday 6 March, remind me a week before | Ann's birthday: 03-06 09:00 … -7d; Ann's birthday: 03-06 09:00 -7d
    our anniversary on friday | our anniversary: 01-15 09:00; our anniversary: 01-15 09:00 …
    Ann's birthday 6 March 1990 | Ann's birthday: 03-06 09:00 …
    birthday party 6 March 7pm | birthday party: 03-06 19:00
    buy a card for Ann's birthday tomorrow | buy a card for Ann's birthday: 01-14 09:00
    外婆生日 农历三月初八 | 外婆生日: 04-14 09:00 …; 外婆生日: 04-14 09:00
    3月8日买生日蛋糕 | 买生日蛋糕: 03-08 09:00
  `),
)('offers just these for %s', (text, wanted) => expect(outcomes({ text }).join('; ')).toBe(wanted))

it('offers no evening once it has begun', () => {
  expect(outcomes({ text: 'x tonight' }, { nowMs: NOW + 8 * 3_600_000 })).toEqual(['x: no time', 'x: 01-13 23:00'])
})

it.each(
  rows(`
    call Bob before 5 today | call Bob before 5: 01-13 16:00
    call Bob tomorrow after 5pm | call Bob after 5pm: 01-14 17:00
    buy bread tomorrow after work | buy bread after work: 01-14 18:00
    leave 2 hours before the flight tomorrow at 6pm | leave 2 hours before the flight: 01-14 16:00
    insulin 20 minutes before supper at 7 every day | insulin 20 minutes before supper: 01-13 18:40 …
    write notes the day after the wedding on june 5 | write notes the day after the wedding: 06-06 09:00
    arrive 15 min early friday 3pm | arrive 15 min early: 01-15 14:45
    remind me the evening before to pack on friday | pack: 01-14 18:00
    vet friday 3pm, remind me in good time | vet: 01-15 15:00 -1h
    vet friday 3pm 1 hour before | vet: 01-15 15:00 -1h
    haircut friday after next 3pm | haircut: 01-29 15:00
    review second friday 3pm | review: 02-12 15:00
    lay out clothes for the next day every night at 10 | lay out clothes for the next day: 01-13 22:00 …
    exam 14 june 28 | exam: 2028-06-14 09:00
    pay before friday 5pm | pay before friday 5pm: 01-15 16:00
    国庆节前最后一个工作日关电源 | 关电源: 09-30 09:00
    renew visa 5 March 29 | renew visa: 2029-03-05 09:00
    tomorrow morning book the table at 7pm | book the table at 7pm: 01-14 09:00
    read The Night Before Christmas tonight | read The Night Before Christmas: 01-13 21:00
    antibiotics tomorrow at 8am for 5 days | antibiotics: 01-14 08:00 …
    明天上午打印10点开会要用的材料 | 打印10点开会要用的材料: 01-14 09:00
    生日前一周买礼物 3月8日 | 生日前一周买礼物: 03-01 09:00
    周五下午3点看牙医，早点提醒我 | 看牙医: 01-15 15:00 -1h
    最后一个周五聚餐 | 聚餐: 01-29 09:00
    11月廿六签约 | 签约: 11-26 09:00
    晚上6点30包饺子 | 包饺子: 01-13 18:30
    八月十五赏月 | 赏月: 09-15 09:00
  `),
)('saves nothing unasked for %s, and offers what was meant', async (text, wanted) => {
  await expect(read(text)).rejects.toThrow()
  expect(outcomes({ text })).toContain(wanted)
})

// A line that says how often and not when is refused.
it.each(linesOf('unclear.txt').filter(([text]) => !text.includes('三次')))('asks nothing twice about %s', (text) => {
  expect(outcomes({ text }).length).toBeGreaterThan(0)
})
