import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { addToOutbox, forward, hasNews, newAlert, nextBatch } from '../../main/channels/forwarding'
import { CHANNEL_FORMATS } from '../../shared/channel-formats'

const title = 'Sync\r\nBcc: x@example.org <!channel> @here'
const hostile = { ...newAlert('failure', title, '~!touch ran\n.\n<@U1> & co', 0), output: '界'.repeat(50_000) }

describe.each(Object.entries(CHANNEL_FORMATS))('%s', (_name, format) => {
  test('says what happened, and lets no line break into a field', () => {
    const { body, fields = {} } = format.payload(hostile, {})
    expect(body + Object.values(fields)).toMatch(/Bcc: x@example.org/)
    expect(body).toContain('touch ran')
    expect(Object.values(fields).join('')).not.toMatch(/[\r\n]/)
  })
})

test('no format lets the text act', () => {
  const body = (name) => CHANNEL_FORMATS[name].payload(hostile, {}).body
  expect(JSON.parse(body('json'))).toEqual(JSON.parse(JSON.stringify(hostile)))
  expect(JSON.parse(body('slack')).text).toMatch(/^Sync Bcc: x@example.org &lt;!channel&gt; @\u2060here\n[^<>]*$/)
  expect(JSON.parse(body('discord'))).toMatchObject({ allowed_mentions: { parse: [] } })
  expect(body('wecom')).not.toContain('<@U1>')
  expect(Buffer.byteLength(body('ntfy'))).toBeLessThan(4096)
  expect(body('command')).toMatch(/^\nSync Bcc/)
  expect(body('command')).not.toMatch(/^[~.]/m)
})

test('a failure is sent once, and its recovery also after it was dismissed', () => {
  const forwarded = {}
  const failure = { id: 'failure:a', kind: 'failure', jobId: 'a', title: 'A failed', message: '', due: 1 }
  const step = (items, failing, enabled = true) => {
    const state = { items, jobOf: () => ({ name: 'A', enabled }), marksOf: () => ({ failing }), nowMs: 2 }
    const channel = { outbox: [], overflow: 0 }
    if (hasNews(forwarded, state)) forward({ channels: [channel], forwarded }, state)
    expect(hasNews(forwarded, state)).toBe(false)
    return channel.outbox.map(({ title }) => title)
  }
  expect(step([failure], true, false)).toEqual(['A failed'])
  expect(step([failure], true)).toEqual([])
  expect(step([{ ...failure, count: 2 }], true)).toEqual([])
  expect(step([], true)).toEqual([])
  expect(step([], false)).toEqual(['A works again'])
  expect(forwarded).toEqual({})
})

test('a flood is counted whole, in an outbox of bounded size', () => {
  const channel = { outbox: [], overflow: 0 }
  addToOutbox(channel, [newAlert('reminder', 'Tea', '', 0)])
  addToOutbox(
    channel,
    Array.from({ length: 5000 }, (_, index) => newAlert('failure', `Job ${index} failed`, '', 0)),
  )
  expect(channel.outbox).toHaveLength(200)
  expect(nextBatch(channel, CHANNEL_FORMATS.json.limit, 0).alert).toMatchObject({
    title: '5,000 alerts from Tickwheel',
    message: expect.stringMatching(/^\S+ \d\d:\d\d {2}Job 0 failed\n[^]*And 4,980 more\.$/),
  })
})

/** Each service's own limit, and what it counts. */
const LIMITS = {
  ntfy: (body) => Buffer.byteLength(body) <= 4096,
  discord: (body) => JSON.parse(body).content.length <= 2000,
  telegram: (body) => JSON.parse(body).text.length <= 4096,
  wecom: (body) => Buffer.byteLength(JSON.parse(body).text.content) <= 2048,
  dingtalk: (body) => Buffer.byteLength(body) <= 20_000,
  feishu: (body) => Buffer.byteLength(body) <= 20_000,
  bark: (body) => Buffer.byteLength(body) <= 4096,
}

test.each(Object.entries(LIMITS))(
  '%s: each of a few alerts leaves with its last line, within the limit',
  (name, fits) => {
    const format = CHANNEL_FORMATS[name]
    const text = fc.tuple(fc.constantFrom('a', '界', '😀', '*', '"', ' @', '\u0001'), fc.constantFrom(1, 90, 900, 9000))
    const long = text.map(([unit, count]) => unit.repeat(count))
    fc.assert(
      fc.property(fc.array(fc.tuple(long, long, long), { minLength: 1, maxLength: 4 }), (texts) => {
        const outbox = texts.map(([title, message, output], index) => ({
          ...newAlert('failure', title, message, 0),
          output: `${output}\nlast line ${index}`,
        }))
        const bodies = []
        while (outbox.length > 0) {
          const { alert, taken } = nextBatch({ outbox, overflow: 0 }, format.limit, 0)
          bodies.push(format.payload(alert, {}).body)
          outbox.splice(0, taken)
        }
        expect(bodies.every(fits)).toBe(true)
        expect(bodies.join().match(/last line \d/g)).toEqual(texts.map((_, index) => `last line ${index}`))
      }),
      { seed: 1, numRuns: 15 },
    )
  },
)

test('a reminder says when it was due', () => {
  const channel = { outbox: [], overflow: 0, reminders: true }
  const due = new Date(2027, 0, 13, 14, 20).getTime()
  const items = [{ id: 'r', kind: 'reminder', title: 'Tea', message: '', link: 'https://tea.example', due }]
  forward({ channels: [channel], forwarded: {} }, { items, jobOf: () => undefined, nowMs: due })
  expect(channel.outbox[0].message).toBe('https://tea.example\nDue 2027-01-13 14:20')
})

test('a reminder that is kept off the phone goes to no channel', () => {
  const channel = { outbox: [], overflow: 0, reminders: true }
  const items = ['Tea', 'Secret'].map((name) => ({
    id: name,
    jobId: name,
    kind: 'reminder',
    title: name,
    message: '',
    due: 1,
  }))
  const jobOf = (name) => ({ name, action: { kind: 'reminder', keepOffPhone: name === 'Secret' } })
  forward({ channels: [channel], forwarded: {} }, { items, jobOf, nowMs: 1 })
  expect(channel.outbox.map(({ title }) => title)).toEqual(['Tea'])
})
