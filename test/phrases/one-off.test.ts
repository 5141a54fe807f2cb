import { describe, it } from 'vitest'
import { expectReading, rows } from './reading'

const check = (table: string) => it.each(rows(table))('%s', (text, name, times) => expectReading(text, name, times))

describe('delays', () =>
  check(`
    kettle in 4 min | kettle | 01-13 14:04
    in 5 min | Timer | 01-13 14:05
    eggs in 45 seconds | eggs | 01-13 14:00:45
    pasta in 8m30s | pasta | 01-13 14:08:30
    laundry in 1h30 | laundry | 01-13 15:30
    laundry in 1h 30m | laundry | 01-13 15:30
    laundry in 1 hour and 15 minutes | laundry | 01-13 15:15
    dough in an hour and a half | dough | 01-13 15:30
    dough in two and a half hours | dough | 01-13 16:30
    dough in 1.5 hours | dough | 01-13 15:30
    dough in a quarter of an hour | dough | 01-13 14:15
    dough in forty-five minutes | dough | 01-13 14:45
    leave in a couple of hours | leave | 01-13 16:00
    in a minute stir | stir | 01-13 14:01
    oven 25 minutes from now | oven | 01-13 14:25
    oven after 10 mins | oven | 01-13 14:10
    oven +10m | oven | 01-13 14:10
    tea 5 min | tea | 01-13 14:05
    set a timer for 12 minutes | Timer | 01-13 14:12
    10 min timer | Timer | 01-13 14:10
    check in in 20 min | check in | 01-13 14:20
    chase invoice in a week | chase invoice | 01-20 14:00
    chase invoice in 2 weeks' time | chase invoice | 01-27 14:00
    chase invoice in a fortnight | chase invoice | 01-27 14:00
    chase invoice in 3 business days | chase invoice | 01-18 14:00
    chase invoice in 2 days at 10am | chase invoice | 01-15 10:00
    chase invoice in 1 day 2 hours | chase invoice | 01-14 16:00
    chase invoice in 2 weeks on friday | chase invoice | 01-29 09:00
    dentist in 6 months | dentist | 07-13 14:00
    renew in a year | renew | 2028-01-13 14:00
    across the clock change in 90 days | across the clock change | 04-13 14:00
  `))

describe('days and times', () =>
  check(`
    bins tomorrow | bins | 01-14 09:00
    bins tmrw 7am | bins | 01-14 07:00
    bins tommorow 7am | bins | 01-14 07:00
    BINS TOMORROW AT 7 A.M. | BINS | 01-14 07:00
    bins the day after tomorrow | bins | 01-15 09:00
    bins tonight | bins | 01-13 21:00
    bins tonight at 8 | bins | 01-13 20:00
    bins at 8 tonight | bins | 01-13 20:00
    comet tonight at 2 | comet | 01-14 02:00
    bins this evening | bins | 01-13 18:00
    bins tomorrow morning | bins | 01-14 09:00
    tomorrow afternoon call Sam | call Sam | 01-14 15:00
    bins tomorrow evening at 7 | bins | 01-14 19:00
    flight tomorrow at 5 in the morning | flight | 01-14 05:00
    flight at 6 tomorrow morning | flight | 01-14 06:00
    call today at 5 | call | 01-13 17:00
    call at 9 | call | 01-13 21:00
    call at 1 | call | 01-14 13:00
    call at 12:30 | call | 01-14 12:30
    call at 7:30 | call | 01-13 19:30
    call at 9:30 | call | 01-13 21:30
    call tomorrow lunchtime | call | 01-14 12:00
    call 2027-02-01T10:00:00Z | call | 02-01 11:00
    call 2027-02-01T10:00+05:00 | call | 02-01 06:00
    call tomorrow 3pm -0500 | call | 01-14 21:00
    call next march 5 | call | 03-05 09:00
    call on jan 20, 27 and 29 at 5pm | call | 01-20 17:00, 01-27 17:00, 01-29 17:00
    call on jan 20 and feb 3 | call | 01-20 09:00, 02-03 09:00
    call at 8am | call | 01-14 08:00
    call at 09:30 | call | 01-14 09:30
    call at 2:30 | call | 01-13 14:30
    call 5pm | call | 01-13 17:00
    call @5p | call | 01-13 17:00
    call at 5.30pm | call | 01-13 17:30
    call at 1730 | call | 01-13 17:30
    call at 17h30 | call | 01-13 17:30
    call at five | call | 01-13 17:00
    call at 4 o'clock | call | 01-13 16:00
    call at half past four | call | 01-13 16:30
    call at quarter to 6pm | call | 01-13 17:45
    call at 12am | call | 01-14 00:00
    call at 12pm | call | 01-14 12:00
    call at midnight | call | 01-14 00:00
    essay friday at midnight | essay | 01-16 00:00
    report by eod | report | 01-13 17:00
    call tomorrow at 3 | call | 01-14 15:00
    call tomorrow at 9 | call | 01-14 09:00
    call tomorrow 10 | call | 01-14 10:00
    call at 3pm tomorrow | call | 01-14 15:00
    call tomorrow, 3pm. | call | 01-14 15:00
    call (tomorrow at 3pm) | call | 01-14 15:00
    tomorrow 3pm: call | call | 01-14 15:00
    tomorrow 3pm - call | call | 01-14 15:00
    meeting tomorrow 3-4pm | meeting | 01-14 15:00
    meeting tomorrow from 10am to 2pm | meeting | 01-14 10:00
    gym monday | gym | 01-18 09:00
    gym on Thurs at 18:30 | gym | 01-14 18:30
    gym wednesday 3pm | gym | 01-13 15:00
    gym wednesday 1pm | gym | 01-20 13:00
    gym this friday | gym | 01-15 09:00
    gym next monday at 9am | gym | 01-18 09:00
    gym next wednesday | gym | 01-20 09:00
    gym friday next week | gym | 01-22 09:00
    gym next week on tuesday at 7pm | gym | 01-19 19:00
    gym next week | gym | 01-20 09:00
    gym next month | gym | 02-13 09:00
    gym a week from friday | gym | 01-22 09:00
    gym this weekend | gym | 01-16 09:00
    brunch sun 11am | brunch | 01-17 11:00
    brunch on sat | brunch | 01-16 09:00
    pay by friday | pay | 01-15 09:00
    tax April 15th | tax | 04-15 09:00
    tax on the 15th of April at 4pm | tax | 04-15 16:00
    tax Apr. 15, 2028 | tax | 2028-04-15 09:00
    tax 15 april 2028 14:00 | tax | 2028-04-15 14:00
    tax on april the first | tax | 04-01 09:00
    tax thursday, april 15 at noon | tax | 04-15 12:00
    tax 2027-04-15 | tax | 04-15 09:00
    tax 2027-04-15 16:20 | tax | 04-15 16:20
    tax 2027-04-15T16:20 | tax | 04-15 16:20
    tax 15.4.2027 | tax | 04-15 09:00
    tax on 4/15 | tax | 04-15 09:00
    tax 3/4 at 10am | tax | 04-03 10:00
    cards jan 5 | cards | 2028-01-05 09:00
    leap party feb 29 | leap party | 2028-02-29 09:00
    rent on the 1st | rent | 02-01 09:00
    rent on the 20th at 5pm | rent | 01-20 17:00
    rent on the 3rd of next month | rent | 02-03 09:00
    rent on the 30th of next month | rent | 02-28 09:00
    call Bob first business day of next week | call Bob | 01-18 09:00
    defrost 3 days ahead of christmas | defrost | 12-22 09:00
    licence expires 14 june 35 | licence expires | 2035-06-14 09:00
    remind me in 15 to drain the pasta | drain the pasta | 01-13 14:15
    meeting friday 7-9pm | meeting | 01-15 19:00
    my first day monday 9am | my first day | 01-18 09:00
    maths final monday 9am | maths final | 01-18 09:00
    rent friday the 15th | rent | 01-15 09:00
    expenses end of the month | expenses | 01-31 09:00
    expenses at the end of february | expenses | 02-28 09:00
    turkey fourth thursday of november | turkey | 11-25 09:00
    presents on christmas eve at 6pm | presents | 12-24 18:00
    cake 2 days before march 5 | cake | 03-03 09:00
    leave 15 min before 5pm | leave | 01-13 16:45
    call at 3pm EST | call | 01-13 21:00
    call tomorrow 9am Tokyo time | call | 01-14 01:00
    call tomorrow at 9:00 UTC+2 | call | 01-14 08:00
    night feed march 28 at 02:30 | night feed | 03-28 03:00
    pills tomorrow at 8am and 8pm | pills | 01-14 08:00, 01-14 20:00
    physio monday and thursday at 10am | physio | 01-14 10:00, 01-18 10:00
    diet starting monday | diet | 01-18 09:00
  `))

describe('titles', () =>
  check(`
    Remind me in 10 minutes to check the oven | check the oven | 01-13 14:10
    remind me about the parcel at 6pm | the parcel | 01-13 18:00
    in 10 min remind me to stretch | stretch | 01-13 14:10
    call Ana, remind me in 10 min | call Ana | 01-13 14:10
    remind me at 5pm | Reminder | 01-13 17:00
    don't forget to vote on sunday | vote | 01-17 09:00
    call Ana tomorrow about the trip | call Ana about the trip | 01-14 09:00
    tomorrow call Ana at 5pm | call Ana | 01-14 17:00
    call Ana tomorrow about the trip at 5pm | call Ana about the trip | 01-14 17:00
    dentist friday 3pm bring the X-rays | dentist bring the X-rays | 01-15 15:00
    позвонить маме tomorrow at 6pm | позвонить маме | 01-14 18:00
    اتصل بأمي in 1 hour | اتصل بأمي | 01-13 15:00
    買い物tomorrow ５ｐｍ | 買い物 | 01-14 17:00
    İstanbul 🎉 in 2 hours | İstanbul 🎉 | 01-13 16:00
    <b>x</b> & C:\\new $(x) in 1h | <b>x</b> & C:\\new $(x) | 01-13 15:00
    turn the heating on tomorrow at 6am | turn the heating on | 01-14 06:00
    did it ship? tomorrow 10am | did it ship? | 01-14 10:00
  `))

describe('words that only look like time', () =>
  check(`
    order 12 eggs tomorrow | order 12 eggs | 01-14 09:00
    tomorrow 2 tickets | 2 tickets | 01-14 09:00
    tomorrow at 9am 2 tickets | 2 tickets | 01-14 09:00
    book room 101 at 5pm | book room 101 | 01-13 17:00
    call 911 drill friday | call 911 drill | 01-15 09:00
    read chapter 5 march 3 | read chapter 5 | 03-03 09:00
    read chapter 5 tomorrow | read chapter 5 | 01-14 09:00
    read pages 9-17 tomorrow | read pages 9-17 | 01-14 09:00
    file 2026 taxes on april 1 | file 2026 taxes | 04-01 09:00
    read John 3:16 tomorrow at 8am | read John 3:16 | 01-14 08:00
    add 1/2 cup of milk in 5 min | add 1/2 cup of milk | 01-13 14:05
    look at 3 flats tomorrow | look at 3 flats | 01-14 09:00
    meet at 221 Baker Street at 4pm | meet at 221 Baker Street | 01-13 16:00
    meet on the 3rd floor at 4pm | meet on the 3rd floor | 01-13 16:00
    1:1 with Sam tomorrow 11am | 1:1 with Sam | 01-14 11:00
    run 5k saturday 8am | run 5k | 01-16 08:00
    buy 5m cable tomorrow | buy 5m cable | 01-14 09:00
    30 minute walk at 6pm | 30 minute walk | 01-13 18:00
    walk 30 min tomorrow | walk 30 min | 01-14 09:00
    walk for 30 minutes at 6pm | walk for 30 minutes | 01-13 18:00
    release v2.5 on monday | release v2.5 | 01-18 09:00
    pay the monthly fee tomorrow | pay the monthly fee | 01-14 09:00
    tomorrow 9am daily standup | daily standup | 01-14 09:00
    read the Daily Mail at 6pm | read the Daily Mail | 01-13 18:00
    call May tomorrow | call May | 01-14 09:00
    it may rain at 5pm | it may rain | 01-13 17:00
    email April and June on monday | email April and June | 01-18 09:00
    join the march saturday 10am | join the march | 01-16 10:00
    send march invoices friday | send march invoices | 01-15 09:00
    buy sun cream tomorrow | buy sun cream | 01-14 09:00
    sit in the sun at 3pm | sit in the sun | 01-13 15:00
    sun salutation at 7am | sun salutation | 01-14 07:00
    book SAT prep at 6pm | book SAT prep | 01-13 18:00
    get a second opinion tomorrow | get a second opinion | 01-14 09:00
    second interview monday 2pm | second interview | 01-18 14:00
    2nd dose in 3 weeks | 2nd dose | 02-03 14:00
    watch Apocalypse Now tonight at 9 | watch Apocalypse Now | 01-13 21:00
    watch Friday Night Lights tomorrow 8pm | watch Friday Night Lights | 01-14 20:00
    watch Friday the 13th tomorrow 8pm | watch Friday the 13th | 01-14 20:00
    plan Black Friday tomorrow at 10am | plan Black Friday | 01-14 10:00
    movie night friday 8pm | movie night | 01-15 20:00
    morning run tomorrow at 6am | morning run | 01-14 06:00
    pack the weekend bag friday | pack the weekend bag | 01-15 09:00
    prepare tomorrow's slides at 5pm | prepare tomorrow's slides | 01-13 17:00
    send monday report at 5pm | send monday report | 01-13 17:00
    move the 3pm meeting tomorrow at 9am | move the 3pm meeting | 01-14 09:00
    book a table for 7pm tomorrow at 10am | book a table for 7pm | 01-14 10:00
    buy tickets for friday in 10 min | buy tickets for friday | 01-13 14:10
    at 5pm buy tickets for friday | buy tickets for friday | 01-13 17:00
    in 10 min ask about the meeting at 5pm | ask about the meeting at 5pm | 01-13 14:10
    check every door at 10pm | check every door | 01-13 22:00
    thank everyone tomorrow | thank everyone | 01-14 09:00
    "every day is a gift" tomorrow | every day is a gift | 01-14 09:00
    send 20 $ to the club tomorrow | send 20 $ to the club | 01-14 09:00
    tomorrow 20 $ to the club | 20 $ to the club | 01-14 09:00
    take pill 2 8pm | take pill 2 | 01-13 20:00
    room 5, 3pm | room 5 | 01-13 15:00
    watch 28 Days Later tomorrow at 9pm | watch 28 Days Later | 01-14 21:00
    fetch the kids at 3pm after school | fetch the kids after school | 01-13 15:00
    in 5 min time to leave | time to leave | 01-13 14:05
    read https://example.org/every-day/5pm tomorrow | read https://example.org/every-day/5pm | 01-14 09:00
    check seat 12a tomorrow | check seat 12a | 01-14 09:00
    export 1080p tomorrow | export 1080p | 01-14 09:00
    in 2 days 3 hour exam | 3 hour exam | 01-15 14:00
    stop by tomorrow | stop by | 01-14 09:00
    rent due friday | rent due | 01-15 09:00
    buy a sundae at 4pm | buy a sundae | 01-13 16:00
  `))

describe('at other moments', () =>
  it.each(
    rows(`
      2027-01-31T13:00Z | x in 1 month | 02-28 14:00
      2027-03-27T13:00Z | x in 1 day | 03-28 14:00
      2027-03-27T13:00Z | x in 24 hours | 03-28 15:00
      2027-01-13T23:30Z | x tomorrow | 01-15 09:00
      2027-01-13T23:30Z | x tonight at 2 | 01-14 02:00
      2027-01-13T06:00Z | x at 9 | 01-13 09:00
      2027-01-13T06:00Z | x today | 01-13 09:00
      2027-01-13T22:30Z | x at 1 | 01-14 01:00
      2027-01-13T19:00Z | x at 9:30 | 01-13 21:30
      2027-01-13T21:00Z | x at 9 | 01-14 09:00
      2027-12-31T20:00Z | x jan 1 | 2028-01-01 09:00
      2027-02-01T10:00Z | x on the 31st | 02-28 09:00
    `),
  )('at %s, %s', (now, text, times) => expectReading(text, 'x', times, Date.parse(now))))
