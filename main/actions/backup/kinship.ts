// What a job has to do with the snapshots that it finds at its destination.
import { folded } from '../../../shared/words'
import type { Owner } from './engines/engine'

type Maker = Pick<Owner, 'installationId' | 'jobId' | 'jobName'>

/**
 * A `sibling` is another job of this installation, which shows its snapshots itself. A `predecessor` seems to be the
 * same job, on an earlier computer or before it was deleted. A job shows the snapshots of a `stranger` too, since on a
 * new computer it may have been given any name.
 */
export function kinshipOf(maker: Maker, owner: Owner): 'sibling' | 'predecessor' | 'stranger' {
  const isListed = owner.otherJobIds?.includes(maker.jobId) ?? true
  if (maker.installationId === owner.installationId && isListed) return 'sibling'
  return maker.jobId === owner.jobId || folded(maker.jobName) === folded(owner.jobName) ? 'predecessor' : 'stranger'
}
