import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { movableMarks } from '../../main/phrases/offers'
import { InvalidInput } from '../../shared/problem'
import { offered, optionsWith, read, rows } from './reading'

const markOf = (text: string, words: string, choices = []) =>
  movableMarks(offered(text, { choices }), { text, choices }, optionsWith()).find(
    ({ start, end }) => text.slice(start, end) === words,
  )!

const WORDS = {
  days: 'monday,tue,fridays,sat,weekend,weekends,weekday,weekdays,weeknights,today,tonight,yesterday,holidays',
  months: 'january,feb,march,april,may,june,sept,december',
  ordinals: '1st,2nd,17th,31st,third,twelfth,last',
  numbers: '3,7,17,30,seven,1530,2028,4.15,3-4',
  parts: 'morning,afternoon,evening,night,mornings,noon,midnight,pm',
  repeats: 'every,each,daily,weekly,monthly,yearly,hourly,nightly,twice,biweekly,other,alternate',
  negations: 'no,not,never,except,excluding,without,skip,unless,until,before,after',
  misspellings: 'firday,wensday,thrusday,febuary,tomorrw,tonigt,mornign,evning,weekdys,evry,dialy,montly',
}
const SCHEDULES =
  'tomorrow,tomorrow at 9am,friday 3pm,at 5pm,in 20 min,on march 3,on the 20th at 8:15pm,next week,every day,' +
  'every day at 9am,every monday,every weekday at 7:30am,every 2 hours,every other friday at 6pm,every month on the 5th'

describe('a word of time beside a schedule', () => {
  /** A part of the day is explained by a time in it, as in "movie night friday 8pm". With no time it is 09:00. */
  const agrees = (word: string, schedule: string) =>
    word === 'morning'
      ? !/pm|min|hours/.test(schedule)
      : /^(?:afternoon|evening|night)$/.test(word) && schedule.includes('pm')

  it('changes the reading or raises doubt', async () => {
    const word = fc.constantFrom(...Object.values(WORDS).join().split(','))
    const schedule = fc.constantFrom(...SCHEDULES.split(','))
    const shape = fc.constantFrom('T W S', 'T S W', 'T S, W', 'T W, S', 'T S (W)')
    const title = fc.constantFrom('water plants', 'Call the bank', '喝水')
    const property = fc.asyncProperty(word, schedule, shape, title, async (W, S, form, T) => {
      const line = form.replace(/[TWS]/g, (letter) => ({ T, W, S })[letter]!)
      const outcome = await read(line).catch((error) =>
        error instanceof InvalidInput ? undefined : Promise.reject(error),
      )
      // A word that was read, and so left the title, was not overlooked.
      if (outcome && outcome.job.name !== T && !agrees(W, S))
        expect(outcome.job.schedule, line).not.toEqual((await read(`${T} ${S}`)).job.schedule)
    })
    await fc.assert(property, { seed: 2027, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) })
  })

  it.each(
    rows(`
      take pill every day at 9am sans weekends | weekends
      take pill every day at 9am weekends optional | weekends
      take pill every day at 9am not when travelling | not when travelling
      mow every saturday in winter | winter
      antibiotics for 7 days at 8am | for 7 days
      take daily vitamins at 8am | daily
      weekly review tomorrow 4pm | weekly
      call mum friday lunch at 1 | friday
      at 9am pay rent march | march
      meeting 3 tomorrow | 3
      dentist friday 3pm 1 hour before | 1 hour before
      call evening tomorrow at 9am | evening
      dentist tom 3pm | tom
      bake sale nest tuesday | nest
      feed cat at 6pm when I'm home | when I'm home
      call Raj 10am Sydney | Sydney
    `),
  )('%s', async (text, words) => {
    expect(markOf(text, words).role).toBe('doubt')
    await expect(read(text)).rejects.toThrow(`quotation marks: "${words}"`)
    const quoted = await read(text.replace(new RegExp(`\\b${words}\\b`), `"${words}"`))
    expect(quoted.job.name).toContain(words)
  })
})

describe('settling a doubt', () => {
  it.each([
    [
      'dentist 17 at 10:00',
      ['“dentist”: Once, on 17 January 2027 at 10:00', '“dentist 17”: Once, on 13 January 2027 at 22:00'],
    ],
    [
      'meeting 3 tomorrow',
      ['“meeting”: Once, on 14 January 2027 at 15:00', '“meeting 3”: Once, on 14 January 2027 at 09:00'],
    ],
    ['gym firday 3pm', ['“gym”: Once, on 15 January 2027 at 15:00', '“gym firday”: Once, on 13 January 2027 at 15:00']],
    [
      'take daily pills at 8am',
      ['“take pills”: Every day at 08:00', '“take daily pills”: Once, on 14 January 2027 at 08:00'],
    ],
    [
      'call Raj 10am Sydney',
      [
        '“call Raj”: Once, on 14 January 2027 at 10:00 (Australia/Sydney)',
        '“call Raj Sydney”: Once, on 14 January 2027 at 10:00',
      ],
    ],
    ['say no tomorrow', ['“say no”: Once, on 14 January 2027 at 09:00']],
  ])('offers the readings of %s, and each can be saved', async (text, labels) => {
    const [{ readings }] = offered(text).questions
    expect(readings.map(({ label, description }) => `${label}: ${description}`)).toEqual(labels)
    for (const { label, line } of readings) expect(label).toBe(`“${(await read(line.text, line)).job.name}”`)
  })

  it('moves a word into the title and back', () => {
    const text = 'watch friday at 8pm'
    const inTitle = markOf(text, 'friday').moved
    expect(offered(text, { choices: inTitle }).job).toMatchObject({
      name: 'watch friday',
      schedule: { at: '2027-01-13T20:00' },
    })
    expect(offered(text, { choices: markOf(text, 'friday', inTitle).moved }).job).toEqual(offered(text).job)
  })

  it('offers no move that leaves the line without a time', () => {
    expect(markOf('tea in 5 min', 'in 5 min').moved).toBeUndefined()
  })

  it.each([
    [[{ start: 3, end: 99, role: 'title' }]],
    [[{ start: 2, end: 2, role: 'time' }]],
    [
      [
        { start: 0, end: 3, role: 'title' },
        { start: 1, end: 2, role: 'time' },
      ],
    ],
  ])('refuses choices that do not fit the line: %j', (choices) =>
    expect(read('tea in 5 min', { choices })).rejects.toThrow('do not fit'),
  )
})
