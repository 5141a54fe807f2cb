// Whatever changes a job's snapshots has them to itself, and whatever reads their files shares them with other readers.
// The system holds the lock, so every process on this computer respects it, it needs no room on the drive, and it ends
// with its process however that ends.
import { setTimeout as sleep } from 'node:timers/promises'
import { fileSystem } from '../../system/file-system'
import type { LockKind } from '../../system/operating-system'
import type { Task } from './engines/engine'

const TRY_EVERY_MS = 200

/** Waits for as long as another process has the folder. That one has a time limit of its own, so waiting is no hang. */
export async function withLock<T>(folder: string, kind: LockKind, { meter }: Task, work: () => Promise<T>): Promise<T> {
  let unlock
  while (!(unlock = fileSystem.tryLock(folder, kind))) {
    meter.begin('waiting')
    await sleep(TRY_EVERY_MS)
  }
  try {
    return await work()
  } finally {
    unlock()
  }
}
