import { once } from 'node:events'
import { createServer } from 'node:http'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { request, Unreachable } from '../../main/system/http/client'
import { proxyFor, proxySettings } from '../../main/system/http/proxy'
import { gnomeProxy } from '../../main/system/linux/proxy'
import { macosProxy } from '../../main/system/macos/proxy'
import { windowsProxy } from '../../main/system/windows/proxy'

async function serve(handle) {
  const server = createServer(handle)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `127.0.0.1:${server.address().port}`
}

test('a GET follows redirects, keeps its password from another host, and can be conditional', async () => {
  const logins = []
  const final = await serve(({ headers }, response) => {
    logins.push(headers.authorization)
    if (headers['if-none-match'] === '"1"') response.writeHead(304).end()
    else response.writeHead(200, { etag: '"1"', 'content-encoding': 'gzip' }).end(gzipSync('Grüße'))
  })
  const first = await serve(({ headers }, response) => {
    logins.push(headers.authorization)
    response.writeHead(302, { location: `http://${final}/` }).end()
  })
  const url = `http://me:p%40ss@${first}/`
  const { status, body, validators } = await request({ url })
  expect([status, String(body)]).toEqual([200, 'Grüße'])
  expect(logins).toEqual([`Basic ${btoa('me:p@ss')}`, undefined])
  expect(await request({ url, validators })).toMatchObject({ status: 304 })
  expect(await request({ url, method: 'POST', body: 'x' })).toMatchObject({ status: 302 })
})

test('an answer is limited in size once unpacked, and in time', async () => {
  const host = await serve(({ url }, response) => {
    if (url === '/slow') response.write('a start')
    else if (url === '/loop') response.writeHead(302, { location: '/loop' }).end()
    else response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(1e6)))
  })
  const url = `http://${host}/`
  expect((await request({ url, maxBytes: 1e6 })).body).toHaveLength(1e6)
  await expect(request({ url, maxBytes: 1e6 - 1 })).rejects.toThrow('The answer is larger than')
  expect((await request({ url })).body).toHaveLength(64_000)
  await expect(request({ url: `${url}loop` })).rejects.toThrow('redirect count exceeded')
  await expect(request({ url: `${url}slow` }, { timeoutMs: 300 })).rejects.toThrow(Unreachable)
})

test.each([
  ['https://a.example', 'socks5://secure:1'],
  ['http://a.example', 'http://plain:2'],
  ['https://corp.example', undefined],
  ['https://ntfy.CORP.example:8443', undefined],
  ['https://notcorp.example', 'socks5://secure:1'],
  ['http://10.1.2.3', undefined],
  ['http://11.1.2.3', 'http://plain:2'],
  ['http://192.168.1.5:81', undefined],
  ['http://169.254.7.7', undefined],
  ['http://nas', undefined],
  ['http://one.example:81', undefined],
  ['http://one.example', 'http://plain:2'],
  ['http://127.0.0.2:81', undefined],
  ['http://[::1]:81', undefined],
])('%s is reached through %s', async (url, proxy) => {
  const no_proxy = '.corp.example, 10.0.0.0/8,192.168.*,169.254/16,<local>,one.example:81,no/sense,'
  const settings = await proxySettings({ ALL_PROXY: 'socks5h://secure:1', http_proxy: 'plain:2', no_proxy })
  expect(proxyFor(new URL(url), settings)).toBe(proxy)
})

test("each desktop's proxy settings are read", () => {
  const gnome = `org.gnome.system.proxy ignore-hosts ['localhost', '*.lan']
org.gnome.system.proxy mode 'manual'
org.gnome.system.proxy.http host 'a'
org.gnome.system.proxy.http port 1
org.gnome.system.proxy.https host ''
org.gnome.system.proxy.https port 0`
  expect(gnomeProxy(gnome)).toEqual({ http: 'http://a:1', https: 'http://a:1', except: ['localhost', '*.lan'] })
  expect(gnomeProxy(gnome.replace('manual', 'none'))).toBeUndefined()

  const macos = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : 169.254/16
  }
  HTTPEnable : 0
  HTTPSEnable : 1
  HTTPSPort : 2
  HTTPSProxy : b
}`
  expect(macosProxy(macos)).toEqual({ https: 'http://b:2', except: ['*.local', '169.254/16'] })

  const windows = (server) =>
    `    ProxyEnable    REG_DWORD    0x1\r\n    ProxyServer    REG_SZ    ${server}\r\n    ProxyOverride    REG_SZ    10.*;<local>\r\n`
  expect(windowsProxy(windows('c:3'))).toEqual({ http: 'c:3', https: 'c:3', except: ['10.*', '<local>'] })
  expect(windowsProxy(windows('http=c:3;https=d:4'))).toMatchObject({ http: 'c:3', https: 'd:4' })
  expect(windowsProxy(windows('c:3').replace('0x1', '0x0'))).toBeUndefined()
})
