// The phone's loop, between a model of the reminders and a model of the server.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { messageOf } from '../../main/channels/phone/message'
import { Ntfy, topicOf } from '../../main/channels/phone/ntfy'
import { Phone } from '../../main/channels/phone/phone'
import { coveredUntil, DAILY, MOST_WAITING, wantedOnServer } from '../../main/channels/phone/plan'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../shared/duration'
import { START } from '../support/world'
import { NtfyModel } from './ntfy-model'

const ABLE = { canCancel: true, canAnswer: true, canSnooze: true, reachMs: 3 * DAY_MS, probedAt: START }

class Rig {
  now = START
  /** How far the computer's clock is ahead. */
  wrongMs = 0
  reminders = new Map()
  dones = []
  state = { handed: {}, sentAt: [], skewMs: 0 }
  /** Counts down the requests. The one at 0 is cut off, before or after the server has acted. */
  fault
  server
  phone
  dueMs = 0

  constructor(canCancel = true) {
    this.server = new NtfyModel(() => this.now, canCancel)
    this.restart()
  }

  get localMs() {
    return this.now + this.wrongMs
  }

  restart() {
    const request = async (asked) => {
      const { when } = this.fault && this.fault.left-- === 0 ? this.fault : {}
      const answer = when === 'before' || this.server.handle(asked)
      if (when) throw new Error('cut off')
      return answer
    }
    const ntfy = new Ntfy({ format: 'ntfy', target: 'http://127.0.0.1/topic' }, request)
    this.phone = new Phone({
      nowMs: () => this.localMs,
      connect: async () => ntfy,
      read: () => this.state,
      change: async (edit) => {
        const draft = structuredClone(this.state)
        edit(draft)
        this.state = JSON.parse(JSON.stringify(draft))
      },
      rings: () => this.rings(),
      done: async (key, atMs) => this.reminders.delete(key) && this.dones.push({ key, atMs }),
      snooze: async (key, untilMs) => this.choose(key, untilMs),
    })
  }

  rings() {
    return [...this.reminders.values()].map((ring) => ({ ...ring, isRinging: ring.atMs <= this.localMs }))
  }

  add(key, inMs) {
    this.reminders.set(key, { key, title: key, message: 'Due', atMs: this.localMs + inMs })
  }

  choose(key, atMs) {
    if (this.reminders.has(key)) Object.assign(this.reminders.get(key), { atMs, chosenMs: atMs })
  }

  async sync() {
    this.dueMs = await this.phone.round()
  }

  /** With the computer on, and a round whenever one is due or a reminder rings. */
  async pass(ms) {
    for (const end = this.now + ms; this.now < end;) {
      const times = [this.dueMs, ...this.rings().flatMap(({ atMs, isRinging }) => (isRinging ? [] : atMs))]
      this.now = Math.min(end, Math.max(this.now + 1000, Math.min(...times) - this.wrongMs))
      await this.sync()
    }
    this.server.tick()
  }

  shut(ms) {
    this.now += ms
    this.server.tick()
  }

  press(key, label) {
    const message = this.server.rung.findLast(({ title }) => title === key)
    return message !== undefined && this.server.press(message, label)
  }

  get rung() {
    return this.server.rung.map(({ title, time }) => `${title} ${(time * 1000 - START) / MINUTE_MS}`)
  }
}

const key = fc.constantFrom('a', 'b', 'c')
const span = fc.constantFrom(20_000, 3 * MINUTE_MS, 25 * MINUTE_MS, 5 * HOUR_MS, 2 * DAY_MS, 4 * DAY_MS)
const event = fc.oneof(
  fc.record({ type: fc.constantFrom('add', 'add', 'choose', 'travel'), key, ms: span }),
  fc.record({ type: fc.constantFrom('remove', 'rename', 'Done', 'Snooze'), key }),
  fc.record({ type: fc.constant('pass'), ms: fc.constantFrom(30_000, 4 * MINUTE_MS, 26 * MINUTE_MS) }),
  fc.record({ type: fc.constant('shut'), ms: fc.constantFrom(4 * MINUTE_MS, 6 * HOUR_MS, 2 * DAY_MS) }),
  fc.record({
    type: fc.constant('fault'),
    left: fc.nat(2),
    when: fc.constantFrom('before', 'after'),
    isKill: fc.boolean(),
  }),
  fc.record({ type: fc.constant('server forgets') }),
)

test('whatever happens, the server comes to hold just what is owed, no Done is lost, and nothing rings twice', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(event, { minLength: 10, maxLength: 30 }), async (events) => {
      const rig = new Rig()
      const current = {}
      /** By reminder, how often it may ring: once, and once more for each time that the user picked. */
      const turns = {}
      const pressed = []
      const ringsOf = (name) => rig.server.rung.filter(({ title }) => title === name)
      await rig.sync()
      for (const [index, { type, key, ms, ...fault }] of events.entries()) {
        const name = current[key]
        const reminder = rig.reminders.get(name)
        if (type === 'add') {
          current[key] = `${key}${index}`
          turns[current[key]] = 1
          rig.add(current[key], ms)
        } else if (type === 'choose' && reminder) {
          turns[name]++
          rig.choose(name, rig.now + ms)
        } else if (type === 'travel' && reminder && !reminder.chosenMs) reminder.atMs = rig.now + ms
        else if (type === 'rename' && reminder) reminder.message = `Text ${index}`
        else if (type === 'remove') rig.reminders.delete(name)
        else if (type === 'Done' && rig.press(name, type) && reminder) pressed.push({ key: name, atMs: rig.now })
        else if (type === 'Snooze' && reminder && rig.press(name, type)) turns[name]++
        else if (type === 'pass') await rig.pass(ms)
        else if (type === 'shut') rig.shut(ms)
        else if (type === 'server forgets') rig.server.forget(rig.now + HOUR_MS)
        if (type === 'fault') rig.fault = fault
        // The next step starts from a server that has been read, though a write may have been cut off.
        await rig.pass(11_000)
        if (rig.fault?.isKill && rig.fault.left < 0) rig.restart()
        if (type === 'Done' || type === 'server forgets') await rig.pass(31 * MINUTE_MS)
      }
      rig.fault = undefined
      await rig.pass(61 * MINUTE_MS)

      const owed = rig.rings().filter(({ key, atMs, chosenMs }) => {
        const isInReach = atMs > rig.now + 15_000 && atMs < rig.now + 3 * DAY_MS - 15_000
        return isInReach && (chosenMs || ringsOf(key).length === 0)
      })
      const held = rig.server.waiting.map(({ title, time, message }) => [title, time * 1000, message])
      expect(held.sort()).toEqual(owed.map(({ key, atMs, message }) => [key, atMs, message]).sort())
      expect(rig.dones).toEqual(pressed)
      for (const [name, most] of Object.entries(turns)) expect(ringsOf(name).length).toBeLessThanOrEqual(most)
      // Only a reminder that came due beyond the server's reach, a day or more before the lid was opened, stays silent.
      if (!events.some(({ type, ms }) => type === 'shut' && ms > DAY_MS))
        expect(rig.rings().filter(({ key, isRinging }) => isRinging && ringsOf(key).length === 0)).toEqual([])
      for (const { title } of rig.server.screen.values()) expect([...rig.reminders.keys()]).toContain(title)
    }),
    { seed: Number(process.env.SEED ?? 28), numRuns: Number(process.env.RUNS ?? 60) },
  )
})

test('what is wanted is within the limits, and no ring is wanted while a nearer one is left out', () => {
  const minutes = fc.array(fc.integer({ min: 1, max: 6000 }), { maxLength: 300, size: 'max' })
  fc.assert(
    fc.property(minutes, fc.nat(260), (times, sent) => {
      const rings = times.map((minute, index) => ({ key: `k${index}`, atMs: START + minute * MINUTE_MS }))
      const state = { abilities: ABLE, handed: {}, sentAt: Array(sent).fill(START), skewMs: 0 }
      const wanted = wantedOnServer(rings, state, START)
      const room = (atMs) => Math.min(MOST_WAITING, (atMs > START + 12 * HOUR_MS ? DAILY.distant : DAILY.soon) - sent)
      const sorted = rings.map(({ atMs }) => atMs).sort((a, b) => a - b)
      const expected = sorted.filter((atMs, index) => index < room(atMs) && atMs < START + 3 * DAY_MS)
      expect(wanted.map(({ atMs }) => atMs)).toEqual(expected)

      for (const { key, atMs } of wanted) state.handed[key] = { waiting: { at: atMs, forMs: atMs } }
      expect(coveredUntil(rings, state, START)).toBe(Math.min(sorted[expected.length] ?? Infinity, START + 3 * DAY_MS))
    }),
    { seed: 28, numRuns: 60 },
  )
})

test('many reminders are handed over no faster than ntfy allows', async () => {
  const rig = new Rig()
  for (let index = 0; index < 120; index++) rig.add(`r${index}`, DAY_MS + index * MINUTE_MS)
  await rig.sync()
  await rig.pass(10 * MINUTE_MS)
  expect(rig.server.waiting.map(({ title }) => title)).toEqual([...rig.reminders.keys()].slice(0, 100))
  for (const [index, { at }] of rig.server.requests.entries()) expect(index).toBeLessThan(50 + (at - START) / 5000)
})

test('Snooze rings again three times with the computer off, and then offers only Done', async () => {
  const rig = new Rig()
  rig.add('pill', HOUR_MS)
  await rig.sync()
  rig.shut(HOUR_MS)
  while (rig.press('pill', 'Snooze')) rig.shut(10 * MINUTE_MS)
  rig.press('pill', 'Done')
  rig.shut(3 * DAY_MS)
  await rig.sync()
  expect(rig.rung).toEqual(['pill 60', 'pill 70', 'pill 80', 'pill 90'])
  expect(rig.dones).toEqual([{ key: 'pill', atMs: START + 90 * MINUTE_MS }])
})

test('with the computer on, snoozes have no end and the desktop follows each', async () => {
  const rig = new Rig()
  rig.add('pill', MINUTE_MS)
  await rig.pass(MINUTE_MS)
  for (let count = 0; count < 6; count++) {
    expect(rig.press('pill', 'Snooze')).toBe(true)
    await rig.pass(10 * MINUTE_MS)
    expect(rig.reminders.get('pill').atMs).toBe(rig.now)
  }
  expect(rig.rung).toHaveLength(7)
})

test('an answer that is unknown, malformed or from before the reminder was opened again changes nothing', async () => {
  const rig = new Rig()
  rig.add('pill', MINUTE_MS)
  await rig.pass(MINUTE_MS)
  const { url, body } = rig.server.rung[0].actions[0]
  for (const text of ['', 'done', '{"done":true}', `${body}0`, body.replace(/ ./, ' !')])
    rig.server.handle({ url, method: 'POST', body: text })
  await rig.pass(MINUTE_MS)
  const pill = rig.reminders.get('pill')
  rig.reminders.clear()
  await rig.pass(5 * MINUTE_MS)
  rig.press('pill', 'Done')
  rig.reminders.set('pill', pill)
  await rig.pass(HOUR_MS)
  expect([rig.dones, rig.rung]).toEqual([[], ['pill 1']])
})

test.each([HOUR_MS, -HOUR_MS])(
  'with a clock that is %i ms ahead, it rings once and a snooze holds',
  async (wrongMs) => {
    const rig = new Rig()
    rig.wrongMs = wrongMs
    rig.add('pill', 2 * HOUR_MS - wrongMs)
    await rig.sync()
    await rig.pass(2 * HOUR_MS)
    rig.press('pill', 'Snooze')
    await rig.pass(2 * HOUR_MS)
    expect(rig.rung).toEqual(['pill 120', 'pill 130'])
  },
)

test('a server that cannot cancel gets nothing ahead, and still takes Done', async () => {
  const rig = new Rig(false)
  rig.add('pill', HOUR_MS)
  await rig.sync()
  expect(rig.server.waiting).toEqual([])
  await rig.pass(HOUR_MS)
  expect([rig.rung, rig.press('pill', 'Snooze'), rig.press('pill', 'Done')]).toEqual([['pill 60'], false, true])
  await rig.pass(10_000)
  expect(rig.dones).toEqual([{ key: 'pill', atMs: START + HOUR_MS }])
})

test('an idle day costs two requests an hour with reminders ahead, and none without', async () => {
  const rig = new Rig()
  await rig.sync()
  rig.server.requests = []
  await rig.pass(23 * HOUR_MS)
  expect(rig.server.requests).toEqual([])
  rig.add('pill', 2 * DAY_MS)
  await rig.pass(2 * HOUR_MS)
  rig.server.requests = []
  await rig.pass(20 * HOUR_MS)
  expect(rig.server.requests).toHaveLength(40)
})

test('a message of any text fits, keeps both buttons and holds no password', () => {
  const topic = topicOf(`https://me:hunter2@ntfy.example.org/${'t'.repeat(64)}?auth=hunter2`)
  for (const unit of ['a', '界', '"', '\\', '😀']) {
    const ring = {
      key: 'k',
      title: unit.repeat(300),
      message: unit.repeat(9000),
      link: `https://a.example/${'a'.repeat(280)}`,
    }
    const message = messageOf(ring, 'done abcdefghijkl 259200', topic, ABLE)
    expect(Buffer.byteLength(JSON.stringify(message))).toBeLessThan(4000)
    expect(message.actions.map(({ label }) => label)).toEqual(['Done', 'Snooze'])
    expect(JSON.stringify(message)).not.toContain('hunter2')
  }
})
