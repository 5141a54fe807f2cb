import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { request, type OutgoingHttpHeaders } from 'node:http'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { CONTENT_POLICY } from '../../main/headless/content-policy'
import { LIMITS } from '../../shared/limits'
import { Product, until, type Served } from '../support/product'
import { scratchProduct } from '../support/scratch-product'

const product = new Product()
let served: Served
let port: string
let token: string

beforeAll(async () => {
  served = await product.serve()
  ;({ port } = new URL(served.url))
  token = new URL(served.url).pathname.replaceAll('/', '')
})
afterAll(() => product.dispose())

/** Not `fetch`, which tidies paths and forbids some of these headers. */
async function ask(path: string, headers: OutgoingHttpHeaders = {}, body?: string) {
  const sent = request({
    host: '127.0.0.1',
    port,
    path,
    headers,
    method: body === undefined ? 'GET' : 'POST',
    agent: false,
  })
  const [response] = await once(sent.end(body), 'response')
  return { status: response.statusCode, headers: response.headers, text: (await response.toArray()).join('') }
}

const job = { name: 'Refused', schedule: { kind: 'manual' }, action: { kind: 'reminder' } }
const SAVE = JSON.stringify({ name: 'jobs.save', input: { job } })
const STATUS = JSON.stringify({ name: 'status', input: {} })

describe('the web host', () => {
  test('sends the window under a strict policy, with no cookie and no referrer for other ports', async () => {
    const { status, headers, text } = await ask(`/${token}/`)
    expect([status, text]).toEqual([200, expect.stringContaining('<script')])
    expect(headers).toMatchObject({ 'content-security-policy': CONTENT_POLICY, 'referrer-policy': 'same-origin' })
    expect(CONTENT_POLICY).not.toMatch(/unsafe|\*|data:/)
    expect(Object.keys(headers).filter((name) => /cookie|access-control/.test(name))).toEqual([])
  })

  test('answers its own page under both of its names', async () => {
    for (const host of [`127.0.0.1:${port}`, `localhost:${port}`]) {
      const { text } = await ask(`/${token}/call`, { host, origin: `http://${host}` }, STATUS)
      expect(JSON.parse(text)).toMatchObject({ ok: true, value: { engineRunning: true } })
    }
  })

  test('refuses a missing or wrong token everywhere', async () => {
    const flipped = token.slice(0, -1) + (token.endsWith('a') ? 'b' : 'a')
    for (const folder of ['', '/', `/${flipped}`, `/${token.slice(1)}`, `/${token}x`, `/${'%C3%A9'.repeat(16)}`]) {
      for (const path of ['/', '/index.html', '/events']) expect((await ask(folder + path)).status).toBe(401)
      expect((await ask(`${folder}/call`, {}, SAVE)).status).toBe(401)
    }
    expect((await served.call('status', {})).jobCount).toBe(0)
  })

  test('refuses a foreign Host or Origin, even with the token', async () => {
    const otherPort = Number(port) - 1
    const hosts = [`example.test:${port}`, `127.0.0.1.example.test:${port}`, `127.0.0.1:${otherPort}`, '127.0.0.1']
    const origins = ['http://example.test', 'null', `http://127.0.0.1:${otherPort}`, `https://127.0.0.1:${port}`]
    for (const headers of [...hosts.map((host) => ({ host })), ...origins.map((origin) => ({ origin }))]) {
      expect((await ask(`/${token}/call`, headers, SAVE)).status).toBe(403)
      expect((await ask(`/${token}/events`, headers)).status).toBe(403)
    }
    expect((await served.call('status', {})).jobCount).toBe(0)
  })

  test('refuses an oversized or unmeasured body before reading it', async () => {
    expect((await ask(`/${token}/call`, { 'content-length': LIMITS.requestBytes + 1 }, '')).status).toBe(413)
    expect((await ask(`/${token}/call`, { 'transfer-encoding': 'chunked' }, STATUS)).status).toBe(411)
  })

  test('refuses a path outside its files', async () => {
    const paths = [
      '../main/cli.cjs',
      '%2e%2e/main/cli.cjs',
      '..%2fmain%2fcli.cjs',
      '..\\main\\cli.cjs',
      'assets/../../../package.json',
    ]
    for (const path of [...paths, `/${product.home}/open.html`, '%00', '%', 'x'.repeat(5000)])
      expect([path, (await ask(`/${token}/${path}`)).status]).toEqual([path, 404])
  })

  test('survives calls that make no sense', async () => {
    for (const body of ['', '{', 'null', '[]', '{"name":1}'])
      expect((await ask(`/${token}/call`, {}, body)).status).toBe(400)
    for (const name of ['nothing', 'constructor', '__proto__', 'desktop.reveal', 'jobs.save']) {
      const { text } = await ask(`/${token}/call`, {}, JSON.stringify({ name }))
      expect(JSON.parse(text)).toMatchObject({ ok: false, problem: { kind: 'invalid' } })
    }
    expect((await ask(`/${token}/`, { range: 'bytes=9-1' })).status).toBe(200)
  })

  test('streams events', async () => {
    const reader = (await fetch(`${served.url}events`)).body!.pipeThrough(new TextDecoderStream()).getReader()
    await served.call('settings.update', { theme: 'dark' })
    expect((await reader.read()).value).toMatch(/^data: {"type":"changed","topics":\[.*"settings".*\]}\n\n/)
    await reader.cancel()
  })

  test.skipIf(process.platform !== 'linux')('listens on 127.0.0.1 alone', () => {
    const suffix = `:${Number(port).toString(16).toUpperCase().padStart(4, '0')}`
    const rows = ['/proc/net/tcp', '/proc/net/tcp6']
      .filter(existsSync)
      .flatMap((file) => readFileSync(file, 'utf8').split('\n'))
    const listening = rows
      .map((row) => row.trim().split(/\s+/))
      .filter((row) => row[3] === '0A' && row[1]!.endsWith(suffix))
    expect(listening.map((row) => row[1])).toEqual([`0100007F${suffix}`])
  })
})

describe.skipIf(process.platform === 'win32')('the data folder and the token', () => {
  const entries = () =>
    readdirSync(product.home, { recursive: true, encoding: 'utf8' }).map((name) => join(product.home, name))

  test('the token is in no output, environment, command line or file but the one that opens the window', async () => {
    await product.json(['add', 'Look', '--manual', '--command', 'env; ps -ww -o args= -p $PPID'])
    const { stdout } = await product.run(['run', 'Look'])
    expect(stdout).toMatch(/TICKWHEEL_JOB=Look[^]*cli\.cjs serve/)
    expect(stdout + served.output.stdout + served.output.stderr).not.toContain(token)
    const holders = entries().filter((file) => statSync(file).isFile() && readFileSync(file, 'utf8').includes(token))
    expect(holders).toEqual([join(product.home, 'open.html')])
  })

  test('everything in it is owner-only', () => {
    expect([product.home, ...entries()].filter((file) => statSync(file).mode & 0o077)).toEqual([])
  })

  test.skipIf(process.getuid?.() !== 0)('another user reads no data and reaches no socket', (context) => {
    chmodSync(product.folder, 0o755)
    const attempt = `
      const { readFile } = require('node:fs/promises')
      const socket = require('node:events').once(require('node:net').connect('data/engine.sock'), 'connect')
      Promise.allSettled([socket, readFile('data/jobs.json'), readFile('data/open.html')])
        .then((results) => (console.log(results.map((result) => result.reason?.code).join()), process.exit()))`
    const nobody = { uid: 65_534, gid: 65_534, cwd: product.folder, env: {} }
    const { stdout, error } = spawnSync(process.execPath, ['-e', attempt], { ...nobody, encoding: 'utf8' })
    context.skip(error !== undefined, 'This Node can be run only by root.')
    expect(stdout).toBe('EACCES,EACCES,EACCES\n')
  })
})

describe('serve', () => {
  test('prints one line that says how to open the window', async () => {
    const open = pathToFileURL(join(product.home, 'open.html')).href
    expect(served.output.stdout.split('\n')).toEqual([expect.stringContaining(open), ''])
    expect(served.output.stdout).toContain(`http://127.0.0.1:${port}/ `)
  })

  test('has a new token at each start, and shows it to a terminal', async () => {
    const other = scratchProduct()
    const first = await other.serve(['--json'])
    const { origin, port: samePort } = new URL(first.url)
    expect(JSON.parse((await first.stop()).stdout)).toMatchObject({ address: `${origin}/` })
    const second = await other.serve(['--port', samePort], { terminal: true })
    expect((await fetch(second.url)).status).toBe(200)
    expect((await fetch(first.url)).status).toBe(401)
  })

  test('names a port that is taken or impossible, and leaves the folder free', async () => {
    const other = scratchProduct()
    expect(await other.run(['serve', '--port', port])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('in use'),
    })
    expect(await other.run(['serve', '--port', '70000'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('65535'),
    })
    await other.serve()
  })

  test.skipIf(process.platform !== 'linux')('hands the browser a file, never the token', async () => {
    const other = scratchProduct()
    const opened = join(other.folder, 'opened')
    writeFileSync(join(other.folder, 'xdg-open'), `#!/bin/sh\necho "$@" >> '${opened}'\n`, { mode: 0o755 })
    const env = { PATH: `${other.folder}:${process.env.PATH}` }
    expect(await other.run(['open'], { env })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('not running'),
    })
    await other.serve(['--open'], { env })
    await other.json(['open'], { env })
    await until(
      () => existsSync(opened) && readFileSync(opened, 'utf8') === `${join(other.home, 'open.html')}\n`.repeat(2),
    )
  })
})
