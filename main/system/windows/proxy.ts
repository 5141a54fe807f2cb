import type { ProxySettings } from '../operating-system'

export const PROXY_KEY = 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Internet Settings'

/** From what `reg query` prints of that key. */
export function windowsProxy(listing: string): ProxySettings | undefined {
  const value = (name: string): string => new RegExp(`^ +${name} +REG_\\w+ +(.*\\S)`, 'm').exec(listing)?.[1] ?? ''
  if (value('ProxyEnable') !== '0x1') return undefined
  // It is one host:port for all, or a list such as http=host:port;https=host:port.
  const servers = value('ProxyServer').split(/[; ]+/)
  const address = (scheme: string): string | undefined =>
    servers.find((server) => server.startsWith(`${scheme}=`))?.split('=')[1] ??
    servers.find((server) => !server.includes('='))
  return { http: address('http'), https: address('https'), except: value('ProxyOverride').split(/[; ]+/) }
}
