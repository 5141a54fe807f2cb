// Tells a monitor of a job's runs, in Healthchecks' protocol: ADDRESS/start, and then ADDRESS or ADDRESS/fail.
// No run waits for a ping, and a ping carries nothing of the run.
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { SECOND_MS } from '../../../shared/duration'
import type { Job } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { Failure, textOf } from '../../../shared/problem'
import { isSuccess, type Run } from '../../../shared/run'
import { PING_SECRET, type SecretIds } from '../../../shared/secrets'
import type { Secrets } from '../../store/secrets/secrets'
import { request, statusText } from '../../system/http/client'
import type { Ending } from './life'

const ANSWER_LIMIT_MS = 10 * SECOND_MS
const CLOSE_LIMIT_MS = 5 * SECOND_MS
/** After that, this is left for noting that they were not sent. A keyring's prompt is not waited for. */
const NOTE_MS = SECOND_MS / 2
/** A job may run more often than a slow monitor answers. */
const MOST_WAITING = 10

type Kind = 'start' | 'success' | 'fail'

/** Says how the run ended. `note` is given the reason if either of its pings was not sent. */
type PingEnd = (ending: Ending, note: (problem: Text) => Promise<void> | undefined) => void

function addressFor(address: string, kind: Kind): string {
  const url = new URL(address)
  if (kind !== 'success') url.pathname = `${url.pathname.replace(/\/$/, '')}/${kind}`
  return url.href
}

export class Pings {
  /** By job id: its pings that are on their way, which leave in this order. */
  private readonly queues = new Map<string, Promise<unknown>[]>()
  /** By job id: which shards of its latest slot have succeeded. */
  private readonly shards = new Map<string, { due: number; succeeded: Set<number> }>()
  private readonly reports = new Set<Promise<void>>()
  private readonly closing = new AbortController()

  /** `onSent` hears of each run's pings, with the reason if one was not sent. */
  constructor(
    private readonly secrets: Pick<Secrets, 'read'>,
    private readonly onSent: (job: Job, problem: Text | undefined) => void,
  ) {}

  /** Gives nothing for a job that has no ping. */
  start(job: Job, run: Run, secretIds: SecretIds = {}): PingEnd | undefined {
    if (job.ping === undefined) return undefined
    const send = (kind: Kind): Promise<Text | undefined> =>
      this.inTurn(job.id, () => this.send(secretIds[PING_SECRET], kind))
    const started = run.shard?.index ? undefined : send('start')
    return (ending, note) => {
      const kind = this.kindOfEnd(run, ending)
      const report = Promise.all([started, kind && send(kind)]).then(async ([ofStart, ofEnd]) => {
        const cause = ofEnd ?? ofStart
        const problem = cause && msg('The ping could not be sent. {cause}', { cause })
        if (problem) await note(problem)
        if (problem ?? kind) this.onSent(job, problem)
        this.reports.delete(report)
      })
      this.reports.add(report)
    }
  }

  /** Gives the pings that are on their way a few seconds. */
  async close(): Promise<void> {
    const giveUp = (): void => this.closing.abort(new Failure(msg('There was no answer in time.')))
    const limit = setTimeout(giveUp, CLOSE_LIMIT_MS)
    await Promise.race([Promise.all(this.reports), once(this.closing.signal, 'abort').then(() => delay(NOTE_MS))])
    clearTimeout(limit)
  }

  /** One shard's success must not hide another's failure, so a slot's success is sent once all have succeeded. */
  private kindOfEnd({ jobId, due, shard }: Run, { outcome, incomplete }: Ending): Kind | undefined {
    if (!isSuccess(outcome) || incomplete) return 'fail'
    if (!shard) return 'success'
    const known = this.shards.get(jobId)
    const succeeded = known?.due === due ? known.succeeded : new Set<number>()
    succeeded.add(shard.index)
    this.shards.set(jobId, { due, succeeded })
    return succeeded.size === shard.count ? 'success' : undefined
  }

  /** Settles with the reason if the work fails. */
  private async inTurn(jobId: string, work: () => Promise<void>): Promise<Text | undefined> {
    const queue = this.queues.get(jobId) ?? []
    if (queue.length >= MOST_WAITING) return msg('The server has not answered the earlier ones yet.')
    const done = Promise.resolve(queue.at(-1))
      .then(work)
      .then(() => undefined, textOf)
    queue.push(done)
    this.queues.set(jobId, queue)
    const problem = await done
    void queue.shift()
    if (queue.length === 0) this.queues.delete(jobId)
    return problem
  }

  private async send(secretId: string | undefined, kind: Kind): Promise<void> {
    const { address } = await this.secrets.read(secretId === undefined ? {} : { address: secretId })
    if (address === undefined) throw new Failure(msg("The address to ping is not set. Give it in the job's editor."))
    const options = { timeoutMs: ANSWER_LIMIT_MS, signal: this.closing.signal }
    const { status } = await request({ url: addressFor(address, kind) }, options)
    if (status >= 300) throw new Failure(statusText(status))
  }
}
