import type { ProxySettings } from '../operating-system'

/** From what `scutil --proxy` prints. */
export function macosProxy(listing: string): ProxySettings {
  // Deeper lines hold the settings of single interfaces.
  const value = (key: string): string | undefined => new RegExp(`^  ${key} : (.*)$`, 'm').exec(listing)?.[1]
  const address = (kind: string, scheme: string): string | undefined =>
    value(`${kind}Enable`) === '1' ? `${scheme}://${value(`${kind}Proxy`)}:${value(`${kind}Port`)}` : undefined
  const socks = address('SOCKS', 'socks5')
  const exceptions = /^ {2}ExceptionsList : <array> \{([^}]*)\}/m.exec(listing)?.[1] ?? ''
  const except: string[] = exceptions.match(/(?<= : )\S+/g) ?? []
  if (value('ExcludeSimpleHostnames') === '1') except.push('<local>')
  return { http: address('HTTP', 'http') ?? socks, https: address('HTTPS', 'http') ?? socks, except }
}
