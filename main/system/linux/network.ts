import { readFile } from 'node:fs/promises'

/** The interfaces that a default route leads through, from /proc/net/route and /proc/net/ipv6_route. */
export function defaultInterfaces(routes4: string, routes6: string): string[] {
  const rows = (table: string): string[][] => table.split('\n').map((line) => line.trim().split(/\s+/))
  return [
    ...rows(routes4).flatMap((row) => (row[1] === '00000000' && row[7] === '00000000' ? row.slice(0, 1) : [])),
    ...rows(routes6).flatMap((row) => (/^0{32}$/.test(row[0] ?? '') && row[1] === '00' ? row.slice(9) : [])),
  ]
}

export async function routedInterfaces(): Promise<string[]> {
  const routes6 = await readFile('/proc/net/ipv6_route', 'utf8').catch(() => '')
  return defaultInterfaces(await readFile('/proc/net/route', 'utf8'), routes6)
}

export async function hasDefaultRoute(interfaces: string[]): Promise<boolean> {
  const routed = await routedInterfaces()
  // An alias such as eth0:1 is routed under its interface's name.
  return interfaces.some((name) => routed.includes(name.replace(/:.*/, '')))
}
