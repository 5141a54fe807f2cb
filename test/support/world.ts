// The real service and store, on a fake clock, machine and set of actions. Nothing here sleeps.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { realActions } from '../../main/actions/perform'
import { openService } from '../../main/api/service'
import { Secrets } from '../../main/store/secrets/secrets'
import { durationMs } from '../../shared/duration'
import { inEnglish } from '../../shared/messages/say'
import { unwrap } from '../../shared/problem'
import { isOpen } from '../../shared/run'

/** Wednesday 13 January 2027, 14:00 in Berlin. */
export const START = Date.parse('2027-01-13T13:00:00Z')

export const iso = (ms) => new Date(ms).toISOString().replace(/(:00)?\.000Z$/, 'Z')
const ms = (duration) => (typeof duration === 'string' ? durationMs(duration) : duration)

export const every = (interval, rest = {}) => ({ kind: 'interval', every: interval, ...rest })
export const cron = (expression, rest = {}) => ({ kind: 'cron', expression, ...rest })
export const once = (at) => ({ kind: 'once', at })
export const manual = { kind: 'manual' }
export const reminder = (rest = {}) => ({ kind: 'reminder', ...rest })
/** The fake shell knows `sleep DURATION`, `fail`, and `hang`, which not even Stop ends; any other command succeeds at once. */
export const script = (command = 'true', rest = {}) => ({ kind: 'script', command, ...rest })

/** Real input and output that the engine is waiting for. Time must not pass until it is over. */
const probes = new Set()

function tracked(promise) {
  probes.add(promise)
  return promise.finally(() => probes.delete(promise))
}

const { read } = Secrets.prototype
Secrets.prototype.read = function (ids) {
  return ids ? tracked(read.call(this, ids)) : read.call(this)
}

export class World {
  // Syncs cost nothing in memory, which a simulated year needs.
  folder = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'tickwheel-world-'))
  home = join(this.folder, 'data')
  now = START
  zone = 'Europe/Berlin'
  machine = {
    mains: true,
    network: true,
    idleMs: 0,
    check: true,
    awake: 0,
    notifyError: undefined,
    driveError: undefined,
  }
  /** Each action that started, and each notification. */
  started = []
  notices = []
  /** Ids of runs whose processes outlived a crash. */
  orphans = new Set()
  fails = (job) => job.action.command?.includes('fail')
  /** Further keys for each result, such as `alerts`. */
  result = {}
  service
  wakes = 0
  /** A watcher that looks again reads no clock, so a test with one asks for rest after every wake. */
  settlesAtEachWake = false

  private unlocks = new EventTarget()
  private monotonic = 0
  private timer
  private endings = []
  private clockReads = 0
  private idleReads = Infinity

  static async start(access = 'live') {
    const world = new World()
    onTestFinished(() => world.dispose())
    await world.open(access)
    return world
  }

  async open(access = 'live') {
    const isCurrent = () => this.service === service || !service
    const clock = {
      wallMs: () => (this.clockReads++, this.now),
      monotonicMs: () => this.monotonic,
      setTimer: (delayMs, wake) => isCurrent() && (this.timer = { at: this.monotonic + delayMs, wake }),
      clearTimer: () => (this.timer = undefined),
    }
    const platform = {
      zone: () => this.zone,
      locales: () => ['en'],
      notify: async (notice) => {
        if (this.machine.notifyError) throw new Error(this.machine.notifyError)
        this.notices.push({ ...inEnglish(notice), at: this.now })
      },
      onMainsPower: async () => this.machine.mains,
      hasNetwork: async () => this.machine.network,
      isMetered: async () => this.machine.isMetered,
      wifiNames: async () => this.machine.wifi,
      idleMs: async () => this.machine.idleMs,
      watchUnlock: (onUnlock, signal) =>
        new Promise(() => this.unlocks.addEventListener('unlock', onUnlock, { signal })),
      keepAwake: () => (this.machine.awake++, () => this.machine.awake--),
    }
    const fake = { perform: (request) => this.perform(request) }
    const actions = {
      runners: { ...realActions.runners, script: fake, backup: fake },
      passesCheck: async () => this.machine.check,
      findDrive: (path, mark) =>
        this.machine.driveError ? Promise.reject(this.machine.driveError) : tracked(realActions.findDrive(path, mark)),
      hasOrphans: async (run) => this.orphans.has(run.id),
      endOrphans: async (run) => void this.orphans.delete(run.id),
    }
    let service = undefined
    service = this.service = await openService({ home: this.home, access, clock, platform, actions })
    await this.settle()
  }

  private perform({ job, run, signal }) {
    this.started.push({ ...run, at: this.now, command: job.action.command })
    const sleep = /sleep (\w+)/.exec(job.action.command)?.[1]
    const result = this.fails(job, run)
      ? { outcome: 'failed', reason: 'It exited with status 1.', exitCode: 1 }
      : { outcome: 'succeeded', reason: 'It worked.', exitCode: 0, ...this.result }
    if (job.action.command === 'hang') return new Promise(() => {})
    if (!sleep) return Promise.resolve(result)
    return new Promise((resolve) => {
      this.endings.push({ at: this.monotonic + ms(sleep), wake: () => resolve(result) })
      this.endings.sort((a, b) => a.at - b.at)
      signal.addEventListener('abort', () => {
        this.clockReads++
        resolve({ outcome: 'failed', reason: 'It was killed.' })
      })
    })
  }

  /** The engine reads the clock whenever it does anything, so it is at rest once the reads stop. */
  async settle() {
    for (let reads = -1; reads !== this.clockReads || probes.size > 0;) {
      reads = this.clockReads
      await Promise.allSettled(probes)
      await this.service?.flushed()
      await nextTurn()
    }
  }

  /** Lets time pass with the machine awake. */
  async pass(duration) {
    const end = this.monotonic + ms(duration)
    for (;;) {
      const next = this.endings[0]?.at <= (this.timer?.at ?? Infinity) ? this.endings[0] : this.timer
      const to = Math.max(this.monotonic, Math.min(next?.at ?? Infinity, end))
      this.now += to - this.monotonic
      this.monotonic = to
      if (!next || next.at > end) return
      const isTimer = next === this.timer
      this.wakes += Number(isTimer)
      if (isTimer) this.timer = undefined
      else this.endings.shift()
      const before = this.clockReads
      next.wake()
      const reads = this.clockReads - before
      if (!isTimer || this.settlesAtEachWake || reads > this.idleReads || this.idleReads === Infinity)
        await this.settle()
      if (isTimer) this.idleReads = Math.min(this.idleReads, reads, 3)
    }
  }

  passUntil(instant) {
    return this.pass(Date.parse(instant) - this.now)
  }

  /** Timers and scripts stand still, as under a closed lid. */
  async sleep(duration) {
    this.now += ms(duration)
    this.monotonic += ms(duration)
    for (const ending of this.endings) ending.at += ms(duration)
    await this.wake()
  }

  async setClock(stepMs) {
    this.now += stepMs
    await this.wake()
  }

  async moveTo(zone) {
    this.zone = zone
    await this.wake()
  }

  async unlock() {
    this.unlocks.dispatchEvent(new Event('unlock'))
    await this.settle()
  }

  async wake() {
    this.service?.reconcile()
    await this.settle()
  }

  async quit() {
    await this.service?.close()
    this.service = undefined
  }

  /** Abandons the service with nothing tidied. Its process lives on in this one, so its lock is removed by hand. */
  crash() {
    this.service = this.timer = undefined
    this.endings = []
    rmSync(join(this.home, 'lock'), { recursive: true })
  }

  async restart(downFor = 0, how = 'quit') {
    await this[how]()
    await this.pass(downFor)
    await this.open()
  }

  async call(name, input = {}) {
    const reply = await this.service.call(name, input)
    await this.settle()
    return inEnglish(unwrap(reply))
  }

  /** The job's id is its name. */
  async add(name, schedule, action = script(), rest = {}) {
    return (await this.call('jobs.save', { job: { id: name, name, schedule, action, ...rest } })).job
  }

  async state(job) {
    return (await this.call('jobs.get', { job })).state
  }

  async inbox() {
    return (await this.call('inbox.list')).items
  }

  /** From the segment given on, or all. */
  entries(fromSegment = 0) {
    const folder = join(this.home, 'runs')
    return readdirSync(folder)
      .filter((name) => name.endsWith('.jsonl'))
      .slice(fromSegment)
      .flatMap((name) => readFileSync(join(folder, name), 'utf8').trim().split('\n'))
      .map((line) => inEnglish(JSON.parse(line)))
  }

  /** The journal's finished runs, in the order written. */
  records(jobId) {
    return this.entries()
      .flatMap((entry) => entry.run ?? [])
      .filter((run) => !isOpen(run.outcome) && run.jobId === (jobId ?? run.jobId))
  }

  /** "succeeded 13:10", "missed 13:20 x3": each record with its first slot, in UTC. */
  story(jobId) {
    return this.records(jobId).map(
      ({ outcome, due, count }) => `${outcome} ${iso(due).slice(11, -1)}${count ? ` x${count}` : ''}`,
    )
  }

  /** When the job's action started, as times of day in UTC. */
  starts(jobId) {
    return this.started.filter((run) => run.jobId === jobId).map(({ at }) => iso(at).slice(11, -1))
  }

  async dispose() {
    await this.quit()
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
