import { Bursts } from './notify/bursts'
import type { Platform } from './platform'
import { systemZone } from './system-zone'

const unmeasured = (): undefined => undefined

/** Many jobs ask at the same wake, and a measurement may take a program of its own: they share the one under way. */
function shared<T>(measure: () => Promise<T>): () => Promise<T | undefined> {
  let underWay: Promise<T | undefined> | undefined
  return () =>
    (underWay ??= measure()
      .catch(unmeasured)
      .finally(() => (underWay = undefined)))
}

/** The machine as plain Node sees it. Each part loads when it is first used, since most commands use none. */
export function nodePlatform(): Platform {
  const bursts = new Bursts(async (notice) => (await import('./notify/show')).show(notice))
  return {
    zone: systemZone,
    notify: (notice) => bursts.add(notice),
    onMainsPower: shared(async () => (await import('./power')).onMainsPower()),
    hasNetwork: shared(async () => (await import('./network')).hasNetwork()),
    idleMs: shared(async () => (await import('./idle')).idleMs()),
    keepAwake(reason) {
      const held = import('./keep-awake').then(({ keepAwake }) => keepAwake(reason)).catch(unmeasured)
      return () => void held.then((release) => release?.())
    },
  }
}
