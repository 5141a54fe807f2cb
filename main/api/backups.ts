import { adoptHandlers } from './backups/adopt'
import { roomHandlers } from './backups/room'
import { snapshotHandlers } from './backups/snapshots'
import { stateHandlers } from './backups/state'

export const backupHandlers = { ...adoptHandlers, ...roomHandlers, ...snapshotHandlers, ...stateHandlers }
