// A backup job on the real restic, with its repository in a folder or behind a real server on loopback.
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { callEngine } from '../../main/actions/backup/call-engine'
import { inEnglish } from '../../shared/messages/say'
import { until } from '../support/product'
import { Rig, writeFiles } from './support'

const works = (program, ...args) => spawnSync(program, args).status === 0
export const hasRestic = works('restic', 'version')
export const hasServers = hasRestic && works('rclone', 'version')
export const hasSsh = hasServers && process.platform !== 'win32' && works('ssh', '-V')

export const PASSWORD = 'correct horse'

/** An empty repository whose key is cheap to open. With a key of restic's own, each command takes half a second. */
export function writeRepository(folder) {
  const empty = JSON.parse(fs.readFileSync(new URL('restic-repository.json', import.meta.url), 'utf8'))
  const key = `keys/${createHash('sha256').update(empty.key).digest('hex')}`
  writeFiles(folder, { config: Buffer.from(empty.config, 'base64'), [key]: empty.key })
  for (const name of ['data', 'index', 'locks', 'snapshots']) fs.mkdirSync(join(folder, name))
}

export class ResticRig extends Rig {
  /** The repository's files, whatever the destination is. */
  readonly repository = this.destination
  /** With no PATH of its own, a job would run the login shell's restic, and not the one that is being tested. */
  env = { RESTIC_PASSWORD: PASSWORD, RESTIC_CACHE_DIR: join(this.folder, 'cache'), PATH: process.env.PATH }
  private server
  private port = '0'

  constructor(files?, { isNew = false } = {}) {
    super(files)
    if (!isNew) writeRepository(this.repository)
  }

  override run(options?) {
    this.action = { ...this.action, engine: 'restic', env: this.env }
    return super.run(options)
  }

  override async ask(method, input = {}) {
    const place = { ...this.place, env: this.env }
    return inEnglish(await callEngine('restic', method, { ...place, place, ...input }))
  }

  get ownEnv() {
    const { RESTIC_CACHE_DIR } = this.env
    return { PATH: process.env.PATH, RESTIC_CACHE_DIR, RESTIC_PASSWORD: PASSWORD, RESTIC_REPOSITORY: this.repository }
  }

  /** As the user would run it by hand. */
  restic(...args) {
    return execFileSync('restic', args, { env: this.ownEnv, encoding: 'utf8', stdio: 'pipe' })
  }

  packs() {
    const entries = fs.readdirSync(join(this.repository, 'data'), { recursive: true })
    return entries.map((path) => join(this.repository, 'data', path)).filter((path) => fs.statSync(path).isFile())
  }

  /** Puts the repository behind `rclone serve`, and makes that the destination. */
  async serve(kind: 'restic' | 'sftp', ...options: string[]) {
    const at = (name) => join(this.folder, name)
    if (kind === 'sftp') {
      for (const name of ['id', 'host']) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(name)])
      options.push('--key', at('host'), '--authorized-keys', at('id.pub'))
    }
    const own = ['--addr', `127.0.0.1:${this.port}`, '--config', at('rclone.conf'), '--cache-dir', at('cache')]
    const server = (this.server = spawn('rclone', ['serve', kind, this.repository, ...own, ...options]))
    let said = ''
    server.stderr.on('data', (text) => (said += text))
    const port = (this.port = await until(() => /127\.0\.0\.1:([1-9]\d*)/.exec(said)?.[1]))
    this.drives = {}
    this.destination = kind === 'sftp' ? `sftp://me@127.0.0.1:${port}//` : `rest:http://127.0.0.1:${port}/`
    if (kind !== 'sftp') return
    // This ssh reads nothing of the user's.
    const ssh = execFileSync('sh', ['-c', 'command -v ssh'], { encoding: 'utf8' }).trim()
    const flags = `-F none -i '${at('id')}' -o IdentityAgent=none -o UserKnownHostsFile='${at('known')}' -o BatchMode=yes`
    writeFiles(this.folder, {
      'bin/ssh': `#!/bin/sh\nexec '${ssh}' ${flags} "$@"\n`,
      known: `[127.0.0.1]:${port} ${fs.readFileSync(at('host.pub'))}`,
    })
    fs.chmodSync(at('bin/ssh'), 0o755)
    this.env.PATH = `${at('bin')}:${process.env.PATH}`
  }

  async stopServer() {
    if (this.server?.kill('SIGKILL')) await once(this.server, 'exit')
  }

  override dispose() {
    this.server?.kill('SIGKILL')
    super.dispose()
  }
}
