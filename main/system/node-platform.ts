import { networkInterfaces, type NetworkInterfaceInfo } from 'node:os'
import { Bursts } from './notify/bursts'
import { show } from './notify/show'
import type { Platform } from './platform'
import { system } from './system'
import { systemZone } from './system-zone'

/** Many jobs ask at the same wake, and a measurement may take a program of its own: they share the one under way. */
function shared<T>(measure: () => Promise<T>): () => Promise<T | undefined> {
  let underWay: Promise<T | undefined> | undefined
  return () =>
    (underWay ??= measure()
      .catch(() => undefined)
      .finally(() => (underWay = undefined)))
}

const isRealAddress = ({ internal, address }: NetworkInterfaceInfo): boolean =>
  !internal && !/^(?:169\.254\.|fe80:)/.test(address)

/** An address alone proves nothing, since the bridges of containers and virtual machines keep theirs. No host is contacted. */
async function hasRoute(): Promise<boolean> {
  const connected = Object.entries(networkInterfaces()).filter(([, addresses]) => addresses?.some(isRealAddress))
  return connected.length > 0 && system.hasDefaultRoute(connected.map(([name]) => name))
}

async function hasNetwork(): Promise<boolean> {
  const isOnline = await system.network?.isOnline?.().catch(() => undefined)
  return isOnline ?? hasRoute()
}

/** The machine as plain Node sees it. */
export function nodePlatform(): Platform {
  const bursts = new Bursts(show)
  return {
    zone: systemZone,
    notify: (notice) => bursts.add(notice),
    onMainsPower: shared(() => system.onMainsPower()),
    hasNetwork: shared(hasNetwork),
    isMetered: shared(async () => system.network?.isMetered?.()),
    wifiNames: shared(async () => system.network?.wifiNames?.()),
    idleMs: shared(() => system.idleMs()),
    watchUnlock: system.watchUnlock,
    keepAwake: system.keepAwake,
  }
}
