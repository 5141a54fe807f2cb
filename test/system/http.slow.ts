// The proxy and the certificates come from a process's environment, so these go through the built command.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import { connect } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import which from 'which'
import { makeCertificate } from '../channels/server'
import { scratchProduct } from '../support/scratch-product'

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return server.address().port
}

/** A server with a certificate of its own, and a proxy that leads every tunnel to it. */
async function office() {
  const product = scratchProduct()
  const { file: cert, tls } = makeCertificate(product.folder)
  const seen = []
  const note = (who) => (request, response) => response.end(void seen.push(`${who} ${request.url}`))
  const port = await listen(https.createServer(tls, note('server')))
  const proxy = http.createServer(note('proxy')).on('connect', ({ url, headers }, socket) => {
    if (headers['proxy-authorization'] === `Basic ${btoa('me:wrong')}`) return socket.end('HTTP/1.1 407 No\r\n\r\n')
    seen.push(`tunnel ${url}`)
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    const onward = connect(port, '127.0.0.1')
    for (const end of [socket, onward]) end.on('error', () => {})
    socket.pipe(onward).pipe(socket)
  })
  let count = 0
  const tryAddress = async (url, env) => {
    await product.json(['channels', 'add', `Hook ${++count}`, '--url', url])
    const { stdout, stderr } = await product.run(['channels', 'test', `Hook ${count}`], { env })
    return stdout + stderr
  }
  return { product, cert, port, proxyPort: await listen(proxy), seen, tryAddress }
}

test("a private authority is trusted once it is among the system's", async () => {
  const { cert, port, tryAddress } = await office()
  expect(await tryAddress(`https://127.0.0.1:${port}/`)).toContain('does not trust')
  expect(await tryAddress(`https://127.0.0.1:${port}/`, { SSL_CERT_FILE: cert })).toContain('accepted')
})

test('the proxy of the environment is used', async () => {
  const { cert, proxyPort, seen, tryAddress } = await office()
  const env = { SSL_CERT_FILE: cert, ALL_PROXY: `127.0.0.1:${proxyPort}` }
  expect(await tryAddress('https://hook.invalid/a', env)).toContain('accepted')
  expect(await tryAddress('http://hook.invalid/b', env)).toContain('accepted')
  expect(seen).toEqual(['tunnel hook.invalid:443', 'server /a', 'proxy http://hook.invalid/b'])
  const refused = { https_proxy: `http://me:wrong@127.0.0.1:${proxyPort}` }
  expect(await tryAddress('https://hook.invalid/a', refused)).toContain('through the proxy (407)')
})

test.skipIf(!which.sync('gsettings', { nothrow: true }))("GNOME's proxy is used", async () => {
  const { product, cert, proxyPort, seen, tryAddress } = await office()
  const folder = join(product.folder, 'config/glib-2.0/settings')
  mkdirSync(folder, { recursive: true })
  const settings = `[system/proxy]\nmode='manual'\n[system/proxy/https]\nhost='127.0.0.1'\nport=${proxyPort}\n`
  writeFileSync(join(folder, 'keyfile'), settings)
  const env = { SSL_CERT_FILE: cert, GSETTINGS_BACKEND: 'keyfile', XDG_CONFIG_HOME: join(product.folder, 'config') }
  expect(await tryAddress('https://hook.invalid/a', env)).toContain('accepted')
  expect(seen).toEqual(['tunnel hook.invalid:443', 'server /a'])
})

/** Takes no connection for a while: its queue is full, so the first try is dropped and repeated after a second. */
const SLOW_SERVER = `
  const server = require('node:http').createServer((request, response) => response.end())
  server.listen({ port: 0, host: '127.0.0.1', backlog: 1 }, () => console.log(server.address().port))`
/** Gives every name two addresses, and wakes the server once the first try has been made. */
const twoAddresses = (pid) => `
  require('node:dns').lookup = (name, options, done) => {
    setTimeout(() => process.kill(${pid}, 'SIGCONT'), 400)
    done(null, [{ address: '127.0.0.1', family: 4 }, { address: '::1', family: 6 }])
  }`

test.runIf(process.platform === 'linux')('a distant server with two addresses is waited for', async () => {
  const { product, tryAddress } = await office()
  const server = spawn(process.execPath, ['-e', SLOW_SERVER])
  onTestFinished(() => void server.kill('SIGKILL'))
  const port = Number(String(await once(server.stdout, 'data')))
  server.kill('SIGSTOP')
  const queued = [1, 2].map(() => connect(port, '127.0.0.1').on('error', () => {}))
  await Promise.all(queued.map((socket) => once(socket, 'connect')))
  const preload = join(product.folder, 'two-addresses.cjs')
  writeFileSync(preload, twoAddresses(server.pid))
  expect(await tryAddress(`http://localhost:${port}/`, { NODE_OPTIONS: `--require ${preload}` })).toContain('accepted')
})
