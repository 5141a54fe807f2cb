// A year of backups on real folders and two real drives, with only the date faked. A seed decides what the user does,
// what goes wrong, and when the runs come. A ledger that shares no code with the product says what must be restorable,
// and after every step all of that is restored and compared. year-trial.ts runs this in a mount namespace.
//
//   year.ts FOLDER folders|restic SEED STEPS
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { ENGINES } from '../../main/actions/backup/engines/table'
import { withReading } from '../../main/actions/backup/trusted-time'
import { mark } from '../../main/actions/drive-identity'
import { keepOf } from '../../shared/actions/backup'
import { noise } from './corpus'
import { PASSWORD, writeRepository } from './restic-support'
import { task, writeFiles } from './support'

const [top, engineName, seed, steps] = process.argv.slice(2)
const engine = ENGINES[engineName]
const [HOUR, DAY] = [3_600_000, 86_400_000]
const KEPT_MS = 90 * DAY
const [source, disk, out] = ['Documents', 'disk', 'out'].map((name) => join(top, name))
const at = (path) => join(source, path)

const dice = noise(2_000_000, Number(seed))
let thrown = 0
const below = (limit) => dice.readUInt32LE((thrown += 4)) % limit
const pick = (items) => items[below(items.length)]
/** About so many times in the whole trial, however many steps it has. */
const happens = (times) => below(Number(steps)) < Math.max(times, (times * Number(steps)) / 100)

const START = Date.parse('2027-01-01T09:00')
let nowMs = START
/** How wrong the computer's clock is. The ledger goes by the true time. */
let skewMs = 0
Date.now = () => nowMs + skewMs
const keep = keepOf({ keep: Number(seed) % 2 ? {} : { last: 1 } })
const seen = {}
const saw = (what, count = 1) => void (seen[what] = (seen[what] ?? 0) + count)

// What the user has, and does.

const files = new Map<string, Buffer>()
/** The folders that cannot be read now. */
const away = new Set<string>()
const isAway = (path) => away.has(path.split('/')[0])
const within = (folder) => [...files.keys()].filter((path) => path.startsWith(folder) && !isAway(path))
const FOLDERS = ['work', 'work/old', 'Cache Creek 2019', 'Wedding', 'tmp', 'share', 'private']
const anyFolder = () => pick(FOLDERS.filter((folder) => !isAway(folder)))
const anyFile = () => pick(within('').filter((path) => !path.endsWith('anchor')))
let serial = 0

function write(path, content = noise(20 + below(3000), ++serial)) {
  writeFiles(source, { [path]: content })
  fs.utimesSync(at(path), nowMs / 1000, (nowMs + ++serial) / 1000)
  files.set(path, content)
}

function remove(path) {
  fs.rmSync(at(path))
  files.delete(path)
}

function move(from, to) {
  fs.mkdirSync(dirname(at(to)), { recursive: true })
  execFileSync('mv', [at(from), at(to)])
  files.set(to, files.get(from))
  files.delete(from)
}

function fillFolder(folder, count) {
  for (let index = 0; index < count; index++) write(`${folder}/${++serial}`)
}

let lastDeleted
const DEEDS = {
  writes: () => fillFolder(anyFolder(), 1 + below(4)),
  overwrites: (path) => write(path),
  deletes: (path) => remove((lastDeleted = path)),
  empties: (path) => write((lastDeleted = path), Buffer.alloc(0)),
  reuses: () => lastDeleted && !isAway(lastDeleted) && write(lastDeleted),
  moves: (path) => move(path, `${anyFolder()}/moved ${++serial}`),
  movesOver: (path, other = anyFile()) => other !== path && move(path, other),
  copies: (path) => write(`${anyFolder()}/copy ${++serial}`, files.get(path)),
  trashes: (path) => move(path, `.Trash/${++serial}`),
  emptiesTrash: () => within('.Trash/').forEach(remove),
  clearsFolder(_path, folder = pick(['Wedding', 'Cache Creek 2019', 'tmp'])) {
    within(`${folder}/`).forEach(remove)
    write(`${folder}/.DS_Store`)
  },
  editsFilm: () => write('film', noise(200_000 + below(100_000), ++serial)),
}

const MISHAPS = {
  private: [() => fs.chmodSync(at('private'), 0), () => fs.chmodSync(at('private'), 0o755)],
  share: [
    () => (
      execFileSync('umount', [at('share')]),
      writeFiles(at('share'), { '.DS_Store': '', [`stray ${++serial}`]: 'x' })
    ),
    () => execFileSync('mount', ['--bind', disk, at('share')]),
  ],
}

function live() {
  for (let count = 1 + below(3); count > 0; count--) DEEDS[pick(Object.keys(DEEDS))](anyFile())
  if (within('').length < 30) fillFolder(anyFolder(), 10)
  if (happens(1)) fillFolder('Wedding', 55)
  for (const [folder, [begin, end]] of Object.entries(MISHAPS)) {
    // Until it has seen the share once, a job cannot know that one belongs there.
    const mayBegin = drives.every(({ hasOwnSnapshot }) => hasOwnSnapshot)
    if (away.has(folder) ? below(5) > 0 : !(mayBegin && happens(3))) continue
    if (away.delete(folder)) end()
    else {
      begin()
      away.add(folder)
      saw(`${folder} away`)
    }
  }
}

// The ledger.

interface Debt {
  path: string
  content: Buffer
  /** The snapshot that had it last. Any other will do. */
  snapshot: string
  goneAt?: number
}

let computer = 1
let readings = []
const env = { RESTIC_PASSWORD: PASSWORD, RESTIC_CACHE_DIR: join(top, 'cache'), PATH: `${top}/bin:${process.env.PATH}` }

class Drive {
  readonly id
  readonly present = new Map<string, Debt>()
  gone: Debt[] = []
  /** What each complete snapshot held. */
  readonly states = new Map<string, Map<string, Buffer>>()
  readonly names = new Set<string>()
  hasOwnSnapshot = false
  hasPredecessor = false
  released = []
  verification

  constructor(readonly location: string) {
    this.id = mark({ folder: location, isUsers: false }).markerId
    if (engineName === 'restic') writeRepository(location)
  }

  get place() {
    const owner = { installationId: `computer ${computer}`, jobId: 'job', jobName: 'Nightly', host: 'host' }
    return { location: this.location, owner, env, cache: join(top, `records ${computer}`) }
  }

  /** A run that is killed may have made its snapshot all the same. */
  async noteNewSnapshot() {
    const [newest] = await engine.snapshots(this.place, task())
    if (!newest || this.names.has(newest.name)) return
    const snapshot = newest.name
    this.names.add(snapshot)
    this.hasOwnSnapshot = true
    if (away.size === 0) this.states.set(snapshot, new Map(files))
    for (const [path, debt] of this.present) {
      if (isAway(path)) continue
      const isEmptied = files.get(path)?.length === 0 && debt.content.length > 0
      if (!files.has(path) || isEmptied) this.gone.push({ ...debt, goneAt: nowMs })
      this.present.delete(path)
    }
    for (const path of within('')) this.present.set(path, { path, content: files.get(path), snapshot })
  }

  async restored(snapshot, paths): Promise<(path: string) => Buffer | undefined> {
    fs.rmSync(out, { recursive: true, force: true })
    const typed = paths.map((path) => `Documents/${path}`)
    const order = { place: this.place, snapshot, to: out, sources: [], paths: typed, onConflict: 'skip', replace: [] }
    await engine.restore(order, task()).catch(() => {})
    return (path) =>
      fs.existsSync(join(out, 'Documents', path)) ? fs.readFileSync(join(out, 'Documents', path)) : undefined
  }

  async findElsewhere(debt: Debt, when: string) {
    const { path, content } = debt
    const versions = await engine.versions({ place: this.place, path: `Documents/${path}` }, task()).catch(() => [])
    for (const { snapshot } of versions)
      if ((await this.restored(snapshot, [path]))(path)?.equals(content)) return void (debt.snapshot = snapshot)
    const since = debt.goneAt ? `, which went ${((nowMs - debt.goneAt) / DAY).toFixed(2)} days ago,` : ''
    assert.fail(`${when}, ${path}${since} cannot be restored from ${this.location}.`)
  }

  async check(when: string) {
    saw('outlived', this.gone.filter(({ goneAt }) => nowMs - goneAt > KEPT_MS).length)
    this.gone = this.gone.filter(({ goneAt }) => nowMs - goneAt <= KEPT_MS)
    const debts = [...this.present.values(), ...this.gone]
    for (const snapshot of new Set(debts.map((debt) => debt.snapshot))) {
      const owed = debts.filter((debt) => debt.snapshot === snapshot)
      const read = await this.restored(
        snapshot,
        owed.map(({ path }) => path),
      )
      for (const debt of owed.filter(({ path, content }) => !read(path)?.equals(content)))
        await this.findElsewhere(debt, when)
    }
    saw('deleted files restored', this.gone.length)

    const { name } = pick(await engine.snapshots(this.place, task())) ?? {}
    const read = this.states.has(name) && (await this.restored(name, []))
    for (const [path, content] of this.states.get(name) ?? [])
      assert(read(path)?.equals(content), `${when}, ${path} has changed in snapshot ${name}.`)
  }

  async backUp(stepsLeft = Infinity) {
    const { place, id: driveId, released, verification } = this
    readings = withReading(readings, Date.now(), KEPT_MS)
    const selection = { sources: [source], exclude: [], neverCopy: [] }
    const order = { place, driveId, ...selection, keep, readings, released, verification }
    const news = {}
    const watched = { ...task(stepsLeft), onRoom: (more) => Object.assign(news, more) }
    const report = await engine.backUp(order, watched).catch((error) => {
      if (error.code !== 'STOPPED' && error.code !== 'ENOSPC' && !/is full/.test(error.message)) throw error
      saw(error.code === 'STOPPED' ? 'killed' : 'full')
      assert(error.code === 'STOPPED' || news.question || !news.givenUp, 'Snapshots were given up in vain.')
    })
    await this.noteNewSnapshot()
    if (news.givenUp) saw('given up')
    if (!report) return news
    this.verification = report.verification
    if (below(4) === 0) this.released = report.holds.map(({ snapshot }) => snapshot)
    assert.deepEqual([report.damage.found, report.unreadCount], [0, away.size])
    assert(
      fs.existsSync(join(this.location, 'filler')) || report.troubles.length === 0,
      JSON.stringify(report.troubles),
    )
    saw('runs')
    return { ...news, report }
  }

  /** What the user agrees to lose is no longer owed. */
  async agreeTo({ ids }) {
    const onRoom = ({ names }) => (this.gone = this.gone.filter(({ snapshot }) => !names.includes(snapshot)))
    await engine.giveUp({ place: this.place, ids }, { ...task(), onRoom })
    assert((await this.backUp()).report, 'The answer did not free the room.')
    saw('answered')
  }

  /** Somebody else's files leave so little room that the next film does not fit. */
  fillUp() {
    const { bavail, bsize } = fs.statfsSync(this.location)
    if (bavail * bsize > 200_000)
      fs.appendFileSync(join(this.location, 'filler'), Buffer.alloc(bavail * bsize - 200_000, 1))
    DEEDS.editsFilm()
  }

  async continueEarlier() {
    for (const { id } of await engine.predecessors(this.place, task()))
      await engine.continueFrom({ place: this.place, id }, task())
    this.hasPredecessor = false
  }
}

function replaceComputer() {
  computer++
  readings = []
  // Not everything was brought over.
  within(`${pick(['work/old', 'Wedding', 'Cache Creek 2019'])}/`).forEach(remove)
  for (const drive of drives)
    Object.assign(drive, { hasPredecessor: true, hasOwnSnapshot: false, verification: undefined })
  saw('new computers')
}

/** For three runs each, the clock is months ahead in spring, and years behind in autumn. */
function setClock(step) {
  const isAround = (share) => Math.abs(step - Math.round(Number(steps) * share)) <= 1
  if (isAround(0.25)) skewMs ||= (100 + below(300)) * DAY
  else if (isAround(0.8)) skewMs ||= -(100 + below(3000)) * DAY
  else skewMs = 0
  if (skewMs !== 0) saw(skewMs > 0 ? 'clock ahead' : 'clock behind')
}

/** Runs come minutes apart, hourly or nightly, and the nights are spread so that the steps fill a year. */
function wait(step) {
  const behindDays = Math.round((START + (365 * DAY * step) / Number(steps) - nowMs) / DAY)
  nowMs += pick([60_000, HOUR, HOUR, 0, 0, 0]) || Math.max(behindDays, 1) * DAY
  setClock(step)
  // restic reads the real clock, so it is told the time.
  const local = new Date(Date.now() - new Date(Date.now()).getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace('T', ' ')
  const real = `PATH='${process.env.PATH}'`
  writeFiles(top, {
    'bin/restic': `#!/bin/sh\n${real}\n[ "$1" = backup ] && shift && set -- backup --time '${local}' "$@"\nexec restic "$@"\n`,
  })
  fs.chmodSync(join(top, 'bin/restic'), 0o755)
}

for (const folder of [at('share'), disk]) fs.mkdirSync(folder, { recursive: true })
execFileSync('mount', ['--bind', disk, at('share')])
for (const path of ['anchor', 'share/anchor', 'private/anchor', 'share/.DS_Store']) write(path)
for (const folder of FOLDERS) fillFolder(folder, 5)
const drives = ['Desk', 'Drawer'].map((name) => new Drive(join(top, name)))

for (let step = 1; step <= Number(steps); step++) {
  wait(step)
  live()
  const drive = drives[step <= 2 ? step - 1 : Number(below(5) === 0)]
  const isSettled = away.size === 0 && drives.every((each) => each.hasOwnSnapshot && !each.hasPredecessor)
  if (isSettled && step > (computer * Number(steps)) / 3) replaceComputer()
  if (drive.hasPredecessor && below(2)) await drive.continueEarlier()
  const filler = join(drive.location, 'filler')
  if (fs.existsSync(filler) ? below(3) === 0 : false) fs.rmSync(filler)
  else if (step > 4 && happens(4)) drive.fillUp()

  const { question } = await drive.backUp(
    step > 2 && below(5) === 0 ? below(engineName === 'restic' ? 120 : 260) : Infinity,
  )
  const when = `At step ${step}, on day ${Math.floor((nowMs - START) / DAY)}`
  if (question) saw('asked')
  await drive.check(when)
  if (question && below(2)) await drive.agreeTo(question).then(() => drive.check(when))
}
for (const drive of drives) await drive.check('At the end')
console.log(JSON.stringify({ days: Math.round((nowMs - START) / DAY), ...seen }))
