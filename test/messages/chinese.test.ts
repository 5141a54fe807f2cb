import { beforeAll, expect, test } from 'vitest'
import { describeSchedule } from '../../main/schedule/describe'
import { inEnglish, say, useLanguage } from '../../shared/messages/say'
import { clauses, duration, list, msg } from '../../shared/messages/text'

beforeAll(() => useLanguage('zh-CN'))

test.for([
  [msg('Added {name}', { name: 'Tea' }), '已添加 Tea'],
  [msg('Added {name}', { name: '喝茶' }), '已添加喝茶'],
  [msg('Added {name}', { name: '喝 茶 at 3点' }), '已添加喝 茶 at 3点'],
  [msg('every {length}', { length: duration(1_200_000) }), '每20分钟'],
  [clauses(list(['a', 'b'], 'commas'), false, 'c'), 'a、b，c'],
  [{ id: 'Waiting for a free worker.', values: {} }, '正在排队等待。'],
  [
    { id: 'A wording of an earlier version, about {name}.', values: { name: '茶' } },
    'A wording of an earlier version, about 茶.',
  ],
])('spaces and commas are those of Chinese, and a user’s words stay as typed: %j', ([text, sentence]) => {
  expect(say(text)).toBe(sentence)
})

test('a note tells two meanings apart, and is never shown', () => {
  const texts = [msg('second'), msg('second|cron field')]
  expect(texts.map(say)).toEqual(['第二', '秒'])
  expect(inEnglish(texts)).toEqual(['second', 'second'])
})

test.for([
  ['30 2 * * *', '每天 02:30'],
  ['*/30 9-17 * * 1-5', '每周一至周五，09:00至17:30 每30分钟'],
  ['0 9 18 8 *', '每年8月18日 09:00'],
  ['0 9 1W * *', '每月第一个工作日 09:00'],
  ['0 9 1,15 * *', '每月1日和15日 09:00'],
  ['0 0 9 ? * 6L 2030', '每月最后一个星期五 09:00，限2030年'],
])('cron %s', ([expression, words]) => {
  expect(say(describeSchedule({ kind: 'cron', expression }))).toBe(words)
})

test.for([
  ['FREQ=WEEKLY;INTERVAL=2', '每两周的星期四'],
  ['FREQ=YEARLY;BYMONTH=11;BYDAY=4TH', '每年11月的第四个星期四'],
  ['FREQ=YEARLY;BYWEEKNO=20', '每年第20周的星期四'],
  ['RSCALE=CHINESE;FREQ=MONTHLY;BYMONTHDAY=1,15', '农历每月初一和十五'],
  ['RSCALE=CHINESE;FREQ=YEARLY;BYMONTH=12;BYMONTHDAY=-1', '农历每年腊月最后一天'],
])('%s names the larger unit first', ([rule, days]) => {
  expect(say(describeSchedule({ kind: 'recurrence', start: '2027-01-14T09:00', rule }))).toBe(
    `${days} 09:00，自2027年1月14日起`,
  )
})
