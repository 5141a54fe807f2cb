import type { BackupEngineName } from '../../../shared/actions/backup'
import { MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { msg, type Text } from '../../../shared/messages/text'
import type { Progress } from '../../../shared/run'
import type { BackupEngine, Place, RoomNews } from './engines/engine'
import { failure } from './errors'
import { helpers } from './helpers'

/** After this, a stopped task is taken to be stuck in a dead drive, and its process is killed or left behind. */
const STOP_WAIT_MS = 5 * SECOND_MS
/** Long enough for a slow stick to write out all that the system had cached for it. */
const HANG_AFTER_MINUTES = 10

/** What calls take turns at. restic locks a whole repository, so there the jobs that share one wait for each other. */
const TURNS: Record<BackupEngineName, (key: string, place: Place) => string> = {
  folders: (key) => key,
  restic: (_key, { location }) => `repository ${location}`,
}

export interface Watchers {
  signal?: AbortSignal
  /** Calls with one key take turns. */
  key?: string
  onProgress?(progress: Progress): void
  onLog?(line: Text): void
  onRoom?(news: RoomNews): void
}

/** Calls an engine in a process of its own, so that a hung drive can stall nothing else and can be abandoned. */
export async function callEngine<Method extends keyof BackupEngine>(
  engine: BackupEngineName,
  method: Method,
  input: Parameters<BackupEngine[Method]>[0],
  { signal, key, onProgress, onLog, onRoom }: Watchers = {},
): Promise<Awaited<ReturnType<BackupEngine[Method]>>> {
  const hang = new AbortController()
  const giveUp = (): void =>
    hang.abort(failure('HUNG', msg('A drive, folder or server has not answered for 10 minutes.')))
  // It starts with the first sign of life, so that waiting for a turn does not count.
  let watchdog: NodeJS.Timeout | undefined
  // Counted one by one, since on macOS and Windows a single long timer would count the computer's sleep too.
  let silentMinutes = 0
  const tick = (): void => void (++silentMinutes > HANG_AFTER_MINUTES && giveUp())
  try {
    const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone
    const result = await helpers.call(
      'call',
      { engine, method, input, zone },
      {
        signal: signal ? AbortSignal.any([signal, hang.signal]) : hang.signal,
        graceMs: STOP_WAIT_MS,
        key: key && TURNS[engine](key, 'place' in input ? input.place : input),
        onEvent(event) {
          silentMinutes = 0
          watchdog ??= setInterval(tick, MINUTE_MS)
          if ('log' in event) onLog?.(event.log)
          else if ('room' in event) onRoom?.(event.room)
          else if (event.progress) onProgress?.(event.progress)
        },
      },
    )
    return result as Awaited<ReturnType<BackupEngine[Method]>>
  } catch (error) {
    if (signal?.aborted) throw failure('STOPPED', msg('Stopped before it was complete.'))
    throw hang.signal.aborted ? hang.signal.reason : error
  } finally {
    clearInterval(watchdog)
  }
}
