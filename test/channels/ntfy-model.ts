/** An ntfy server in memory, as phone.slow.ts finds the real one to be. `rung` is what a phone would have sounded. */
export class NtfyModel {
  messages = []
  rung = []
  /** By sequence id, what is on the phone's screen. */
  screen = new Map()
  requests = []
  private count = 0

  constructor(
    private readonly nowMs,
    private readonly canCancel = true,
  ) {}

  private get seconds() {
    return Math.floor(this.nowMs() / 1000)
  }

  get waiting() {
    return this.messages.filter(({ topic, isSent }) => topic === 'topic' && !isSent)
  }

  /** Sounds what is due, and drops what has expired. */
  tick() {
    for (const message of this.waiting.filter(({ time }) => time <= this.seconds)) {
      message.isSent = true
      this.rung.push(message)
      this.screen.set(message.sequence_id ?? message.id, message)
    }
    this.messages = this.messages.filter(({ time }) => time + 12 * 3600 > this.seconds)
  }

  /** As on a restart with no cache file. A loss is noticed only at a check, so the nearest messages are spared. */
  forget(afterMs) {
    this.messages = this.messages.filter(({ topic, time }) => topic !== 'topic' || time * 1000 < afterMs)
  }

  press(message, label) {
    const action = message.actions?.find((each) => each.label === label)
    if (!action) return false
    this.screen.delete(message.sequence_id ?? message.id)
    return this.handle(action).status === 200
  }

  handle({ url, method = 'GET', body }) {
    this.tick()
    const { pathname, searchParams } = new URL(url)
    const [topic, last] = pathname.slice(1).split('/')
    this.requests.push({ method, at: this.nowMs() })
    if (method === 'GET') {
      const tag = searchParams.get('tags')
      const listed = this.messages.filter(({ tags }) => !tag || tags?.includes(tag)).sort((a, b) => a.time - b.time)
      return this.answer(200, ...listed)
    }
    if (method === 'DELETE') {
      if (!this.canCancel) return this.answer(404)
      this.cancel(last)
      this.screen.delete(last)
      return this.answer(200, { id: 'x', event: 'message_delete', topic, time: this.seconds })
    }
    const sent = topic
      ? { topic, message: body, delay: searchParams.get('in'), tags: searchParams.getAll('tags') }
      : JSON.parse(body)
    const [, count, unit] = /^(\d+)([sm]?)$/.exec(sent.delay ?? '0s')
    const time = unit ? this.seconds + count * { s: 1, m: 60 }[unit] : Number(count)
    if (sent.delay && (time < this.seconds + 10 || time > this.seconds + 3 * 86_400)) return this.answer(400)
    if (!this.canCancel) delete sent.sequence_id
    if (sent.sequence_id) this.cancel(sent.sequence_id)
    const message = { ...sent, id: `m${this.count++}`, event: 'message', time }
    this.messages.push(message)
    this.tick()
    return this.answer(200, message)
  }

  private cancel(id) {
    this.messages = this.messages.filter(({ sequence_id, isSent }) => isSent || sequence_id !== id)
  }

  private answer(status, ...lines) {
    const body = Buffer.from(lines.map((line) => JSON.stringify(line)).join('\n'))
    return { status, headers: { date: new Date(this.nowMs()).toUTCString() }, body }
  }
}
