import { existsSync, readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { msg } from '../../../../../../shared/messages/text'
import { InvalidInput } from '../../../../../../shared/problem'
import { replaceFile, syncFolder } from '../../../../../system/files'
import { renameSync } from '../../../../../system/retrying-fs'
import { succeeds } from '../../../errors'
import { move, removeTree } from '../../../files/trees'
import { withLock } from '../../../lock'
import { newSnapshotName } from '../../../snapshot-name'
import type { OwnPlace, Task } from '../../engine'
import { kinOf, openJobFolder } from '../read/find'
import { hasWholeManifest, infoPath, jobFolderOf, REMNANTS } from '../store/layout'
import { isSettled, settle } from './chain'

/** Whatever is in a job's folder is that job's, so snapshots change hands by a rename. */
async function takeOver({ place, id }: { place: OwnPlace; id: string }, task: Task): Promise<void> {
  const old = [...kinOf(place, 'predecessor'), ...kinOf(place, 'stranger')].find(({ path }) => basename(path) === id)
  if (!old) throw new InvalidInput(msg('The drive has no earlier snapshots that this backup could continue.'), 'from')
  // Whoever is restoring from it finishes first.
  await withLock(old.path, 'exclusive', task, async () => {})
  const own = openJobFolder(jobFolderOf(place.location, place.owner))
  if (!existsSync(own.path)) {
    renameSync(old.path, own.path)
    return syncFolder(place.location)
  }

  const [newest] = old.snapshots
  if (newest && !isSettled(newest) && hasWholeManifest(newest))
    await task.pool.run(settle, { input: newest, work: Infinity })
  const taken = [...readdirSync(own.path), ...own.snapshots.map(({ name }) => name)]
  let sequence = own.snapshots.at(-1)?.sequence ?? old.snapshots.length + 1
  for (const { name, path, ...info } of old.snapshots) {
    const free = taken.includes(name) ? newSnapshotName(taken, info.createdAt) : name
    taken.push(free)
    await replaceFile(infoPath(path), `${JSON.stringify({ ...info, sequence: --sequence })}\n`)
    move(path, own.path, info.isRemnant ? `${REMNANTS}/${free}` : free)
  }
  for (const path of old.unreadable) succeeds(() => renameSync(path, join(own.path, basename(path))))
  await syncFolder(own.path)
  if (!old.unreadable.some((path) => existsSync(path))) removeTree(old.path, task.meter)
}

export function continueFrom(input: { place: OwnPlace; id: string }, task: Task): Promise<void> {
  const own = jobFolderOf(input.place.location, input.place.owner)
  return existsSync(own) ? withLock(own, 'exclusive', task, () => takeOver(input, task)) : takeOver(input, task)
}
