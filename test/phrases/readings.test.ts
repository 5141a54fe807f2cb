import { describe, expect, it } from 'vitest'
import { read } from './reading'

async function marked(text: string) {
  return (await read(text)).marks.map(({ start, end, role }) => `${role}: ${text.slice(start, end)}`)
}

describe('commands', () => {
  it.each([
    ['at 5pm $ echo "a $ b"   every day ', 'echo "a $ b"   every day'],
    ['every weekday, 18:00   $\tgit push && say “Done”', 'git push && say “Done”'],
    ['at 5pm $ 7z a docs.7z docs', '7z a docs.7z docs'],
    ['at startup $ ~/bin/tunnel', '~/bin/tunnel'],
  ])('takes the command of %s as typed', async (text, command) => {
    expect(await read(text)).toMatchObject({ reading: 'command', job: { action: { kind: 'script', command } } })
  })

  it.each([
    'clean up at 5pm $ rm -r tmp',
    'remind me at 5pm $ rm -r tmp',
    'tomorrow 20 $ for the club',
    'every saturday $ 15 for the window cleaner',
    'tomorrow $ 5.50 for parking',
    'at 5pm $rm -r tmp',
    'at 5pm pay 3$ now',
    '$ rm -r tmp at 5pm',
    'at 5pm "x" $ rm -r tmp',
  ])('finds no command in %s', async (text) => {
    expect((await read(text)).job.action.kind).toBe('reminder')
  })

  it('reads the hours of a command as they are written', async () => {
    expect((await read('every day at 2:30 $ sync')).job.schedule).toMatchObject({ expression: '30 2 * * *' })
    expect((await read('every day at 2:30 tea')).job.schedule).toMatchObject({ expression: '30 14 * * *' })
  })
})

describe('run NAME', () => {
  it.each([
    ['in 2h run Backup', 'Backup'],
    ['Run backup tomorrow at 2am', 'Backup'],
    ['run Daily report in 5 min', 'Daily report'],
    ['at 6pm run Friday sync at 5', 'Friday sync at 5'],
    ['run "Backup" at 6pm', 'Backup'],
  ])('reads %s as one more run', async (text, name) => {
    expect(await read(text)).toMatchObject({ reading: 'run', target: { name }, alternative: { reading: 'reminder' } })
    const other = await read(text, { reading: 'reminder' })
    expect(other).toMatchObject({ reading: 'reminder', alternative: { reading: 'run' } })
    expect(other.target).toBeUndefined()
  })

  it.each(['in 2h run errands', 'in 2h run Backup twice over', 'do not run Backup in 2h', 'every day at 9 run Backup'])(
    'reads %s as a reminder only',
    async (text) => {
      const { reading, target, alternative } = await read(text)
      expect([reading, target, alternative]).toEqual(['reminder', undefined, undefined])
      await expect(read(text, { reading: 'run' })).rejects.toThrow('An extra run needs')
    },
  )

  it('reminds where it was asked to remind', async () => {
    expect(await read('remind me to run Backup in 2h')).toMatchObject({
      reading: 'reminder',
      alternative: { reading: 'run' },
    })
  })
})

it('marks the words that were read', async () => {
  expect(await marked('🎉 İ tomorrow party at 5pm, UTC')).toEqual(['time: tomorrow', 'time: at 5pm', 'time: UTC'])
  expect(await marked('send monthly report friday 3pm')).toEqual(['title: monthly', 'time: friday', 'time: 3pm'])
  expect(await marked('in 5 min $ ls ')).toEqual(['time: in 5 min', 'command: $ ls'])
})

it.each([
  ['x at 9', 'Read “9” as 21:00. Add “am” for the other.'],
  ['x feb 14 at 6:30', 'Read “6:30” as 06:30. Add “pm” for the other.'],
  ['每天6点跑步', 'Read “6点” as 18:00. Add “早上” for the other.'],
  ['x friday', 'No time was given, so it is 09:00.'],
  ['x next friday 3pm', 'Read “next friday” as Friday 22 January 2027.'],
  ['x on 3/4 at 3pm', 'Read “3/4” as Saturday 3 April 2027.'],
  ['x jan 5 3pm', 'Read “jan 5” as Wednesday 5 January 2028.'],
  ['read the daily news at 10am', 'Kept “daily” in the title.'],
])('tells the choice made for %s', async (text, note) => {
  expect((await read(text)).notes).toEqual([note])
})

it('orders a numeric date as the machine does', async () => {
  expect((await read('x on 3/4', { isDayFirst: () => false })).job.schedule).toEqual({
    kind: 'once',
    at: '2027-03-04T09:00',
  })
})

it('keeps a link, and a title too long for a name', async () => {
  const title = `${'word '.repeat(150)}https://example.org/a?b=1`
  const { job } = await read(`${title} in 5 min`)
  expect(job.action).toMatchObject({ kind: 'reminder', message: title, link: 'https://example.org/a?b=1' })
})
