import { afterEach, beforeEach, expect, it } from 'vitest'
import { Product } from '../support/product'

let product: Product
beforeEach(() => void (product = new Product({ TZ: 'Europe/Berlin', LC_ALL: 'en_GB.UTF-8' })))
afterEach(() => product.dispose())

const instants = (texts: string[]) => texts.map((text) => new Date(text).toISOString())

it('previews dates of each form in the zone that is asked for, and pins that zone', async () => {
  const line = 'call tomorrow and next monday and march 14 and 3/4 and 2027-05-06 at 8am'
  const { job, next } = await product.json([
    'add',
    line,
    '--dry-run',
    '--tz',
    'America/New_York',
    '--from',
    '2027-01-13T13:00Z',
  ])
  expect(job).toMatchObject({ name: 'call', schedule: { timeZone: 'America/New_York' } })
  expect(instants(next)).toEqual(
    instants(['2027-01-14T13:00Z', '2027-01-18T13:00Z', '2027-03-14T12:00Z', '2027-04-03T12:00Z', '2027-05-06T12:00Z']),
  )
})

it('saves a line as an ordinary job that follows the machine’s zone', async () => {
  await product.json(['add', 'stand up every 30 min weekdays 9-17'])
  const [job] = await product.json(['list'])
  expect(job).toMatchObject({ name: 'stand up', lateLimit: '10m', action: { kind: 'reminder' } })
  expect(job.schedule.timeZone).toBeUndefined()
})

it('gives a reminder made of options the defaults of Settings, and lists what its words leave open', async () => {
  await product.json(['settings', 'sound', 'true'])
  await product.json(['settings', 'nagEvery', '5m'])
  const { job, questions } = await product.json(['add', '--name', 'Pill', '--when', 'every friday at 7'])
  expect(job.action).toEqual({ kind: 'reminder', sound: true, nagEvery: '5m' })
  expect(questions).toEqual(['Is “7” in the morning or in the evening?'])
  const script = await product.json(['add', '--name', 'Sync', '--cron', '0 9 * * *', '--command', 'true'])
  expect(script.job.action).toEqual({ kind: 'script', command: 'true' })
})

it('adds one run of a job and leaves its schedule alone', async () => {
  const { job } = await product.json(['add', '--name', 'Backup', '--cron', '30 2 * * *', '--command', 'true'])
  const { next } = await product.json(['add', 'in 2h run backup'])
  const jobs = await product.json(['list'])
  expect(jobs).toHaveLength(1)
  expect(jobs[0]).toMatchObject({ schedule: job.schedule, state: { extra: [{ due: next[0] }] } })
  expect(Date.parse(next[0]) - Date.now()).toBeGreaterThan(115 * 60_000)
})

it('refuses with the reason, and saves nothing', async () => {
  const { status, stderr } = await product.run(['add', 'party every feb 30'])
  expect([status, stderr]).toEqual([2, expect.stringContaining('no such date')])
  expect(await product.json(['list'])).toEqual([])
})

it('refuses a line in doubt, also in a dry run, and saves it once the word is quoted', async () => {
  for (const more of [[], ['--dry-run']]) {
    const { status, stderr } = await product.run(['add', 'say no every day at 9am', ...more])
    expect([status, stderr]).toEqual([2, expect.stringContaining('quotation marks: "no"')])
  }
  await product.json(['add', 'say "no" every day at 9am'])
  expect(await product.json(['list'])).toMatchObject([{ name: 'say no' }])
})

it('takes the likelier hour and repeat with no terminal, and lists what it would have asked', async () => {
  const line = "Ann's birthday 6 March at 8"
  const questions = ['Does it repeat every year?', 'Is “8” in the morning or in the evening?']
  for (const more of [['--dry-run'], ['--tag', 'family'], []])
    expect(await product.json(['add', line, ...more])).toMatchObject({
      job: { schedule: { expression: '0 8 6 3 *' } },
      questions,
    })
  expect((await product.json(['add', 'train friday at 7:15', '--dry-run'])).questions).toEqual([])
})

it('pays on the day before where the last working day is a holiday', async () => {
  await product.json(['exclusions', 'add', 'Holidays', '2027-01-29'])
  const line = 'pay last working day of every month except holidays'
  const { next } = await product.json(['add', line, '--dry-run', '--from', '2027-01-13', '--count', '2'])
  expect(instants(next)).toEqual(instants(['2027-01-28T08:00Z', '2027-02-26T08:00Z']))
})
