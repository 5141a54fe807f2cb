// Each mock answers as its service's documentation says. None of the services themselves is reached.
import { createHmac } from 'node:crypto'
import { expect, onTestFinished, test } from 'vitest'
import { checkDestination, send } from '../../main/channels/carriers'
import { newAlert } from '../../main/channels/forwarding'
import { guessFormat } from '../../shared/channel-formats'
import { startHook } from './server'

async function sendTo(format, path, [status, reply], token?) {
  const hook = await startHook(() => [status, {}, typeof reply === 'string' ? reply : JSON.stringify(reply)])
  onTestFinished(hook.close)
  const destination = { format, target: new URL(path, hook.url).href, token }
  const alert = newAlert('failure', 'Sync failed', 'No luck.', 0)
  const error = await send(destination, alert, new AbortController().signal).catch((caught) => caught)
  const [{ url, headers, body }] = hook.requests
  return { error, query: url.searchParams, headers, sent: JSON.parse(body) }
}

const TELEGRAM = '/bot1:abc/sendMessage?chat_id=-42'
const text = expect.stringMatching(/^Sync failed\n\nNo luck\.\n\n— Tickwheel/)

test.each([
  ['discord', '/a', { id: '1' }, { content: text }],
  ['telegram', TELEGRAM, { ok: true }, { chat_id: '-42', text }],
  ['wecom', '/a', { errcode: 0 }, { msgtype: 'text', text: { content: text } }],
  ['dingtalk', '/a', { errcode: 0 }, { msgtype: 'text', text: { content: text } }],
  ['feishu', '/a', { code: 0 }, { msg_type: 'text', content: { text } }],
  ['bark', '/a', { code: 200 }, { title: 'Sync failed', body: expect.stringMatching(/^No luck/) }],
  ['json', '/a', { code: 201 }, { title: 'Sync failed' }],
])('%s takes an alert', async (format, path, reply, expected) => {
  expect(await sendTo(format, path, [200, reply])).toMatchObject({ error: undefined, sent: expected })
})

test.each([
  ['wecom', '/a', 200, { errcode: 45009, errmsg: 'api freq out of limit' }, '45009 api freq', false],
  ['wecom', '/a', 200, { errcode: 40058, errmsg: 'too long' }, '40058', true],
  ['wecom', '/a', 200, '<html>Sign in</html>', 'did not take', false],
  ['dingtalk', '/a', 200, { errcode: 310000, errmsg: 'sign not match' }, 'sign not match', false],
  ['dingtalk', '/a', 200, { errcode: 310000, errmsg: 'keywords not in content' }, 'keywords', true],
  ['feishu', '/a', 200, { code: 11232, msg: 'frequency limited' }, '11232', false],
  ['feishu', '/a', 400, { code: 9499, msg: 'Bad Request' }, '9499', true],
  ['slack', '/a', 200, { errcode: 40008, errmsg: 'invalid message type' }, '40008', true],
  ['json', '/open-apis/bot/v2/hook/x', 200, { code: 19002, msg: 'msg_type need' }, '19002', true],
  ['discord', '/a', 400, { code: 50035, message: 'Invalid Form Body' }, 'Invalid Form Body', true],
  ['discord', '/a', 404, { code: 10015, message: 'Unknown Webhook' }, 'Check the address', false],
  ['telegram', TELEGRAM, 401, { ok: false, error_code: 401, description: 'Unauthorized' }, 'Unauthorized', false],
  ['bark', '/a', 500, { code: 500, message: 'push failed' }, 'push failed', false],
])('%s at %s refuses with %i and %j', async (format, path, status, reply, said, isFinal) => {
  const { error } = await sendTo(format, path, [status, reply])
  expect([error.message, error.isFinal]).toEqual([expect.stringContaining(said), isFinal])
})

test('a wait that is named in the answer is kept', async () => {
  const telegram = await sendTo('telegram', TELEGRAM, [429, { error_code: 429, parameters: { retry_after: 7 } }])
  const discord = await sendTo('discord', '/a', [429, { retry_after: 1.5 }])
  expect([telegram.error.retryAfterMs, discord.error.retryAfterMs]).toEqual([7000, 1500])
  expect(discord.query.get('wait')).toBe('true')
})

test('DingTalk and Feishu are signed to, and are not sent the secret', async () => {
  const hmac = (key, text) => createHmac('sha256', key).update(text).digest('base64')
  const ding = await sendTo('dingtalk', '/a?access_token=t&timestamp=1&sign=old', [200, { errcode: 0 }], 'SECret')
  const ms = ding.query.get('timestamp')
  expect(Math.abs(ms - Date.now())).toBeLessThan(60_000)
  expect(Object.fromEntries(ding.query)).toEqual({
    access_token: 't',
    timestamp: ms,
    sign: hmac('SECret', `${ms}\nSECret`),
  })

  const feishu = await sendTo('feishu', '/a', [200, { code: 0 }], 'SECret')
  expect(Math.abs(feishu.sent.timestamp - Date.now() / 1000)).toBeLessThan(60)
  expect(feishu.sent.sign).toBe(hmac(`${feishu.sent.timestamp}\nSECret`, ''))
  expect(JSON.stringify([ding, feishu])).not.toContain('SECret')
})

test.each([
  ['https://ntfy.sh/topic', 'ntfy'],
  ['https://me:pw@ntfy.home.example/topic', 'ntfy'],
  ['https://hooks.slack.com/services/T/B/x', 'slack'],
  ['https://discord.com/api/webhooks/12/x', 'discord'],
  ['https://api.telegram.org/bot1:a/sendMessage?chat_id=1', 'telegram'],
  ['https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=x', 'wecom'],
  ['https://oapi.dingtalk.com/robot/send?access_token=x', 'dingtalk'],
  ['https://open.larksuite.com/open-apis/bot/v2/hook/x', 'feishu'],
  ['https://api.day.app/key/', 'bark'],
  ['https://example.org/ntfy.sh/hook', undefined],
])('%s is known as %s', (url, format) => expect(guessFormat(url)).toBe(format))

test('an address that can never work is refused at once', () => {
  expect(() => checkDestination({ format: 'telegram', target: 'https://api.telegram.org/bot1:a' })).toThrow('chat_id')
  expect(() => checkDestination({ format: 'bark', target: 'https://api.day.app/key/Sample' })).toThrow('your key')
})
