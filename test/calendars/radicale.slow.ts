// The built command against a real CalDAV server, with a password, and with no engine running.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import which from 'which'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratchProduct } from '../support/scratch-product'
import { calendar, event } from '../transfer/calendars'
import { filesIn } from './rig'
import { stamp } from './server'

const PASSWORD = 'wintergreen-4711'

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), 'close')
  return port
}

async function radicale(folder: string) {
  const host = `127.0.0.1:${await freePort()}`
  writeFileSync(join(folder, 'users'), `me:${PASSWORD}\n`)
  const settings = [
    `[server]\nhosts = ${host}`,
    `[auth]\ntype = htpasswd\nhtpasswd_filename = ${join(folder, 'users')}\nhtpasswd_encryption = plain\ndelay = 0`,
    `[storage]\nfilesystem_folder = ${join(folder, 'collections')}`,
  ]
  writeFileSync(join(folder, 'config'), settings.join('\n'))
  const server = spawn('radicale', ['--config', join(folder, 'config')], { stdio: 'ignore' })
  onTestFinished(() => void server.kill())
  const headers = { authorization: `Basic ${btoa(`me:${PASSWORD}`)}` }
  const send = async (method: string, path: string, body?: string) =>
    expect((await fetch(`http://${host}/me/work/${path}`, { method, headers, body })).ok).toBe(true)
  await vi.waitFor(() => send('MKCALENDAR', ''), { timeout: 30_000, interval: 250 })
  return { send, address: (password: string) => `http://me:${password}@${host}/me/work/` }
}

test.skipIf(!which.sync('radicale', { nothrow: true }))('a subscription follows radicale', async () => {
  const product = scratchProduct()
  const { send, address } = await radicale(product.folder)
  const hour = (count: number) => (Math.floor(Date.now() / 3_600_000) + 48 + count) * 3_600_000
  const [first, second, third] = [0, 1, 2].map(hour)
  const put = (uid: string, ms: number) => send('PUT', `${uid}.ics`, calendar(event(uid, `DTSTART:${stamp(ms)}`)))
  const run = (...args: string[]) => product.run(['calendars', ...args])
  const coming = async () =>
    (await product.json(['upcoming'])).map(({ jobName, due }) => [jobName, Date.parse(due) + 900_000])

  await put('Dentist', first)
  await put('Review', second)
  const refused = await run('add', 'Work', '--url', address('wrong-guess'))
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('401') })
  expect(refused.stderr).not.toContain('wrong-guess')
  expect((await run('add', 'Work', '--url', address(PASSWORD), '--warn-before', '15m')).stdout).toContain('2 reminders')
  expect(await coming()).toEqual([
    ['Dentist', first],
    ['Review', second],
  ])

  const before = filesIn(product.home)
  expect((await run('refresh')).stdout).toBe('Work is up to date\n')
  expect(filesIn(product.home)).toEqual(before)

  await send('DELETE', 'Dentist.ics')
  await put('Review', third)
  expect((await run('refresh', 'Work')).stdout).toBe('Updated Work: 1 changed, 1 removed\n')
  expect(await coming()).toEqual([['Review', third]])

  await send('DELETE', 'Review.ics')
  expect(await run('refresh')).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') })
  expect(await coming()).toHaveLength(1)
  await run('refresh', '--yes')
  expect(await coming()).toEqual([])
  expect((await run()).stdout).not.toContain(PASSWORD)
})
