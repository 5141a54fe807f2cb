import type { DriveMark } from '../../shared/backups'
import { neededFolders, type JobInput } from '../../shared/job'
import { InvalidInput, messageOf } from '../../shared/problem'

export interface Approval {
  drives?: Record<string, DriveMark>
  notes: string[]
}

/**
 * Marks the job's drives and folders. Those in `known` stay as they are: the drive may be unplugged, and whatever
 * is at its path now must not take its place unasked.
 */
export async function approveDrives(job: JobInput, known: Approval['drives'] = {}): Promise<Approval> {
  const drives: [string, DriveMark][] = []
  const notes: string[] = []
  for (const path of neededFolders(job)) {
    let mark = Object.hasOwn(known, path) ? known[path] : undefined
    try {
      if (!mark) {
        const { note, ...made } = await (await import('../actions/drive')).markDrive(path)
        notes.push(note)
        mark = made
      }
    } catch (error) {
      const isDestination = job.action.kind === 'backup' && job.action.destination === path
      throw new InvalidInput(messageOf(error), isDestination ? 'action.destination' : 'conditions.folders')
    }
    drives.push([path, mark])
  }
  return { drives: drives.length > 0 ? Object.fromEntries(drives) : undefined, notes }
}
