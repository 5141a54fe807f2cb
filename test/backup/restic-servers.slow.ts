// Servers and drives that refuse, for which restic would try again for many minutes.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import * as http from 'node:http'
import * as https from 'node:https'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { Product } from '../support/product'
import { canMount, Mounts } from './mounts'
import { hasRestic, hasServers, ResticRig, writeRepository } from './restic-support'
import { writeFiles } from './support'

describe.skipIf(!hasRestic)('restic', () => {
  let rig: ResticRig
  beforeEach(() => void (rig = new ResticRig()))
  afterEach(() => rig.dispose())

  async function useServer(server, scheme) {
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close())
    Object.assign(rig, { destination: `${scheme}://127.0.0.1:${server.address().port}/bucket`, drives: {} })
    Object.assign(rig.env, { AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'key' })
  }
  const refuse = (response, status, code, message) =>
    response.writeHead(status).end(`<Error><Code>${code}</Code><Message>${message}</Message></Error>`)

  test('a wrong S3 key is named', async () => {
    const message = 'The AWS Access Key Id you provided does not exist in our records.'
    await useServer(
      http.createServer((_, response) => refuse(response, 403, 'InvalidAccessKeyId', message)),
      's3:http',
    )
    expect((await rig.run()).reason).toMatch(/^127.0.0.1 refused the login/)
  })

  test('a bucket that does not exist is made', async () => {
    const methods = []
    const server = http.createServer(({ method }, response) => {
      methods.push(method)
      if (method === 'PUT') refuse(response, 403, 'TooManyBuckets', 'No further bucket')
      else refuse(response, 404, 'NoSuchBucket', 'The specified bucket does not exist')
    })
    await useServer(server, 's3:http')
    expect((await rig.run()).reason).toContain('No further bucket')
    expect(methods).toContain('PUT')
  })

  test('an untrusted certificate is named', async () => {
    const pem = join(rig.folder, 'server.pem')
    const options = '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test'.split(' ')
    execFileSync('openssl', ['req', ...options, '-keyout', pem, '-out', `${pem}.crt`], { stdio: 'ignore' })
    await useServer(
      https.createServer({ key: fs.readFileSync(pem), cert: fs.readFileSync(`${pem}.crt`) }),
      'rest:https',
    )
    expect((await rig.run()).reason).toMatch(/^The certificate of 127.0.0.1 is not trusted/)
  })

  test('RESTIC_HOST names new snapshots, and hides none', async () => {
    await rig.run()
    rig.env.RESTIC_HOST = 'renamed'
    writeFiles(rig.source, { 'a.txt': 'later' })
    await rig.run()
    expect(await rig.snapshots()).toHaveLength(2)
  })

  test.skipIf(!hasServers)(
    'an append-only server gets one snapshot for each change, and removes them itself',
    async () => {
      await rig.serve('restic', '--append-only')
      rig.action = { keep: { last: 1, deleted: false } }
      const inRepository = () => fs.readdirSync(join(rig.repository, 'snapshots')).length
      expect(await rig.run()).toMatchObject({ outcome: 'succeeded' })
      expect(await rig.run()).toMatchObject({ outcome: 'succeeded', reason: expect.stringMatching(/^Nothing has/) })
      fs.rmSync(join(rig.source, 'a.txt'))
      for (const count of [2, 3]) {
        writeFiles(rig.source, { later: String(count) })
        expect(await rig.run()).toMatchObject({
          outcome: 'succeeded',
          reason: expect.stringMatching(/server’s to remove/),
        })
        expect(inRepository()).toBe(count)
      }
      expect(await rig.ask('deleted', { limit: 9 })).toMatchObject([{ entries: [{ path: 'Documents/a.txt' }] }])
    },
  )

  test.skipIf(!canMount)('a drive with no room even for a lock is full', async () => {
    const [product, mounts] = [new Product(rig.env), await Mounts.open()]
    onTestFinished(() => product.dispose())
    mounts.tmpfs(rig.destination, '1m')
    writeRepository(mounts.seen(rig.destination))
    const job = ['Safe', '--manual', '--source', rig.source, '--destination', rig.destination]
    await product.json(
      ['add', ...job, '--engine', 'restic', '--env', 'RESTIC_PASSWORD', '--env', 'PATH'],
      mounts.launch(),
    )
    await product.run(['run', 'Safe'], mounts.launch())
    expect(() => fs.writeFileSync(mounts.seen(join(rig.destination, 'film')), Buffer.alloc(2e6))).toThrow(/ENOSPC/)
    writeFiles(rig.source, { 'a.txt': 'later' })
    const result = await product.run(['run', 'Safe'], mounts.launch())
    await mounts.close()
    expect(JSON.stringify(result)).toContain('is full')
  })
})
