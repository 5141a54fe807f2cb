import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { propertyOf } from './system-bus'

const UPOWER = { service: 'org.freedesktop.UPower', path: '/org/freedesktop/UPower' }

/** UPower is what the desktop's battery icon shows, and knows of a UPS on USB. A server may have only the kernel's list. */
export function onMainsPower(): Promise<boolean> {
  return propertyOf(UPOWER, UPOWER.service, 'OnBattery').then(
    (onBattery) => onBattery === 'false',
    () => hasMainsSupply(),
  )
}

export async function hasMainsSupply(folder: string = '/sys/class/power_supply'): Promise<boolean> {
  const supplies = await Promise.all(
    (await readdir(folder)).map(async (name) => {
      const [type, scope, online, status, present] = await Promise.all(
        ['type', 'scope', 'online', 'status', 'present'].map(async (file) =>
          (await readFile(join(folder, name, file), 'utf8').catch(() => '')).trim(),
        ),
      )
      return { type, scope, online, status, present }
    }),
  )
  // The scope of a mouse's or a headset's battery is "Device".
  const own = supplies.filter(({ scope, present }) => scope !== 'Device' && present !== '0')
  const batteries = own.filter(({ type }) => type === 'Battery' || type === 'UPS')
  const chargers = own.filter((supply) => !batteries.includes(supply))
  if (batteries.length === 0 || chargers.some(({ online }) => Number(online) > 0)) return true
  return !chargers.some(({ type }) => type === 'Mains') && batteries.every(({ status }) => status !== 'Discharging')
}
