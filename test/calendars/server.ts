// A calendar server on loopback, whose answer a test sets.
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

export const TOKEN = 'private-8f3a61c0d2b94e57'

export async function calendarServer(body = '') {
  const feed = {
    url: '',
    body,
    hasEtag: true,
    /** In place of the calendar. */
    answer: undefined,
    /** The status of each answer. */
    statuses: [] as number[],
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
  const server = createServer((request, response) => {
    response.on('finish', () => feed.statuses.push(response.statusCode))
    if (feed.answer) return feed.answer(response)
    const etag = `"${createHash('md5').update(feed.body).digest('hex')}"`
    if (feed.hasEtag && request.headers['if-none-match'] === etag) return response.writeHead(304).end()
    response.writeHead(200, { 'content-type': 'text/calendar', ...(feed.hasEtag && { etag }) }).end(feed.body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  feed.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${TOKEN}/basic.ics`
  return feed
}

/** 20270113T140000Z. */
export const stamp = (ms: number): string => new Date(ms).toISOString().replace(/[-:]|\.\d+/g, '')
