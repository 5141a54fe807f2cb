import fc from 'fast-check'
import { expect, it } from 'vitest'
import { unlessRefused } from '../../main/phrases/line'
import { compileSchedule } from '../../main/schedule/compile'
import { jobSchema } from '../../shared/job'
import { LIMITS } from '../../shared/limits'
import { InvalidInput } from '../../shared/problem'
import { validate } from '../../shared/validate'
import { NOW, offered, read } from './reading'

const PIECES = (
  'every,every,each,other,in,in,at,at,on,of,the,and,to,from,until,starting,for,except,next,last,this,between,before,' +
  'times,a,half,past,day,days,week,weeks,month,year,hour,min,s,weekday,weekend,working day,mon,friday,sundays,feb,may,' +
  'tomorrow,today,tonight,morning,night,noon,midnight,daily,monthly,hourly,twice,first,second,31st,0th,0,1,2,5,12,24,' +
  '29,60,1.5,99999,9am,12pm,23:59,24:00,0:00:30,9-17,22-6,:15,3/4,2027-02-28,9999-12-31,0000-01-01,UTC,UTC+99,EST,' +
  'every day,every 30 min,every 7 min,every 2 weeks,every month,every year,at 9am,for 3 days,end of,$,run Backup,",' +
  'remind me,the night,after,urgent,timer,birthday,tea,喝水,🎉,-'
).split(',')
const ZONES = ['Europe/Berlin', 'America/Sao_Paulo', 'Australia/Lord_Howe', 'Pacific/Kiritimati', 'UTC']

const soup = fc.array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(' ', ' ', ' ', ' ', ' ', ', ', '')), {
  maxLength: 8,
})
const lines = fc.oneof(
  { weight: 12, arbitrary: soup.map((pieces) => pieces.flat().join('')) },
  { weight: 1, arbitrary: fc.string({ unit: 'grapheme' }).map((text) => `${text.replaceAll('\0', '')} tomorrow`) },
)

/** Either a clear refusal, or a valid job with a time still to come and marks that lie in order within the line. */
async function expectSound(text: string, zone: string, nowMs: number) {
  const phrase = await read(text, { zone, nowMs }).catch((error) => {
    if (!(error instanceof InvalidInput)) throw error
    expect(error.message).not.toMatch(/undefined|NaN/)
  })
  if (!phrase) return false
  const { schedule } = validate(jobSchema, phrase.job)
  const next = compileSchedule(schedule, { zone, anchorMs: nowMs, seed: '', exclusionSets: [] }).next(nowMs)
  if (phrase.questions[0]?.message !== 'When today?') expect(next, text).toBeGreaterThan(nowMs)
  const edges = [0, ...phrase.marks.flatMap(({ start, end }) => [start, end]), text.length]
  expect(edges).toEqual(edges.toSorted((a, b) => a - b))
  if (phrase.reading === 'command') expect(text).toMatch(/\s\$\s/)
  return true
}

it('gives any line a sound job or a clear refusal', async () => {
  const numRuns = Number(process.env.FUZZ_RUNS ?? 3000)
  const nows = fc.integer({ min: 0, max: 400 * 24 * 60 }).map((minutes) => NOW + minutes * 60_000 + 123)
  let jobs = 0
  const property = fc.asyncProperty(lines, fc.constantFrom(...ZONES), nows, async (text, zone, nowMs) => {
    jobs += Number(await expectSound(text, zone, nowMs))
  })
  await fc.assert(property, { seed: 2027, numRuns })
  expect(jobs).toBeGreaterThan(numRuns / 10)
})

it('can save every answer that it offers', () => {
  const property = fc.property(lines, (text) => {
    const readings = unlessRefused(() => offered(text))?.questions.flatMap((question) => question.readings) ?? []
    for (const { line } of readings) validate(jobSchema, offered(line.text, line).job)
  })
  fc.assert(property, { seed: 2027, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) / 15 })
})

it('never loses a word that is not about time', async () => {
  const title = fc.array(fc.constantFrom('buy', 'Zoë', '喝水', '#home', 'B-52', '$20', 'R&D', '<b>', 'x2y'), {
    minLength: 1,
  })
  const time = fc.constantFrom(
    'in 5 min',
    'tomorrow 3 PM',
    'on March 30',
    'every other friday at 7am',
    'every hour 9-17',
  )
  const property = fc.asyncProperty(title, time, fc.nat(), async (words, when, place) => {
    const { job } = await read(words.toSpliced(place % (words.length + 1), 0, when).join(' '))
    expect(job.name).toBe(words.join(' '))
  })
  await fc.assert(property, { seed: 2027, numRuns: 300 })
})

it.each([
  ' ',
  '1 ',
  '1',
  'a',
  '"',
  "'a ",
  'every ',
  'mon ',
  '9am ',
  '1st and ',
  '1st mon and ',
  'run ',
  'tomorrow x ',
  'jan 1 and ',
  ', ',
])('ends on a longest line of %j', async (piece) => {
  const text = piece.repeat(LIMITS.phraseLength).slice(0, LIMITS.phraseLength - 20)
  for (const line of [`${text} in 5 min`, `every day ${text}`]) await expectSound(line, 'UTC', NOW)
})
