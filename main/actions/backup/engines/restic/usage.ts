// The space that snapshots take.
import { schemeOf } from '../../../../../shared/actions/backup'
import type { Space, Usage } from '../../../../../shared/backups'
import { spaceAt } from '../../files/stats'
import type { Place } from '../engine'
import type { Restic } from './program'
import { totalsOf, type Snapshots } from './snapshots'
import type { Stored } from './stored'

/** A server does not tell. */
export function spaceOf({ location }: Place): Space | undefined {
  return schemeOf(location) ? undefined : spaceAt(location)
}

export async function storedBytes(restic: Restic, snapshots: Stored[]): Promise<number> {
  if (snapshots.length === 0) return 0
  const json = await restic.output([
    'stats',
    '--json',
    '--no-lock',
    '--mode=raw-data',
    ...snapshots.map(({ id }) => id),
  ])
  return (JSON.parse(json) as { total_size: number }).total_size
}

/** The sum is measured. Measuring each snapshot would take a pass of its own, so it is divided by what each one added. */
export async function usage({ restic, all }: Snapshots): Promise<Usage> {
  const usedBytes = await storedBytes(restic, all)
  // The oldest also stands for what it took over from snapshots that have since been removed.
  const added = all.map((each) => Math.max(each.done?.addedBytes ?? 0, each === all.at(-1) ? totalsOf(each).bytes : 0))
  const total = added.reduce((sum, bytes) => sum + bytes, 1)
  let left = usedBytes
  const snapshots = all.map(({ name, key }, index) => {
    const addedBytes = index === all.length - 1 ? left : Math.floor((usedBytes * added[index]!) / total)
    left -= addedBytes
    return { name, path: key, addedBytes }
  })
  return { usedBytes, snapshots, space: spaceOf(restic.place) }
}
