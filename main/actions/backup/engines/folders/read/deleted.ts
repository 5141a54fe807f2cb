import type { Deletion } from '../../../../../../shared/backups/deleted'
import { listDeletions, type DeletedQuery } from '../../../gone/deleted'
import type { Place } from '../../engine'
import { goneRecords, itemsIn } from '../store/gone'
import { hasWholeManifest } from '../store/layout'
import { historiesAt } from './find'

export function deleted({ place, ...query }: DeletedQuery & { place: Place }): Deletion[] {
  const deletions = historiesAt(place).flatMap((snapshots) => {
    const newest = snapshots.find((snapshot) => !snapshot.isRemnant && hasWholeManifest(snapshot))
    return listDeletions(goneRecords(snapshots), newest ? itemsIn(newest) : [], query)
  })
  return deletions.sort((a, b) => b.goneAt - a.goneAt)
}
