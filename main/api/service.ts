import { CALLS, type ApiEvent, type CallName, type Connection, type Input, type Result } from '../../shared/api'
import type { Access } from '../../shared/api/call'
import { chooseLanguage } from '../../shared/messages/languages'
import { useLanguage } from '../../shared/messages/say'
import { msg, type Text } from '../../shared/messages/text'
import { Failure, InvalidInput, problemOf, type Reply } from '../../shared/problem'
import { realActions, type Actions } from '../actions/perform'
import { Channels } from '../channels/channels'
import { Engine } from '../engine/engine'
import { localStamp } from '../engine/time/time-text'
import { Logs } from '../store/logs/logs'
import { openStore } from '../store/store'
import { systemClock, type Clock } from '../system/clock'
import { systemLocales } from '../system/locale'
import type { Platform } from '../system/platform'
import { Subscriptions } from './calendars/subscriptions'
import { channelHost } from './channel-host'
import type { Context } from './context'
import { Events } from './events'
import { HANDLERS } from './handlers'
import { validateInput } from './validate-input'

export interface Service extends Connection {
  /** What was found damaged in the data folder, and what was done about it. Each is also in the inbox. */
  readonly notices: Text[]
  /** Looks at the clock and the zone at once, as after a resume. */
  reconcile(): void
  /** Settles once all that has been recorded is on disk, and no tidying or refresh is under way. */
  flushed(): Promise<void>
  close(): Promise<void>
}

export interface ServiceOptions {
  home: string
  access: Access
  platform: Platform
  clock?: Clock
  actions?: Actions
}

const RANK: Record<Access, number> = { read: 0, edit: 1, live: 2 }

/** Opens the data folder and serves the API over it. With `live` access this is the running scheduler. */
export async function openService(options: ServiceOptions): Promise<Service> {
  const { home, access, platform, clock = systemClock(), actions = realActions } = options
  const nowMs = (): number => clock.wallMs()
  const zone = (): string => platform.zone()
  const today = (): string => localStamp(zone(), nowMs()).slice(0, 10)
  const store = await openStore(home, access, { nowMs, today, zone })
  const { catalog, ledger, secrets, notices } = store
  const events = new Events()
  const parts = {
    home,
    clock,
    platform,
    catalog,
    ledger,
    secrets,
    logs: new Logs(home),
    emit: (event: ApiEvent) => events.emit(event),
  }
  // The engine sets the one timer at the end of each turn, and the subscriptions keep time by those turns.
  const setTimer: Clock['setTimer'] = (delayMs, wake) => {
    clock.setTimer(delayMs, wake)
    queueMicrotask(() => subscriptions.look())
  }
  const engine: Engine = new Engine({ ...parts, actions, clock: { ...clock, setTimer } })
  // A running engine words the notifications. A command has chosen its own language.
  const followLanguage = async (): Promise<void> => {
    const locales = platform.locales?.() ?? systemLocales()
    if (access === 'live') await useLanguage(chooseLanguage(catalog.settings.language, locales))
  }
  const quitting = new AbortController()
  const base = { ...parts, engine, closing: quitting.signal }
  const channels = await Channels.open(channelHost(base, access, (listener) => events.subscribe(listener)))
  const context: Context = {
    ...base,
    channels,
    edit: async (plan) => {
      const { language } = catalog.settings
      const change = await engine.edits.edit(plan)
      if (catalog.settings.language !== language) await followLanguage()
      return change
    },
    editsSettled: () => engine.edits.settled(),
  }
  const subscriptions = new Subscriptions(context)
  await followLanguage()
  await engine.open(access)
  channels.start()
  for (const [index, notice] of notices.entries())
    engine.inbox.notice(`damage-${nowMs()}-${index}`, msg('A data file was damaged'), notice)
  let closing: Promise<void> | undefined

  async function answer(name: CallName, input: unknown): Promise<unknown> {
    if (!Object.hasOwn(CALLS, name)) throw new InvalidInput(msg('There is no such call.'))
    const spec = CALLS[name]
    if (RANK[spec.access] > RANK[access])
      throw new Failure(msg('This needs the Tickwheel app, or `tickwheel serve`, to be running.'))
    const valid = validateInput(spec.input, input ?? {})
    if (spec.access !== 'read') quitting.signal.throwIfAborted()
    // A call may be the first thing to happen after a sleep or a clock change.
    engine.wake()
    return HANDLERS[name]({ ...context, subscriptions }, valid as never)
  }

  return {
    notices,
    async call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Reply<Result<Name>>> {
      try {
        return { ok: true, value: (await answer(name, input)) as Result<Name> }
      } catch (error) {
        const problem = problemOf(error)
        // A job's fields have one name, whether its schema or a handler refuses them.
        return { ok: false, problem: { ...problem, field: problem.field?.replace(/^job\./, '') } }
      }
    },
    subscribe: (listener) => events.subscribe(listener),
    reconcile: () => engine.wake(),
    flushed: () => subscriptions.settled().then(() => engine.atRest()),
    close() {
      quitting.abort(new Failure(msg('Tickwheel is closing.')))
      return (closing ??= Promise.all([engine.close(), channels.close(), subscriptions.settled()])
        .then(context.editsSettled)
        .then(store.close))
    },
  }
}
