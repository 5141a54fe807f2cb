import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { InvalidInput } from '../../shared/problem'
import { read, rows } from './reading'

it.each(
  rows(`
    buy 3 apples | No time was found
    send monthly report | No time was found
    send monday report | No time was found
    look at 3 flats | No time was found
    call May | No time was found
    do it now | No time was found
    walk for 30 minutes | No time was found
    $ echo hi | No time was found
    x on april 31 | no such date
    x on feb 29 2027 | no such date
    x 32 jan at 5pm | no such date
    x on 2027-13-01 | no such date
    x on 13/13 | no such date
    x every feb 30 | no such date
    x every 32nd | no such day
    x on the 5th monday of next month | no such day
    x every 6th monday of the month | no such day
    x monday march 5 | Friday 5 March 2027
    x monday the 15th | Friday 15 January 2027
    x at 24:30 | no such time
    x tomorrow at 9:60 | no such time
    x tomorrow at 9:5 | no such time
    x every day at 26:00 | no such time
    x at 13am | no such time
    x at 25 | no such time
    x today at 9am | has passed
    x jan 13 | Add a time
    x this morning | has passed
    x last friday | has passed
    x 2 hours ago | has passed
    x jan 5 2020 | has passed
    x in 0 min | has passed
    x every day until yesterday | ends before
    x every 0 minutes | at least one second
    x every day 0 times | at least once
    x in 99999999999999999999 years | 100 years
    x every 1.5 months | cannot be split
    x twice a day | Say when
    x 3 times a week at 7am | Say when
    x every monday at 9am and friday at 5pm | do not make one schedule
    x tomorrow friday | do not make one schedule
    x tomorrow or friday | do not make one schedule
    x at 3pm or 4pm | do not make one schedule
    x tomorrow in 10 min | do not make one schedule
    x every day every week | do not make one schedule
    x every 3 days on monday | do not fit
    x every month on monday | do not fit
    water the plants every full moon at 9pm | not understood
    x every few days at 9am | not understood
    x every other at 9am | not understood
    x every mondya at 9am | not understood
    x evry monday | not understood
    x tomorrow at 9am every | not understood
    x every day at 9am until I am well | not understood
    x every day at 9am except dec 25 | not understood
    x every day except when it rains | not understood
    x every monday and | not understood
    x tomorrow at | not understood
    x friday after next | not understood
    x 20 and 27 january | not understood
    x bimonthly at 9am | not understood
    x tomorrow 3pm GMT+5:30 | not a time zone
    x tomorrow 3pm WAT | not a time zone
    x every day after lunch | no definite time
    x before friday 5pm | not understood
    x tomorrow after 5pm | not understood
    x tomorrow at 5pm/later | not understood
    x firday at 3pm | looks like “friday”
    x tomorrow at sunset | no definite time
    x in a few days at 9am | no definite time
    x on payday at 9am | no definite time
    x in march | Name a day
    x every weekday except holidays | no list of days off
    x every monday except monday | leave no day
    x at 9am except sunday | needs a schedule that repeats
    in 5 min $ | Type a command
    on feb 30 $ echo hi | no such date
  `),
)('refuses %s', async (text, reason) => {
  const outcome = await read(text).then(
    ({ job }) => JSON.stringify(job),
    (error) => (error instanceof InvalidInput ? error.message : error),
  )
  expect(outcome).toContain(reason)
})

// Each of these model-written lines says something about time that no schedule would show.
it.each(rows(readFileSync(new URL('unclear.txt', import.meta.url), 'utf8')))('does not save %s', (text) =>
  expect(read(text)).rejects.toThrow(InvalidInput),
)
