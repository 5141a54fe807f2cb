// The packaged app's own command, through every part that loads native code or starts a helper. It runs on each
// system, and a release is made only of a build that has passed it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createPackage } from '@electron/asar'
import { expect, test } from '@playwright/test'
import which from 'which'
import { fileSystem } from '../../main/system/file-system'
import { makeCertificate, startHook } from '../channels/server'
import { hasKeyring, startKeyring } from '../secrets/private-keyring'
import { Product, type Served } from '../support/product'
import { eventually, nodeCommand } from './app'
import { packagedApp } from './package'

test.describe.configure({ mode: 'serial' })

const isWindows = process.platform === 'win32'
let product: Product
let keyring: Awaited<ReturnType<typeof startKeyring>> | undefined
let certificate: ReturnType<typeof makeCertificate>
let serve: Served
let tickwheel: (...args: string[]) => ReturnType<Product['json']>
const scratch = (...path: string[]) => join(product.folder, ...path)

test.beforeAll(async () => {
  product = new Product()
  const { command, program, resources } = await packagedApp()
  if (hasKeyring) keyring = await startKeyring(mkdirSync(scratch('keyring'), { recursive: true })!)
  // Elsewhere the keyring is the user's own, which only a machine that is thrown away afterwards may lend.
  const usesOwnKeyring = process.platform !== 'linux' && Boolean(process.env.CI)
  certificate = makeCertificate(product.folder)
  const env = {
    NODE_EXTRA_CA_CERTS: certificate.file,
    ...keyring?.env,
    ...(usesOwnKeyring && { TICKWHEEL_KEYRING: 'on' }),
    RESTIC_CACHE_DIR: scratch('cache'),
  }
  tickwheel = (...args) => product.json(args, { command, env })
  // Ending a batch file leaves its program running, so the engine is started as the batch file would start it.
  const asNode = [program, join(resources, 'app.asar', 'dist', 'main', 'cli.cjs')]
  serve = await product.serve([], { command: isWindows ? asNode : command, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } })

  mkdirSync(scratch('documents'))
  writeFileSync(scratch('documents', 'letter.txt'), 'Dear all')
  // Electron's own file functions take an archive like this for a folder.
  await createPackage(scratch('documents'), scratch('old.asar'))
  writeFileSync(scratch('documents', 'old.asar'), readFileSync(scratch('old.asar')))
  expect(fileSystem.writeAttribute(scratch('documents', 'letter.txt'), 'user.tag', Buffer.from('red'))).toBe(!isWindows)
})

test.afterAll(async () => {
  await product.dispose()
  await keyring?.stop()
})

const ENGINES = { folders: [], restic: ['--engine', 'restic', '--env', 'RESTIC_PASSWORD=open-sesame'] }

for (const [engine, options] of Object.entries(ENGINES))
  test(`a backup with ${engine} restores its files and an extended attribute`, async () => {
    test.skip(engine === 'restic' && !which.sync('restic', { nothrow: true }) && !process.env.CI, 'This needs restic.')
    mkdirSync(scratch(engine))
    await tickwheel('add', engine, '--manual', '--source', 'documents', '--destination', engine, ...options)
    expect(await tickwheel('run', engine)).toMatchObject({ outcome: 'succeeded' })
    await tickwheel('restore', engine, '--to', `from-${engine}`)
    const restored = (name: string) => scratch(`from-${engine}`, 'documents', name)
    for (const name of ['letter.txt', 'old.asar'])
      expect(readFileSync(restored(name))).toEqual(readFileSync(scratch('documents', name)))
    expect(fileSystem.readAttributes(restored('letter.txt')).get('user.tag')?.toString()).toBe(
      isWindows ? undefined : 'red',
    )
  })

test('an imported script gets its secret from the keyring, and a watched folder starts it', async () => {
  mkdirSync(scratch('inbox'))
  const command = nodeCommand("fs.writeFileSync('token', process.env.TOKEN)")
  const action = { kind: 'script', command, cwd: scratch(), env: { TOKEN: 'in-the-keyring' } }
  const jobs = [{ name: 'Watcher', schedule: { kind: 'change', folders: [scratch('inbox')], settle: '1s' }, action }]
  writeFileSync(scratch('jobs.json'), JSON.stringify({ tickwheel: 1, jobs }))
  await tickwheel('import', 'jobs.json', '--enable')
  await expect(async () => {
    // A file that comes before the watch has begun starts nothing.
    writeFileSync(scratch('inbox', 'new.txt'), String(Date.now()))
    await expect.poll(() => readFileSync(scratch('token'), 'utf8'), { timeout: 15_000 }).toBe('in-the-keyring')
  }).toPass({ intervals: [5000], timeout: 240_000 })

  if (keyring) expect(keyring.values()).toContain('in-the-keyring')
  const inFile = readFileSync(join(product.home, 'secrets', 'secrets.json'), 'utf8').includes('in-the-keyring')
  expect(inFile).toBe(!keyring && !process.env.CI)
})

test('a channel reaches its server, whose certificate is a private one', async () => {
  const hook = await startHook(undefined, certificate.tls)
  try {
    await tickwheel('channels', 'add', 'Hook', '--format', 'json', '--url', hook.url)
    await tickwheel('notify', 'From the package')
    await eventually(() => hook.requests.some(({ body }) => body.includes('From the package')))
  } finally {
    hook.close()
  }
})

test('its serve shows the window in a browser', async () => {
  const html = await (await fetch(serve.url)).text()
  const script = await fetch(new URL(/src="([^"]+\.js)"/.exec(html)![1]!, serve.url))
  expect([script.status, (await script.text()).length > 0]).toEqual([200, true])
  expect((await serve.stop()).status).toBe(isWindows ? 'SIGTERM' : 0)
})
