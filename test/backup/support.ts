// A backup job on real folders, performed as the engine performs it.
import { createHash } from 'node:crypto'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { performBackup } from '../../main/actions/backup/backup'
import { callEngine } from '../../main/actions/backup/call-engine'
import { removeTree } from '../../main/actions/backup/files/trees'
import { Meter } from '../../main/actions/backup/meter'
import { recordsFolder } from '../../main/actions/backup/notes'
import { WorkerPool } from '../../main/actions/backup/worker-pool'
import { markDrive } from '../../main/actions/drive'
import { inEnglish } from '../../shared/messages/say'
import { noise } from './corpus'

export function writeFiles(folder, files) {
  fs.mkdirSync(folder, { recursive: true })
  for (const [path, content] of Object.entries<string | Buffer>(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true })
    fs.writeFileSync(join(folder, path), content)
  }
}

/** So many small files in one folder, each with a content of its own. */
export function numbered(folder, count, tag = '') {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`${folder}/${tag}${index}`, `${folder} ${tag}${index}`]),
  )
}

/** Changes a stored copy as decay does, leaving its size and time. */
export function decay(file) {
  const { atimeMs, mtimeMs } = fs.statSync(file)
  const bytes = fs.readFileSync(file)
  bytes[0] ^= 1
  fs.writeFileSync(file, bytes)
  fs.utimesSync(file, atimeMs / 1000, (Math.floor(mtimeMs * 1000 + 0.25) + 0.25) / 1e6)
}

/** A file that is slow to read and takes no space, with data at both ends. */
export function writeSparse(path, bytes) {
  fs.writeFileSync(path, 'start')
  fs.truncateSync(path, bytes - 3)
  fs.appendFileSync(path, 'end')
}

/** All that a Linux folder can hold and a copy can get wrong. */
export function writeOddFiles(root) {
  const long = `${'long '.repeat(40)}/${'ü'.repeat(120)}`
  const names = [
    'new\nline',
    'tab\t"quote"\\',
    '-rf',
    ' space ',
    '日本語 🎂',
    'é',
    'e\u0301',
    '\ufffd',
    'Case',
    'case',
    long,
  ]
  names.push('notes.txt', 'notes-x/y', 'con:*?', 'x'.repeat(90), '\ufeffmark', '💀')
  writeFiles(root, Object.fromEntries(names.map((name) => [name, name])))
  writeFiles(root, { empty: '', 'locked/run.sh': '#!/bin/sh', old: 'old', zeros: Buffer.alloc(300_000) })
  writeFiles(root, { noise: noise(2_500_000) })
  const raw = (name) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, 'latin1')])
  fs.mkdirSync(raw('caf\xe9'))
  for (const name of ['caf\xe9/\xff\xfe', 'caf\xe9/\xfe\xff', '\xed\xb3\xa9']) fs.writeFileSync(raw(name), name)
  fs.mkdirSync(join(root, 'hollow/inside'), { recursive: true })
  const links = { 'to-file': 'a.txt', 'to-folder': 'notes', loop: '.', outside: dirname(root), far: long }
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(root, name))
  fs.symlinkSync(Buffer.from('gone\xe9', 'latin1'), join(root, 'dangling'))
  fs.utimesSync(join(root, 'old'), new Date('1960-05-01'), new Date('1960-05-01'))
  fs.utimesSync(join(root, 'empty'), 0, 0)
  fs.chmodSync(join(root, 'old'), 0o400)
  fs.chmodSync(join(root, 'locked/run.sh'), 0o777)
  fs.chmodSync(join(root, 'locked'), 0o555)
}

function hashOf(path) {
  const hash = createHash('sha1')
  const fd = fs.openSync(path, 'r')
  const buffer = Buffer.allocUnsafe(Math.min(fs.fstatSync(fd).size + 1, 1 << 20))
  for (let read; (read = fs.readSync(fd, buffer));) hash.update(buffer.subarray(0, read))
  fs.closeSync(fd)
  return hash.digest('hex')
}

/** Every name as bytes, with its type, mode, time and content. It shares no code with the product. */
export function treeOf(root, timeUnitUs = 1) {
  const tree: Record<string, string> = {}
  const visit = (path: Buffer, key: string) => {
    const stats = fs.lstatSync(path)
    const link = stats.isSymbolicLink() ? fs.readlinkSync(path, 'latin1') : ''
    const content = stats.isFile() ? `${stats.size} ${hashOf(path)}` : link
    // A float of milliseconds is right to a quarter of a microsecond.
    const time = Math.floor((stats.mtimeMs * 1000 + 0.25) / timeUnitUs)
    tree[key] = `${stats.mode.toString(8)} ${time} ${content}`
    if (stats.isDirectory())
      for (const name of fs.readdirSync(path, 'buffer'))
        visit(Buffer.concat([path, Buffer.from('/'), name]), `${key}/${name.toString('latin1')}`)
  }
  visit(Buffer.from(root), '.')
  return tree
}

/** Rewrites a snapshot's manifest, and the hash that vouches for it. */
export function editManifest(snapshot, edit) {
  const [file, infoFile] = ['manifest.jsonl', 'snapshot.json'].map((name) => join(snapshot, '.tickwheel', name))
  const manifest = edit(fs.readFileSync(file, 'utf8'))
  const manifestHash = createHash('sha256').update(manifest).digest('hex')
  fs.writeFileSync(file, manifest)
  fs.writeFileSync(infoFile, JSON.stringify({ ...JSON.parse(fs.readFileSync(infoFile, 'utf8')), manifestHash }))
}

/** What the jobs' folders hold besides snapshots. */
export function remainsOn(drive) {
  const pathsIn = (folder, pattern) =>
    fs.readdirSync(folder).flatMap((name) => (pattern.test(name) ? join(folder, name) : []))
  return pathsIn(drive, /\)$/).flatMap((folder) => pathsIn(folder, /^\./))
}

/** Makes the job of this first snapshot go on as it would on a drive with no hard links. */
export function makeChain(snapshot) {
  const file = join(snapshot, '.tickwheel/snapshot.json')
  fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), chain: {} }))
}

/** Works on this thread, and dies at its so-manyth step as a killed process would: nothing after it succeeds. */
export function task(stepsLeft = Infinity) {
  const meter = new Meter()
  const pulse = meter.pulse.bind(meter)
  meter.pulse = () => (--stepsLeft < 0 && meter.stop(), pulse())
  const pool = new WorkerPool('', meter)
  pool.threadFor = async () => undefined
  return { meter, pool, signal: new AbortController().signal, log() {}, onRoom() {} }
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
  private readonly homes = fs.mkdtempSync(join(tmpdir(), 'tickwheel-homes-'))
  private restores = 0

  constructor(files = { 'a.txt': 'alpha', 'notes/b.txt': 'beta' }) {
    writeFiles(this.source, files)
    fs.mkdirSync(this.destination)
  }

  /** The data folder, of which each installation has its own. */
  get home() {
    return join(this.homes, this.installationId)
  }

  /** The result, with its sentences in English. */
  async run({ signal = new AbortController().signal, onProgress = () => {} } = {}) {
    const { source, destination, installationId, home } = this
    this.drives ??= { [destination]: await markDrive(destination) }
    const job = { ...this.job, action: { kind: 'backup', sources: [source], destination, ...this.action } }
    const write = (text) => (this.log += text)
    const request = { job, home, installationId, drives: this.drives, signal, write }
    return inEnglish(await performBackup({ ...request, onProgress: (progress) => onProgress(inEnglish(progress)) }))
  }

  get place() {
    const owner = { installationId: this.installationId, jobId: this.job.id, jobName: this.job.name, host: 'host' }
    return { location: this.destination, owner, cache: recordsFolder(this.home) }
  }

  async ask(method, input = {}) {
    return inEnglish(await callEngine('folders', method, { ...this.place, place: this.place, ...input }))
  }

  async makeChain() {
    makeChain((await this.snapshots())[0].path)
  }

  /** The inodes of all the copies on the drive. */
  storedFiles() {
    const paths = fs.readdirSync(this.destination, { recursive: true }).filter((path) => /Documents|Renamed/.test(path))
    const stats = paths.map((path) => fs.lstatSync(join(this.destination, path)))
    return new Set(stats.filter((each) => each.isFile()).map(({ ino }) => ino))
  }

  /** Newest first. */
  snapshots() {
    return this.ask('snapshots')
  }

  verify(snapshot?) {
    return this.ask('verify', { snapshot })
  }

  /** Into a new folder, unless one is given. */
  restore(options = {}) {
    const to = join(this.folder, `restored-${++this.restores}`)
    return this.ask('restore', { to, sources: [this.source], paths: [], onConflict: 'skip', replace: [], ...options })
  }

  async restoredTree(options = {}) {
    return treeOf(join((await this.restore(options)).to, 'Documents'))
  }

  dispose() {
    for (const folder of [this.folder, this.homes]) removeTree(folder)
  }
}
