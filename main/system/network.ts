import { readFile } from 'node:fs/promises'
import { networkInterfaces } from 'node:os'
import { outputOf, windowsProgram } from './programs'

/** The interfaces that a default route leads through, from /proc/net/route and /proc/net/ipv6_route. */
export function linuxDefaultInterfaces(routes4: string, routes6: string): string[] {
  const rows = (table: string): string[][] => table.split('\n').map((line) => line.trim().split(/\s+/))
  return [
    ...rows(routes4).flatMap((row) => (row[1] === '00000000' && row[7] === '00000000' ? row.slice(0, 1) : [])),
    ...rows(routes6).flatMap((row) => (/^0{32}$/.test(row[0] ?? '') && row[1] === '00' ? row.slice(9) : [])),
  ]
}

/**
 * Whether a default route leads through an interface that is up and has a real address. An address alone proves
 * nothing, since the bridges of containers and virtual machines keep theirs. No host is contacted.
 */
export async function hasNetwork(): Promise<boolean> {
  const connected = Object.entries(networkInterfaces())
    .filter(([, addresses]) => addresses?.some((each) => !each.internal && !/^(?:169\.254\.|fe80:)/.test(each.address)))
    // An alias such as eth0:1 is routed under its interface's name.
    .map(([name]) => name.replace(/:.*/, ''))
  if (connected.length === 0) return false
  if (process.platform === 'win32')
    return /^\s*0\.0\.0\.0\s+0\.0\.0\.0\s+\S+\s+[\d.]+\s+\d+\s*$|\s::\/0\s/m.test(
      await outputOf([windowsProgram('route.exe'), ['print']]),
    )
  const routed =
    process.platform === 'linux'
      ? linuxDefaultInterfaces(
          await readFile('/proc/net/route', 'utf8'),
          await readFile('/proc/net/ipv6_route', 'utf8').catch(() => ''),
        )
      : (await outputOf(['/usr/sbin/netstat', ['-rn']])).match(/^default\s.*/gm)?.flatMap((row) => row.split(/\s+/))
  return connected.some((name) => routed?.includes(name))
}
