import { once } from 'node:events'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { PassThrough } from 'node:stream'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openService } from '../../main/api/service'
import { namedPipe, unixSocket, type Channel } from '../../main/headless/endpoint'
import { forwardEvents } from '../../main/headless/events'
import { connectToSocket, listenOnSocket } from '../../main/headless/socket'
import { nodePlatform } from '../../main/system/node-platform'
import type { ApiEvent } from '../../shared/api'
import { unwrap } from '../../shared/problem'
import { until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'

const onWindows = process.platform === 'win32'
/** Away from Windows, the pipe's keys are tried over a socket in the test's folder. */
const pipeIn = (folder: string) => (onWindows ? namedPipe() : namedPipe(`${folder}/`))

async function listening(channelFor: (folder: string) => Channel) {
  const { home, folder } = scratchProduct()
  const channel = channelFor(folder)
  const service = await openService({ home, access: 'live', platform: nodePlatform() })
  const server = await listenOnSocket(home, service, channel)
  onTestFinished(async () => {
    await server.close()
    await service.close()
  })
  return { home, channel, service, server }
}

async function answerTo(address: string, text: string): Promise<string> {
  const socket = connect(address).on('error', () => {})
  let answer = ''
  socket.on('data', (bytes) => (answer += bytes)).write(text)
  await new Promise((resolve) => socket.on('close', resolve))
  return answer
}

for (const [name, channelFor] of Object.entries({ socket: () => unixSocket, pipe: pipeIn }))
  test.skipIf(name === 'socket' && onWindows)(
    `the ${name} carries calls, problems, events and its own end`,
    async () => {
      const { home, channel, server, service } = await listening(channelFor)
      await expect(listenOnSocket(home, service, channel)).rejects.toThrow('Another engine')
      const client = (await connectToSocket(home, channel))!
      const events: ApiEvent[] = []
      client.subscribe((event) => events.push(event))
      const action = { kind: 'script', command: 'cat', stdin: '日本語\n'.repeat(200_000) } as const
      const [saved, missing] = await Promise.all([
        client.call('jobs.save', { job: { name: 'Large', schedule: { kind: 'manual' }, action } }),
        client.call('jobs.get', { job: 'Nothing' }),
      ])
      expect(unwrap(saved).job.action).toEqual(action)
      expect(missing).toMatchObject({ ok: false, problem: { kind: 'invalid' } })
      await until(() => events.some((event) => event.type === 'changed'))

      await server.close()
      await until(() => events.at(-1)?.type === 'connection')
      expect(await client.call('status', {})).toMatchObject({ ok: false, problem: { kind: 'failed' } })
      expect(await connectToSocket(home, channel)).toBeUndefined()
    },
  )

describe('the pipe', () => {
  const published = (home: string) => JSON.parse(readFileSync(join(home, 'engine.pipe'), 'utf8'))

  test('tells a client without the key nothing', async () => {
    const { home, channel } = await listening(pipeIn)
    const call = '{"id":1,"name":"status","input":{}}\n'
    for (const text of [call, `{"key":"wrong"}\n${call}`, 'null\n', 'not JSON\n', 'x'.repeat(1000)])
      expect(await answerTo(published(home).address, text)).toBe('')
    const client = (await connectToSocket(home, channel))!
    expect(await client.call('status', {})).toMatchObject({ ok: true })
  })

  test('is not trusted once something else has its name', async () => {
    const { home, channel, server } = await listening(pipeIn)
    const left = published(home)
    await server.close()
    writeFileSync(join(home, 'engine.pipe'), JSON.stringify(left))
    const echo = createServer((socket) => socket.on('error', () => {}).pipe(socket))
    await once(echo.listen(left.address), 'listening')
    onTestFinished(() => void echo.close())
    expect(await connectToSocket(home, channel)).toBeUndefined()
  })
})

test.skipIf(onWindows)('data folders with paths too long for a socket each keep their own', async () => {
  const product = scratchProduct()
  const stem = join(product.folder, 'long é '.repeat(20))
  product.home = `${stem}1`
  await product.serve()
  expect(statSync(join(product.home, 'engine.sock')).isSocket()).toBe(true)
  expect(await product.json(['status'])).toMatchObject({ engineRunning: true })
  product.home = `${stem}2`
  expect(await product.json(['status'])).toMatchObject({ engineRunning: false })
})

test('a client that stops reading costs bounded memory, and still learns of changes', async () => {
  let emit: (event: ApiEvent) => void
  const source = { subscribe: (listener) => ((emit = listener), () => {}) }
  const stream = new PassThrough({ highWaterMark: 100, encoding: 'utf8' })
  forwardEvents(source as never, stream, (event) => `${JSON.stringify(event)}\n`)
  for (let index = 0; index < 50_000; index++) emit!({ type: 'output', runId: `run-${index}` })
  emit!({ type: 'changed', topics: ['jobs'] })
  let read = ''
  stream.on('data', (text) => (read += text))
  await until(() => read.includes('changed'))
  expect(read.split('\n').length).toBeLessThan(1100)
})
