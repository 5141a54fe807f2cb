// A backup job on real folders, performed as the engine performs it.
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { performBackup } from '../../main/actions/backup/backup'
import { removeTree } from '../../main/actions/backup/remains'
import { runTask } from '../../main/actions/backup/task'
import { markDrive } from '../../main/actions/drive'

export function writeFiles(folder, files) {
  fs.mkdirSync(folder, { recursive: true })
  for (const [path, content] of Object.entries<string | Buffer>(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true })
    fs.writeFileSync(join(folder, path), content)
  }
}

function hashOf(path) {
  const hash = createHash('sha1')
  const fd = fs.openSync(path, 'r')
  const buffer = Buffer.allocUnsafe(Math.min(fs.fstatSync(fd).size + 1, 1 << 20))
  for (let read; (read = fs.readSync(fd, buffer)); ) hash.update(buffer.subarray(0, read))
  fs.closeSync(fd)
  return hash.digest('hex')
}

/** Every name as bytes, with its type, mode, time and content. It shares no code with the product. */
export function treeOf(root, timeUnitNs = 1000n) {
  const tree: Record<string, string> = {}
  const visit = (path: Buffer, key: string) => {
    const stats = fs.lstatSync(path, { bigint: true })
    const link = stats.isSymbolicLink() ? fs.readlinkSync(path, 'latin1') : ''
    const content = stats.isFile() ? `${stats.size} ${hashOf(path)}` : link
    const time = (stats.mtimeNs + 10n ** 19n) / timeUnitNs
    tree[key] = `${stats.mode.toString(8)} ${time} ${content}`
    if (stats.isDirectory())
      for (const name of fs.readdirSync(path, 'buffer'))
        visit(Buffer.concat([path, Buffer.from('/'), name]), `${key}/${name.toString('latin1')}`)
  }
  visit(Buffer.from(root), '.')
  return tree
}

export class Rig {
  readonly folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tickwheel-backup-')))
  source = join(this.folder, 'Documents')
  destination = join(this.folder, 'Backup')
  installationId = 'laptop'
  job = { id: 'job', name: 'Nightly' }
  action = {}
  drives
  log = ''
  private restores = 0

  constructor(files = { 'a.txt': 'alpha', 'notes/b.txt': 'beta' }) {
    writeFiles(this.source, files)
    fs.mkdirSync(this.destination)
  }

  async run({ signal = new AbortController().signal, onProgress = () => {} } = {}) {
    const { source, destination, installationId } = this
    this.drives ??= { [destination]: await markDrive(destination) }
    const job = { ...this.job, action: { kind: 'backup', sources: [source], destination, ...this.action } }
    const write = (text) => (this.log += text)
    return performBackup({ job, installationId, drives: this.drives, signal, onProgress, write })
  }

  get place() {
    const job = { installationId: this.installationId, jobId: this.job.id, jobName: this.job.name }
    return { folder: this.destination, job }
  }

  /** Newest first. */
  snapshots() {
    return runTask('listSnapshots', this.place)
  }

  verify(snapshot?) {
    return runTask('verify', { place: this.place, snapshot })
  }

  /** Into a new folder, unless one is given. */
  restore(options = {}) {
    const to = join(this.folder, `restored-${++this.restores}`)
    return runTask('restore', { place: this.place, to, paths: [], overwrite: false, ...options })
  }

  async restoredTree(options = {}) {
    return treeOf(join((await this.restore(options)).to, 'Documents'))
  }

  /** What the job's folder holds besides snapshots. */
  remains() {
    const folders = fs.readdirSync(this.destination).filter((name) => name.endsWith(')'))
    return folders.flatMap((name) => fs.readdirSync(join(this.destination, name))).filter((name) => name[0] === '.')
  }

  dispose() {
    removeTree(this.folder, () => {})
  }
}
