import { CALLS, type ApiEvent, type CallName, type Connection, type Input, type Result } from '../../shared/api'
import type { Text } from '../../shared/messages/text'
import { unwrap } from '../../shared/problem'
import { reachEngine, type Reached } from '../headless/reach'

/** These leave nothing for an engine to fire. */
const ABOUT_RUNS = new Set<CallName>(['runs.claim', 'runs.report', 'runs.stop', 'jobs.stop'])

/**
 * Carries calls to the running engine. With none it answers them from the files: it reads without the lock, and
 * holds the lock only for the length of one edit.
 */
export class Client {
  /** Whether a change was made that no engine will act on until one starts. */
  editedWithoutEngine = false
  /** What was found damaged in the data folder. */
  notices: Text[] = []
  private reader?: Promise<Reached>
  private readonly listeners = new Set<(event: ApiEvent) => void>()

  constructor(readonly home: string) {}

  async call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Result<Name>> {
    if (CALLS[name].access === 'read') {
      const reply = await (await this.read()).call(name, input)
      // If the engine quit meanwhile, the files still have the answer.
      return unwrap(reply.ok || this.reader ? reply : await (await this.read()).call(name, input))
    }
    const known = await this.reader
    if (known?.remote) return unwrap(await known.remote.call(name, input))

    await this.close()
    const reached = await reachEngine(this.home, 'edit')
    if (reached.remote) {
      this.reader = Promise.resolve(this.watch(reached))
      return unwrap(await reached.remote.call(name, input))
    }
    this.keepNotices(reached)
    try {
      const result = unwrap(await reached.local.call(name, input))
      this.editedWithoutEngine ||= !ABOUT_RUNS.has(name) && !('dryRun' in input && input.dryRun)
      return result
    } finally {
      await reached.local.close()
    }
  }

  async hasEngine(): Promise<boolean> {
    await this.read()
    return (await this.reader)?.remote !== undefined
  }

  /** Subscribe before the call whose events are wanted. */
  subscribe(listener: (event: ApiEvent) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** The next call connects, or reads the files, afresh. */
  async close(): Promise<void> {
    const reached = await this.reader?.catch(() => undefined)
    this.reader = undefined
    await (reached?.remote ?? reached?.local)?.close()
  }

  private async read(): Promise<Connection> {
    this.reader ??= reachEngine(this.home, 'read').then((found) => this.watch(found))
    const reached = await this.reader
    return reached.remote ?? reached.local
  }

  private keepNotices({ local }: Reached): void {
    if (local?.notices.length) this.notices = local.notices
  }

  private watch(reached: Reached): Reached {
    this.keepNotices(reached)
    const connection = reached.remote ?? reached.local
    connection.subscribe((event) => {
      if (event.type === 'connection') this.reader = undefined
      for (const listener of this.listeners) listener(event)
    })
    return reached
  }
}
