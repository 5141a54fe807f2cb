import type { ProxySettings } from '../operating-system'

/** From what `gsettings list-recursively org.gnome.system.proxy` prints. */
export function gnomeProxy(listing: string): ProxySettings | undefined {
  const lines = listing.matchAll(/^org\.gnome\.system\.proxy\.?(\w* \S+) (.*)$/gm)
  const values = new Map(Array.from(lines, ([, key = '', value = '']) => [key.trim(), value]))
  const texts = (key: string): string[] => values.get(key)?.match(/(?<=')[^', ]+(?=')/g) ?? []
  const address = (kind: string, scheme: string): string | undefined => {
    const [host] = texts(`${kind} host`)
    return host && `${scheme}://${host}:${values.get(`${kind} port`)}`
  }
  if (texts('mode')[0] !== 'manual') return undefined
  const socks = address('socks', 'socks5')
  const http = address('http', 'http')
  return { http: http ?? socks, https: address('https', 'http') ?? http ?? socks, except: texts('ignore-hosts') }
}
