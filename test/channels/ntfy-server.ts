import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { devNull, tmpdir } from 'node:os'
import { join } from 'node:path'
import which from 'which'
import { until } from '../support/product'

export const NTFY = process.env.TEST_NTFY || which.sync('ntfy', { nothrow: true })
/** A release that cannot cancel, such as 2.11. */
export const OLD_NTFY = process.env.TEST_NTFY_OLD

async function freePort() {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** A real ntfy server on loopback. Its other functions do what a phone's app would. */
export async function startNtfy(program = NTFY, env = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tickwheel-ntfy-'))
  const origin = `http://127.0.0.1:${await freePort()}`
  const settings = {
    ...process.env,
    NTFY_BASE_URL: origin,
    NTFY_LISTEN_HTTP: new URL(origin).host,
    NTFY_CACHE_FILE: join(folder, 'cache.db'),
    // The test's own requests come from the same address as Tickwheel's.
    NTFY_VISITOR_REQUEST_LIMIT_BURST: '10000',
    ...(env.NTFY_AUTH_DEFAULT_ACCESS && { NTFY_AUTH_FILE: join(folder, 'auth.db') }),
    ...env,
  }
  let child
  const server = {
    origin,
    url: `${origin}/topic`,
    headers: {},
    async start(changed = {}) {
      child = spawn(program, ['serve', '--config', devNull], { env: { ...settings, ...changed }, stdio: 'ignore' })
      await until(() => fetch(`${origin}/v1/health`).catch(() => false))
    },
    async stop() {
      if (child.kill('SIGKILL')) await once(child, 'exit')
    },
    async dispose() {
      await server.stop()
      rmSync(folder, { recursive: true, force: true })
    },
    /** One of the commands that manage its users. */
    manage: (command, ...args) =>
      execFileSync(program, [command, '--config', devNull, ...args], {
        env: { ...settings, NTFY_PASSWORD: 'hunter2' },
        stdio: 'pipe',
      }),
    async events(query = '', topic = 'topic') {
      const answer = await fetch(`${origin}/${topic}/json?poll=1${query}`, { headers: server.headers })
      const lines = (await answer.text()).split('\n').filter(Boolean)
      return lines.map((line) => JSON.parse(line))
    },
    rung: async (topic?) => (await server.events('', topic)).filter(({ event }) => event === 'message'),
    async waiting(topic?) {
      const all = await server.events('&sched=1', topic)
      return all.filter(({ event, time }) => event === 'message' && time * 1000 > Date.now())
    },
    async press({ actions }, label) {
      const { url, method, headers, body } = actions.find((action) => action.label === label)
      const answer = await fetch(url, { method, headers, body })
      if (!answer.ok) throw new Error(await answer.text())
    },
  }
  await server.start()
  return server
}
