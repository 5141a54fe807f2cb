// The process in which drives are looked for and backup engines work. drive.ts and call-engine.ts are the other side.
import type { BackupEngineName } from '../../../shared/actions/backup'
import type { Text } from '../../../shared/messages/text'
import type { Progress } from '../../../shared/run'
import { builtFile } from '../../system/build'
import { serveHelper } from '../../system/helper-main'
import type { HelperCall } from '../../system/helper-protocol'
import { look, mark, search } from '../drive-identity'
import type { BackupEngine, RoomNews, Task } from './engines/engine'
import { ENGINES } from './engines/table'
import { glance, measure, onSameDisk, takenIn } from './glance'
import { Meter } from './meter'
import { WorkerPool } from './worker-pool'

const PROGRESS_EVERY_MS = 200

interface EngineCall {
  engine: BackupEngineName
  method: keyof BackupEngine
  input: unknown
  /** Snapshots are named and kept by local time, and this process may be older than a change of zone. */
  zone: string
}

/** `progress` is sent only when the work has moved on, so it is also the sign of life. */
type EngineEvent = { log: Text } | { room: RoomNews } | { progress: Progress | undefined }

async function call(
  { engine, method, input, zone }: EngineCall,
  { signal, emit }: HelperCall<EngineEvent>,
): Promise<unknown> {
  process.env.TZ = zone
  const meter = new Meter()
  const pool = new WorkerPool(builtFile('backup.worker'), meter)
  signal.addEventListener('abort', () => meter.stop())
  emit({ progress: undefined })
  const ticker = setInterval(() => {
    if (meter.hasMoved()) emit({ progress: meter.read(performance.now()) })
  }, PROGRESS_EVERY_MS)
  try {
    const task: Task = { meter, signal, pool, log: (log) => emit({ log }), onRoom: (room) => emit({ room }) }
    return await ENGINES[engine][method](input as never, task)
  } finally {
    clearInterval(ticker)
    pool.close()
  }
}

const functions = { call, look, mark, search, glance, measure, onSameDisk, takenIn }
export type BackupFunctions = typeof functions
serveHelper(functions)
