import { actionKind } from '../../shared/action'
import type { DriveMark } from '../../shared/backups'
import { knownDrives, type JobInput } from '../../shared/job'
import type { Text } from '../../shared/messages/text'
import { InvalidInput, textOf } from '../../shared/problem'
import { markDrive } from '../actions/drive'
import { isElsewhere } from '../system/host'
import { expandPath } from '../system/paths'

export interface Approval {
  drives?: Record<string, DriveMark>
  notes: Text[]
}

/** The drive that the action itself writes to. */
export function ownDriveOf({ action }: JobInput): { path: string; field: string } | undefined {
  return actionKind(action)
    .paths(action)
    .find(({ is }) => is === 'drive')
}

/**
 * Marks the job's drives and folders. Those in `known` stay as they are, however their path is now spelled: the drive
 * may be unplugged, and whatever is at its path now must not take its place unasked. The drives that take
 * turns with a backup's own, `also`, stay whatever becomes of that one.
 */
export async function approveDrives(
  job: JobInput,
  known: Approval['drives'] = {},
  also: DriveMark['also'] = Object.values(known).find((mark) => mark.also)?.also,
): Promise<Approval> {
  // The drives of another computer are approved there, or here once the job is changed to run here.
  if (isElsewhere(job)) return { drives: Object.keys(known).length > 0 ? known : undefined, notes: [] }
  const drives: [string, DriveMark][] = []
  const notes: Text[] = []
  const own = ownDriveOf(job)
  for (const path of knownDrives(job)) {
    const isOwn = own?.path === path
    let mark = Object.entries(known).find(([other]) => expandPath(other) === expandPath(path))?.[1]
    // A backup needs a marker, which a folder that was approved for a script may lack.
    if (!mark || (isOwn && mark.fingerprint !== undefined)) {
      const { note, ...made } = await markDrive(path, !isOwn).catch((error: unknown) => {
        throw new InvalidInput(textOf(error), isOwn ? `action.${own.field}` : 'conditions.folders')
      })
      notes.push(note)
      mark = made
    }
    const others = isOwn ? also?.filter(({ id }) => id !== mark.id) : undefined
    drives.push([path, { ...mark, mayMove: isOwn || undefined, also: others?.length ? others : undefined }])
  }
  return { drives: drives.length > 0 ? Object.fromEntries(drives) : undefined, notes }
}
