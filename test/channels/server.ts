import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'

/** A certificate that signs itself, for loopback and hook.invalid. `file` holds it without its key. */
export function makeCertificate(folder) {
  const [keyFile, file] = ['key.pem', 'cert.pem'].map((name) => join(folder, name))
  const names = ['-subj', '/CN=Office', '-addext', 'subjectAltName=DNS:hook.invalid,IP:127.0.0.1']
  const files = ['-keyout', keyFile, '-out', file]
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...names, ...files], { stdio: 'ignore' })
  return { file, tls: { key: readFileSync(keyFile), cert: readFileSync(file) } }
}

/** A web hook on loopback. `answer` gives a status with headers and a body, or nothing to leave the request hanging. */
export async function startHook(answer = (_count, _request) => [200], tls = undefined) {
  const requests = []
  const server = tls ? https.createServer(tls) : http.createServer()
  server.on('request', async (request, response) => {
    const url = new URL(request.url, 'http://hook')
    const count = requests.push({ at: Date.now(), url, headers: request.headers, body: await text(request) })
    const reply = answer(count, requests.at(-1))
    if (reply) response.writeHead(reply[0], reply[1]).end(reply[2])
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    requests,
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}/hook/s3cretPath`,
    close: () => void server.close().closeAllConnections(),
  }
}
