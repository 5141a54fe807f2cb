import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** A web hook on loopback. `answer` gives a status with headers and a body, or nothing to leave the request hanging. */
export async function startHook(answer = (_count, _request) => [200]) {
  const requests = []
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://hook')
    const count = requests.push({ at: Date.now(), url, headers: request.headers, body: await text(request) })
    const reply = answer(count, requests.at(-1))
    if (reply) response.writeHead(reply[0], reply[1]).end(reply[2])
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    requests,
    url: `http://127.0.0.1:${server.address().port}/hook/s3cretPath`,
    close: () => void server.close().closeAllConnections(),
  }
}
