import { Bursts } from './notify/bursts'
import type { Platform } from './platform'
import { systemZone } from './system-zone'

const unmeasured = (): undefined => undefined

/** The machine as plain Node sees it. Each part loads when it is first used, since most commands use none. */
export function nodePlatform(): Platform {
  const bursts = new Bursts(async (notice) => (await import('./notify/show')).show(notice))
  return {
    zone: systemZone,
    notify: (notice) => bursts.add(notice),
    onMainsPower: async () => (await import('./power')).onMainsPower().catch(unmeasured),
    hasNetwork: async () => (await import('./network')).hasNetwork().catch(unmeasured),
    idleMs: async () => (await import('./idle')).idleMs(),
    keepAwake(reason) {
      const held = import('./keep-awake').then(({ keepAwake }) => keepAwake(reason)).catch(unmeasured)
      return () => void held.then((release) => release?.())
    },
  }
}
