import type { CallName } from '../../shared/api'
import type { Context, Handlers } from './context'

type AreaOf<Name> = Name extends `${infer Area}.${string}` ? Area : Name
type Area = AreaOf<CallName>

/** One area's handlers, out of the files that hold them. The type makes sure that every call has one. */
type Loaders = { [A in Area]: () => Promise<Handlers<Extract<CallName, A | `${A}.${string}`>>> }

const jobs = async () => (await import('./jobs')).jobHandlers
const control = async () => (await import('./control')).controlHandlers
const history = async () => (await import('./history')).historyHandlers
const upcoming = async () => (await import('./upcoming')).upcomingHandlers
const settings = async () => (await import('./settings')).settingsHandlers
const undo = async () => (await import('./undo')).undoHandlers

/** Loaded on first use, so that a short command pays only for its own calls. */
const LOADERS: Loaders = {
  status: control,
  undo,
  copies: undo,
  jobs: async () => ({
    ...(await jobs()),
    ...(await control()),
    'jobs.stats': async (context, input) => (await history())['jobs.stats'](context, input),
  }),
  runs: async () => ({ ...(await control()), ...(await history()) }),
  history,
  timeline: history,
  schedule: upcoming,
  upcoming,
  exclusions: settings,
  settings,
  phrase: async () => (await import('./phrases')).phraseHandlers,
  inbox: async () => (await import('./inbox')).inboxHandlers,
  transfer: async () => (await import('./transfer')).transferHandlers,
  backups: async () => (await import('./backups')).backupHandlers,
}

type AnyHandler = (context: Context, input: unknown) => unknown

export async function handlerOf(name: CallName): Promise<AnyHandler> {
  const handlers = await LOADERS[name.split('.')[0] as Area]()
  return (handlers as Record<CallName, AnyHandler>)[name]
}
