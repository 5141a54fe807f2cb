// Which proxy an address is reached through. The usual variables come first, and then the desktop's own settings.
import { BlockList, isIP } from 'node:net'
import picomatch from 'picomatch'
import type { ProxySettings } from '../operating-system'
import { system } from '../system'

const LOOPBACK = ['localhost', '127.0.0.0/8', '::1']

export async function proxySettings(env: NodeJS.ProcessEnv = process.env): Promise<ProxySettings | undefined> {
  const read = (name: string): string | undefined => env[name] || env[name.toUpperCase()] || undefined
  const http = read('http_proxy') ?? read('all_proxy')
  const https = read('https_proxy') ?? read('all_proxy')
  const settings = http || https ? { http, https, except: [] } : await system.proxy().catch(() => undefined)
  const except = read('no_proxy')?.split(/[,\s]+/) ?? []
  return settings && { ...settings, except: [...settings.except, ...except] }
}

function isInSubnet(host: string, subnet: string): boolean {
  const [start = '', bits] = subnet.split('/')
  const family = isIP(host) === 6 ? 'ipv6' : 'ipv4'
  const list = new BlockList()
  try {
    // macOS leaves out the zeros, as in 169.254/16.
    list.addSubnet(family === 'ipv4' ? `${start}.0.0.0`.split('.', 4).join('.') : start, Number(bits), family)
  } catch {
    return false
  }
  return list.check(host, family)
}

function isExcepted(url: URL, exception: string): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, '')
  if (exception.includes('/')) return isInSubnet(host, exception)
  // Windows' word for every name without a dot.
  if (exception === '<local>') return !/[.:]/.test(host)
  const name = exception.toLowerCase().replace(/^\*?\./, '')
  return name !== '' && [host, url.host].some((each) => picomatch.isMatch(each, [name, `*.${name}`]))
}

/** The proxy's own address, or undefined to connect directly. */
export function proxyFor(url: URL, settings: ProxySettings | undefined): string | undefined {
  if (!settings || [...LOOPBACK, ...settings.except].some((exception) => isExcepted(url, exception))) return undefined
  const proxy = url.protocol === 'https:' ? settings.https : settings.http
  return proxy && (proxy.includes('://') ? proxy.replace(/^socks5h:/, 'socks5:') : `http://${proxy}`)
}
