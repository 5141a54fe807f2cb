// What NetworkManager knows of the connection. The numbers are those of its D-Bus API.
import type { NetworkService } from '../platform'
import { routedInterfaces } from './network'
import { callOn, numberIn, pathsIn, propertyOf, type BusObject } from './system-bus'

const NAME = 'org.freedesktop.NetworkManager'
/** From this state on there is a default route, whether or not the Internet answers. */
const CONNECTED_SITE = 60
const DEVICE_UNMANAGED = 10
const CONNECTION_ACTIVATED = 2
/** Set by the user, and guessed, as for a phone's hotspot. */
const METERED = [1, 3]

const objectAt = (path: string): BusObject => ({ service: NAME, path })
const MANAGER = objectAt('/org/freedesktop/NetworkManager')

async function isUnmanaged(interfaceName: string): Promise<boolean> {
  const [device] = pathsIn(await callOn(MANAGER, `${NAME}.GetDeviceByIpIface`, interfaceName).catch(() => ''))
  if (!device) return false
  return numberIn(await propertyOf(objectAt(device), `${NAME}.Device`, 'State')) === DEVICE_UNMANAGED
}

async function isOnline(): Promise<boolean> {
  if (numberIn(await propertyOf(MANAGER, NAME, 'State')) >= CONNECTED_SITE) return true
  // Its state leaves out the interfaces that something else has set up.
  const routed = await routedInterfaces()
  return (await Promise.all(routed.map(isUnmanaged))).includes(true)
}

/** The network's own name, and not that of its profile, which the user may have changed. */
async function wifiNameOf(activePath: string): Promise<string | undefined> {
  const read = (name: string): Promise<string> => propertyOf(objectAt(activePath), `${NAME}.Connection.Active`, name)
  if ((await read('Type')) !== "'802-11-wireless'") return undefined
  if (numberIn(await read('State')) !== CONNECTION_ACTIVATED) return undefined
  const [profile = '/'] = pathsIn(await read('Connection'))
  const settings = await callOn(objectAt(profile), `${NAME}.Settings.Connection.GetSettings`)
  const bytes = /'ssid': <\[byte ([^\]]*)\]>/.exec(settings)?.[1]
  return bytes && Buffer.from(bytes.split(', ').map(Number)).toString()
}

async function wifiNames(): Promise<string[]> {
  const active = pathsIn(await propertyOf(MANAGER, NAME, 'ActiveConnections'))
  // A connection may end while it is being asked about.
  const names = await Promise.all(active.map((path) => wifiNameOf(path).catch(() => undefined)))
  return names.filter((name) => name !== undefined)
}

export const networkManager: NetworkService = {
  isOnline,
  isMetered: async () => METERED.includes(numberIn(await propertyOf(MANAGER, NAME, 'Metered'))),
  wifiNames,
}
