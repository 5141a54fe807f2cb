// The requests that Tickwheel makes of a phone's ntfy server.
import * as v from 'valibot'
import { DAY_MS, HOUR_MS, SECOND_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import { Failure, InvalidInput } from '../../../shared/problem'
import type { Abilities } from '../../store/phone'
import type { HttpAnswer, HttpRequest } from '../../system/http/client'
import { checkTaken, DeliveryFailure, replyOf, type Destination } from '../refusal'

/** All that a button writes has this tag, so that it can be asked for alone. A phone shows it as 💤. */
export const ANSWER_TAG = 'zzz'
const TOPIC_LENGTH = 64
const ANSWERS_SUFFIX = '-answers'
const LIST_BYTES = 16_000_000
/** How far ahead a server takes messages: ntfy's default, and what its owner may have set instead. */
const REACHES_MS = [3 * DAY_MS, DAY_MS, 6 * HOUR_MS, HOUR_MS] as const

const listedSchema = v.object({
  id: v.string(),
  event: v.string(),
  topic: v.string(),
  /** In seconds. For a message that waits, when it will sound. */
  time: v.number(),
  sequence_id: v.optional(v.string()),
  message: v.optional(v.string()),
  tags: v.optional(v.array(v.string())),
  actions: v.optional(v.array(v.unknown())),
})
export type Listed = v.InferOutput<typeof listedSchema>

/** As ntfy takes it in JSON. */
export interface Message {
  topic: string
  sequence_id: string
  title: string
  message: string
  priority: number
  click?: string
  actions?: object[]
  delay?: string
}

export interface Topic {
  /** Without a name, password or token, since it goes into the buttons. */
  server: string
  name: string
  answers: string
}

export function topicOf(target: string): Topic {
  const { origin, pathname } = new URL(target)
  const [, folder, name] = /^(.*)\/([\w-]{1,64})\/?$/.exec(pathname) ?? []
  if (!name) throw new InvalidInput(msg('The address must end with the name of a topic.'), 'target')
  return {
    server: origin + folder,
    name,
    answers: name.slice(0, TOPIC_LENGTH - ANSWERS_SUFFIX.length) + ANSWERS_SUFFIX,
  }
}

function parse(line: string): Listed {
  const parsed = v.safeParse(listedSchema, replyOf(line))
  if (!parsed.success) throw new Failure(msg('The server does not answer as ntfy does.'))
  return parsed.output
}

/** False if the server refuses with one of these statuses. */
async function isAllowed(attempt: Promise<unknown>, ...statuses: number[]): Promise<boolean> {
  try {
    await attempt
    return true
  } catch (error) {
    if (error instanceof DeliveryFailure && statuses.includes(error.status)) return false
    throw error
  }
}

export class Ntfy {
  readonly topic: Topic
  /** The server's clock at its last answer. */
  answeredAt?: number

  constructor(
    private readonly destination: Destination,
    private readonly request: (asked: HttpRequest) => Promise<HttpAnswer>,
  ) {
    this.topic = topicOf(destination.target)
  }

  /** Tries what the buttons and the cancelling need, in ways that make no phone sound. */
  async probe(): Promise<Omit<Abilities, 'probedAt'>> {
    const { name, answers } = this.topic
    const cancel = { method: 'DELETE' } as const
    const canCancel = await isAllowed(this.ask(`${name}/probe`, cancel), 404, 405)
    const canSnooze = canCancel && (await isAllowed(this.ask(`${name}/probe`, cancel, 'anonymous'), 401, 403))
    const writeAhead = (reachMs: number): Promise<boolean> =>
      isAllowed(this.ask(`${answers}?in=${reachMs / SECOND_MS}s`, { method: 'POST', body: 'probe' }, 'anonymous'), 400)
    let reachMs: number | undefined
    const findReach = async (): Promise<void> => {
      for (const each of REACHES_MS) if (reachMs === undefined && (await writeAhead(each))) reachMs = each
    }
    const isOpen = await isAllowed(findReach(), 401, 403)
    // A server that takes nothing ahead keeps no messages at all.
    if (isOpen && reachMs === undefined) return { canCancel: false, canAnswer: false, canSnooze: false, reachMs: 0 }
    const canAnswer = isOpen && (await isAllowed(this.list('answers', true), 401, 403))
    return { canCancel, canAnswer, canSnooze: canAnswer && canSnooze, reachMs: reachMs ?? REACHES_MS[0] }
  }

  /** The messages that the server holds, oldest first, with those that still wait. */
  async list(which: 'all' | 'answers', canAnswer: boolean): Promise<Listed[]> {
    const { name, answers } = this.topic
    const filter = which === 'answers' ? `&tags=${ANSWER_TAG}` : ''
    const topics = canAnswer ? `${name},${answers}` : name
    const lines = await this.ask(`${topics}/json?poll=1&sched=1${filter}`, { maxBytes: LIST_BYTES })
    return lines
      .split('\n')
      .filter(Boolean)
      .map(parse)
      .filter(({ event }) => event === 'message')
  }

  async publish(message: Message): Promise<Listed> {
    return parse(await this.ask('', { method: 'POST', body: JSON.stringify(message) }))
  }

  /** Cancels the message if it waits, and takes it off the screen if it has sounded. */
  async cancel(sequenceId: string): Promise<void> {
    parse(await this.ask(`${this.topic.name}/${sequenceId}`, { method: 'DELETE' }))
  }

  /** A button is pressed `anonymous`ly. */
  private async ask(path: string, rest: Omit<HttpRequest, 'url'>, who?: 'anonymous'): Promise<string> {
    const { target, token } = this.destination
    const url = new URL(`${this.topic.server}/${path}`)
    const headers: Record<string, string> = {}
    if (who !== 'anonymous') {
      const { username, password, searchParams } = new URL(target)
      const auth = searchParams.get('auth')
      Object.assign(url, { username, password })
      if (auth) url.searchParams.set('auth', auth)
      if (token) headers.authorization = `Bearer ${token}`
    }
    const answer = await this.request({ url: url.href, headers, ...rest })
    this.answeredAt = Date.parse(answer.headers.date ?? '') || undefined
    checkTaken(answer, this.destination)
    return answer.body.toString()
  }
}
