import type { Deletion } from '../../../../../../shared/backups/deleted'
import { listDeletions, type DeletedQuery } from '../../../gone/deleted'
import type { Place } from '../../engine'
import { goneRecords, itemsIn } from '../store/gone'
import { hasWholeManifest } from '../store/layout'
import { foldersAt } from './find'

export function deleted({ place, ...query }: DeletedQuery & { place: Place }): Deletion[] {
  const lines = foldersAt(place).map(({ snapshots }) => snapshots)
  // A job follows on from its predecessors. Jobs that merely share a drive have nothing to do with each other.
  const deletions = (place.owner ? [lines.flat()] : lines).flatMap((snapshots) => {
    const newest = snapshots.find((snapshot) => !snapshot.isRemnant && hasWholeManifest(snapshot))
    return listDeletions(goneRecords(snapshots), newest ? itemsIn(newest) : [], query)
  })
  return deletions.sort((a, b) => b.goneAt - a.goneAt)
}
