// The lines in chinese.txt are model-written and model-labelled.
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { InvalidInput } from '../../shared/problem'
import { expectReading, linesOf, NOW, read, rows } from './reading'

it.each(linesOf('chinese.txt'))('%s', (text, name, times) => expectReading(text, name, times, NOW, true))

it.each(
  rows(`
    周末不用，每天9点吃药 | 吃药 | 01-14 09:00, 01-15 09:00, 01-18 09:00 …
    明天提3点建议 | 提3点建议 | 01-14 09:00
    早一点睡 今晚10点 | 早一点睡 | 01-13 22:00
    买3号电池 明天上午 | 买3号电池 | 01-14 09:00
    每周1,3,5晚8点健身 | 健身 | 01-13 20:00, 01-15 20:00 …
    每年闰五月初二生日 | 生日 | 06-06 09:00, 2028-06-24 09:00 …
    每年农历腊月三十吃饺子 | 吃饺子 | 02-05 09:00, 2028-01-25 09:00 …
    明天的报告 in 10 min | 明天的报告 | 01-13 14:10
    买"明天"的票 今晚8点 | 买明天的票 | 01-13 20:00
    每周的最后一个工作日下午5点倒垃圾 | 倒垃圾 | 01-15 17:00, 01-22 17:00 …
    下周首个工作日上午11点催款 | 催款 | 01-18 11:00
    下周最后一天大扫除 | 大扫除 | 01-24 09:00
    月初第一个工作日对账 | 对账 | 02-01 09:00
    年底最后一个工作日写总结 | 写总结 | 12-31 09:00
    每个法定工作日早上8点打卡 | 打卡 | 01-14 08:00, 01-15 08:00, 01-18 08:00 …
    明天早上确认晚上8点的航班 | 确认晚上8点的航班 | 01-14 09:00
    今晚准备明天上午9点的汇报 | 准备明天上午9点的汇报 | 01-13 21:00
    今天晚上8点读今天新闻 | 读今天新闻 | 01-13 20:00
    每年3月8日(阴历)外婆生日 | 外婆生日 | 04-14 09:00, 2028-04-02 09:00 …
    二九年三月五日换护照 | 换护照 | 2029-03-05 09:00
    大后儿上午取药 | 取药 | 01-16 09:00
    周五当晚9点交稿 | 交稿 | 01-15 21:00
    3月5日次日上午10点回访 | 回访 | 03-06 10:00
    3月5日前夕买花 | 买花 | 03-04 09:00
    明天下午3点前10分钟打印 | 打印 | 01-14 14:50
    每月廿五号还款 | 还款 | 01-25 09:00, 02-25 09:00 …
    下午4点来钟取件 | 取件 | 01-13 16:00
    半小时过后取件 | 取件 | 01-13 14:30
    明年清明扫墓 | 扫墓 | 2028-04-04 09:00
    明天10点内审 | 内审 | 01-14 10:00
    明天上午后端联调 | 后端联调 | 01-14 09:00
    今晚9点第二天的衣服准备好 | 第二天的衣服准备好 | 01-13 21:00
    明天上午9点买农历日历 | 买农历日历 | 01-14 09:00
    明天上午10点叫我妈吃药 | 叫我妈吃药 | 01-14 10:00
    冬至吃饺子 | 吃饺子 | 12-22 09:00
    每年母亲节打电话 | 打电话 | 05-09 09:00, 2028-05-14 09:00 …
    周五晚上8点吃药，连吃3天 | 吃药 | 01-15 20:00, 01-16 20:00, 01-17 20:00
    定个明天早上7点的闹钟 | 定个闹钟 | 01-14 07:00
  `),
)('%s', (text, name, times) => expectReading(text, name, times))

it.each(
  rows(`
    每天9点吃药 周末随意 | “周末” could be part of the time
    明天下午4开会 | “4” could be part of the time
    每月十五交租 | “十五” could be part of the time
    八月十五赏月 | could be part of the time
    明天或后天开会 | do not make one schedule
    2月30日交税 | no such date
    上午15点开会 | not in that part of the day
    昨天下午3点开会 | has passed
    Zahnarzt morgen 9:00 | a language that Tickwheel does not read
    明日9時に会議 | a language that Tickwheel does not read
    llamar al banco | Times are read in English and Chinese
  `),
)('refuses %s', (text, reason) => expect(read(text)).rejects.toThrow(reason))

it.each([
  ['明天下午3点开会，提前10分钟提醒我', { action: { warnBefore: ['10m'] } }],
  ['每天8点吃药，每5分钟催我', { action: { nagEvery: '5m' } }],
  ['浇花 完成后3天', { schedule: { mode: 'done', every: '3d' } }],
  ['每周五 17:00 $ git push', { action: { command: 'git push' } }],
  ['每个工作日9点打卡', { schedule: { exclude: ['China'] } }],
  ['每月最后一个工作日发工资', { schedule: { exclude: ['China'], onExcluded: 'before' } }],
])('reads %s', async (text, job) => {
  expect((await read(text, { exclusionSets: [{ name: 'China', dates: [], country: 'CN' }] })).job).toMatchObject(job)
})

it('gives any line a job or a clear refusal', async () => {
  const pieces =
    '每,每天,每周,每月,每年,隔,周,一,三,十,二十,0,3,15,99,点,半,分,号,月,年,农历,闰,初,后,前,到,从,开始,除了,周末,下,个,明天,晚上,凌晨,提前,提醒我,的,、, ,:,tomorrow,药,春节,工作日,最后,第'.split(
      ',',
    )
  let jobs = 0
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), async (chosen) => {
    const outcome = await read(chosen.join('')).catch((error) =>
      error instanceof InvalidInput ? error.message : Promise.reject(error),
    )
    expect(JSON.stringify(outcome)).not.toMatch(/undefined|NaN/)
    jobs += Number(typeof outcome !== 'string')
  })
  await fc.assert(property, { seed: 2027, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) })
  expect(jobs).toBeGreaterThan(300)
})

it('adds an extra run of a job', async () => {
  expect(await read('2小时后运行Backup')).toMatchObject({ reading: 'run', target: { name: 'Backup' } })
})
