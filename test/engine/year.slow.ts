// A year of a laptop's life. A ledger kept beside the engine lists every slot that the time rules make due, and the
// journal must account for exactly those.
import { expect, test } from 'vitest'
import { compileSchedule } from '../../main/schedule/compile'
import { toInstant, toLocal } from '../../main/schedule/zones/zone'
import { FINAL_OUTCOMES, isFailure } from '../../shared/run'
import { cron, every, once, reminder, script, START, World } from '../support/world'

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000]
const ZONES = ['Europe/Berlin', 'America/New_York', 'Australia/Lord_Howe', 'Asia/Kathmandu', 'America/Santiago']

function seeded(seed) {
  const below = (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit)
  return { below, pick: (items) => items[below(items.length)] }
}

function randomJob({ below, pick }, id, nowMs) {
  const timeZone = pick([undefined, undefined, pick(ZONES)])
  const schedule = pick([
    () => cron(`${pick([0, 30])} ${below(4)} * * *`, { timeZone }),
    () => cron(`${pick([0, 30])} ${below(24)} * * ${below(7)}`, { timeZone }),
    () => cron(`0 ${below(24)} ${pick(['L', '1,15', '13'])} * *`, { timeZone, randomDelay: '20m' }),
    () => cron(`*/20 2 * * ${pick([0, 6])}`, { timeZone }),
    () => cron(`0 0 9 ? * 6#${1 + below(5)}`, { timeZone, dialect: 'quartz' }),
    () => every(`${7 + below(200)}h${below(60)}m`),
    () => every(`${20 + below(100)}h`, { mode: 'delay' }),
    () => once(new Date(nowMs + (1 + below(60 * 24 * 40)) * MINUTE).toISOString()),
    () => ({ kind: 'recurrence', start: '2001-01-04T02:30', rule: 'FREQ=WEEKLY;INTERVAL=2;BYDAY=TH,SU', timeZone }),
  ])()
  if (below(3) === 0)
    return {
      id,
      name: id,
      schedule,
      action: reminder({ nagEvery: pick([undefined, undefined, '2d']) }),
      missed: pick(['once', 'skip', 'all']),
    }
  return {
    id,
    name: id,
    schedule,
    action: script(pick(['true', 'true', 'fail', 'sleep 7m', 'sleep 50m']), {
      shards: below(12) ? undefined : ['a', 'b'],
    }),
    missed: pick(['once', 'once', 'skip', 'all']),
    maxCatchUp: 3,
    lateLimit: below(6) ? undefined : '2h',
    overlap: pick(['skip', 'queue', 'replace', 'allow']),
    timeout: below(6) ? undefined : '30m',
    retry: below(4) ? undefined : { times: 1 + below(3), delay: pick(['10m', '10m', '9h']) },
    conditions: below(40) ? undefined : { mainsPower: true },
  }
}

/** One job's slots, by the documented time rules and with no engine. */
class Account {
  slots = []
  handled = 0
  beforeCorrection = 0

  saved = {}

  constructor(
    public job,
    { now, zone },
  ) {
    this.save({ anchorMs: now, activeMs: now }, zone)
  }

  timetable(zone, change = {}) {
    return compileSchedule(
      { ...this.job.schedule, ...change },
      { zone, anchorMs: this.anchorMs, seed: this.job.id, exclusionSets: [] },
    )
  }

  reach({ now, zone }) {
    const timetable = this.timetable(zone)
    const isFloating = timetable.fixedTimeOfDay && !this.job.schedule.timeZone
    const hasTravelled = isFloating && toLocal(zone, this.activeMs) !== this.activeMs + this.offsetMs
    const sinceMs = Math.min(this.activeMs, hasTravelled ? toInstant(zone, this.activeMs + this.offsetMs) : Infinity)
    for (let due; (due = timetable.next(Math.max(this.handled, sinceMs))) <= now; this.handled = due)
      this.slots.push(due)
  }

  changeZone(from, to, nowMs) {
    const { schedule } = this.job
    if (schedule.timeZone || schedule.kind === 'once') return
    if (!this.timetable(from).fixedTimeOfDay) this.handled = Math.max(this.handled, nowMs)
    else {
      const cameMs = this.cameMs
      for (const mark of ['handled', 'beforeCorrection']) this[mark] &&= this.moved(this[mark], from, to)
      this.travelled = { handled: this.handled, cameMs }
    }
  }

  /** When the last slot really came, wherever a flight has put its time of day since. */
  get cameMs() {
    return this.travelled?.handled === this.handled ? this.travelled.cameMs : this.handled
  }

  /** A slot keeps its time of day, though its random delay is another in each zone. */
  moved(ms, from, to) {
    const isDelayed = this.job.schedule.randomDelay && this.timetable(from).next(ms - 1) === ms
    const plannedMs = isDelayed ? this.timetable(from, { randomDelay: undefined }).next(ms - HOUR) : ms
    const movedMs = toInstant(to, toLocal(from, plannedMs))
    return isDelayed ? this.timetable(to).next(movedMs - 1) : movedMs
  }

  correct(nowMs) {
    const isOnce = this.job.schedule.kind === 'once'
    if (this.cameMs > nowMs && !(isOnce && this.activeMs > nowMs))
      [this.beforeCorrection, this.handled] = [this.handled, isOnce ? 0 : nowMs]
    if (this.activeMs > nowMs) [this.activeMs, this.anchorMs] = [nowMs, Math.min(this.anchorMs, nowMs)]
  }

  leap(fromMs, toMs) {
    const isLeapt = (ms) => fromMs < ms && ms <= toMs
    if (isLeapt(this.beforeCorrection))
      [this.handled, this.beforeCorrection] = [Math.max(this.handled, this.beforeCorrection), 0]
    if (isLeapt(this.saved.activeMs)) Object.assign(this, this.saved)
  }

  save(times, zone) {
    this.offsetMs = toLocal(zone, times.activeMs) - times.activeMs
    Object.assign(this.saved, times)
    Object.assign(this, times)
  }
}

test(
  'in a year of sleeps, crashes, edits, clock jumps and travel, each slot has one record and none starts twice or early',
  { timeout: 900_000 },
  async () => {
    const random = seeded(Number(process.env.SEED ?? 2027))
    const { below, pick } = random
    const world = await World.start()
    await world.call('settings.update', { keepHistoryFor: '3650d' })
    const accounts = []
    for (let index = 0; index < 200; index++) {
      accounts.push(new Account(randomJob(random, `job-${index}`, world.now), world))
      await world.call('jobs.save', { job: accounts[index].job })
    }
    const withDelay = new Set()
    /** Where in `world.started` each correction and edit fell: after one, a slot rightly comes round again. */
    const eras = [0]
    const edits = []
    let reachedMs = world.now
    // Some jobs fail for a while, and then work again.
    world.fails = ({ id, action }) =>
      action.command.includes('fail') && (Math.floor(world.now / DAY / 20) + id.length) % 3 > 0
    /** Where in `world.notices` each job was disabled or deleted, and where that ended. */
    const silences = []
    const silence = (id) => silences.push({ id, from: world.notices.length })
    const endSilence = (id) => {
      for (const each of silences) if (each.id === id) each.until ??= world.notices.length
    }

    const restart = async (downMs, how) => {
      // After a crash all that is known is the last entry, which the journal's own time of the gap tells.
      await world.restart(downMs, how)
      const { from, lastSeenAt = from } = world.entries(-2).findLast((entry) => entry.gap).gap
      for (const account of accounts) account.leap(lastSeenAt, world.now)
    }
    const events = {
      sleep: () => world.sleep(below(8) ? (1 + below(14 * 60)) * MINUTE : (1 + below(6)) * DAY),
      quit: () => restart(below(10 * 60) * MINUTE, 'quit'),
      crash: () => restart(below(120) * MINUTE, 'crash'),
      async forward() {
        const stepMs = (1 + below(30 * 60)) * MINUTE
        for (const account of accounts) account.leap(world.now, world.now + stepMs)
        await world.setClock(stepMs)
      },
      async back() {
        await world.setClock(-(1 + below(below(3) ? 170 : 2000)) * MINUTE)
        if (reachedMs - world.now < 3 * HOUR) return
        for (const account of accounts) account.correct(world.now)
        reachedMs = world.now
        eras.push(world.started.length)
      },
      async travel() {
        const zone = pick(ZONES.filter((each) => each !== world.zone))
        for (const account of accounts) account.changeZone(world.zone, zone, world.now)
        await world.moveTo(zone)
      },
      async edit() {
        const account = pick(accounts)
        const job = { ...randomJob(random, account.job.id, reachedMs), enabled: true }
        if (JSON.stringify(job.schedule) === JSON.stringify(account.job.schedule)) return
        if (account.job.schedule.mode) withDelay.add(job.id)
        endSilence(job.id)
        await world.call('jobs.save', { job })
        account.job = job
        account.save({ anchorMs: world.now, activeMs: world.now }, world.zone)
        const { handled } = account
        if (job.schedule.every || account.timetable(world.zone).next(handled - 1) !== handled)
          account.handled = Math.min(handled, world.now)
        edits.push({ id: job.id, index: world.started.length })
      },
      async toggle() {
        const account = pick(accounts)
        const enabled = account.job.enabled === false
        if (enabled) endSilence(account.job.id)
        else silence(account.job.id)
        await world.call('jobs.enable', { jobs: [account.job.id], enabled })
        account.job = { ...account.job, enabled }
        if (enabled) account.save({ activeMs: world.now }, world.zone)
      },
      async snooze() {
        const items = (await world.inbox()).filter(({ kind }) => kind === 'reminder')
        if (items.length > 0)
          await world.call('inbox.snooze', { item: pick(items).id, until: reachedMs + (1 + below(200)) * HOUR })
      },
      async remove() {
        const id = `gone-${silences.length}`
        await world.add(id, every('1d'), reminder({ nagEvery: '1h' }))
        await world.call('jobs.run', { job: id })
        await world.call('inbox.snooze', { item: id, until: world.now + HOUR })
        await world.call('jobs.run', { job: id })
        silence(id)
        await world.call('jobs.remove', { jobs: [id] })
      },
      pause: () =>
        world.call('jobs.pause', {
          jobs: below(3) ? [pick(accounts).job.id] : undefined,
          until: world.now + (1 + below(9)) * HOUR,
        }),
      skip: () => world.service.call('jobs.skip', { job: pick(accounts).job.id }),
      stop: () => world.call('jobs.stop', { job: pick(accounts).job.id }),
    }
    const happened = new Set()
    const reach = () => {
      reachedMs = Math.max(reachedMs, world.now)
      for (const account of accounts) account.reach(world)
    }
    while (world.now < START + 365 * DAY) {
      world.machine.mains = below(10) > 0
      await world.pass((1 + below(8 * 60)) * MINUTE)
      reach()
      const name = below(2) ? 'sleep' : pick(Object.keys(events))
      // The slots of a pause are recorded at its end, by the rules of that time, which these two would change.
      if (name === 'travel' || name === 'back') await resumeAll(world, accounts)
      happened.add(name)
      await events[name]()
      reach()
    }
    await resumeAll(world, accounts)
    const failing = (await world.inbox()).filter(({ kind }) => kind === 'failure').map(({ jobId }) => jobId)
    const open = await world.call('history.list', { outcomes: ['waiting', 'running'], limit: 1000 })
    const unsettled = new Set(open.runs.map(({ jobId }) => jobId))
    const notices = [...world.notices]
    const lastRecords = world.records()
    for (const { job } of accounts) await world.call('jobs.enable', { jobs: [job.id], enabled: false })
    await world.quit()

    expect([...happened].sort()).toEqual(Object.keys(events).sort())
    expect(world.started.length).toBeGreaterThan(5000)
    expect(world.started.filter((run) => run.at < run.due).slice(0, 2)).toEqual([])
    const records = world.records()
    expect(records.filter((run) => run.startedAt < run.due || !run.reason)).toEqual([])
    expect(new Set(records.map((run) => run.id)).size).toBe(records.length)
    expect(new Set(records.map((run) => run.outcome))).toEqual(
      new Set(FINAL_OUTCOMES.filter((each) => each !== 'warning')),
    )
    expect(new Set(world.started.map((run) => run.id)).size).toBe(world.started.length)
    expect(eras.length).toBeGreaterThan(3)

    for (const { job, slots } of accounts) {
      const own = records.filter((run) => run.jobId === job.id && run.attempt === 1 && !run.shard?.index)
      // A fixed delay's slots depend on its runs, so it has no ledger; the other checks hold for it.
      if (job.schedule.mode || withDelay.has(job.id)) continue
      expect(
        own.reduce((sum, run) => sum + (run.count ?? 1), 0),
        `slots of ${job.id}`,
      ).toBe(slots.length)
      const unclaimed = [...slots]
      for (const due of own.flatMap((run) => (run.count ? [run.due, run.lastDue] : [run.due]))) {
        expect(unclaimed, `a record of ${job.id}`).toContain(due)
        unclaimed.splice(unclaimed.indexOf(due), 1)
      }
    }
    const isAbout = (id) => (notice) => notice.title.split(' ')[0] === id
    expect(silences.length).toBeGreaterThan(10)
    for (const { id, from, until } of silences)
      expect(notices.slice(from, until).filter(isAbout(id)), `rings for ${id}`).toEqual([])

    let streaks = 0
    for (const { job } of accounts) {
      const own = lastRecords.filter((run) => run.jobId === job.id)
      const alerts = notices.filter(({ title }) => title === `${job.id} failed`)
      const { count, isFailing } = failureStreaks(own)
      streaks += count
      expect(alerts.length, `alerts of ${job.id}`).toBeLessThanOrEqual(count)
      // A failure of a disabled job is silent, and one whose retry is still to come is not final.
      if (silences.some(({ id }) => id === job.id) || unsettled.has(job.id)) continue
      expect(alerts.length, `alerts of ${job.id}`).toBe(count)
      if (isFailing) expect(failing).toContain(job.id)
    }
    expect(streaks).toBeGreaterThan(50)

    const lastStart = new Map()
    for (const [index, run] of world.started.entries()) {
      const slot = `${run.jobId} ${run.due} ${run.attempt} ${run.shard?.index}`
      const edited = edits.findLast((edit) => edit.id === run.jobId && edit.index <= index)?.index ?? 0
      const era = Math.max(
        edited,
        eras.findLast((start) => start <= index),
      )
      expect(lastStart.get(slot), `second start of ${slot}`).not.toBe(era)
      lastStart.set(slot, era)
    }
  },
)

/**
 * How many streaks of failed slots a job's records hold. A slot has failed when one of its shards did, and no later
 * attempt at that shard succeeded. A run that a crash cut off has failed too.
 */
function failureStreaks(records) {
  const slots = new Map()
  for (const run of records) {
    const key = `${run.trigger} ${run.due}`
    const parts = slots.get(key) ?? new Map()
    const hasFailed = isFailure(run.outcome) || (run.outcome === 'interrupted' && run.endedAt === undefined)
    const result = run.outcome === 'succeeded' ? 'S' : hasFailed ? 'F' : (parts.get(run.shard?.index) ?? '')
    // A slot takes its place in the order when its last record is written.
    slots.delete(key)
    slots.set(key, parts.set(run.shard?.index, run.kind === 'reminder' && hasFailed ? '' : result))
  }
  const results = Array.from(slots.values(), (parts) => [...parts.values()])
    .map((parts) => (parts.includes('F') ? 'F' : parts.every((part) => part === 'S') ? 'S' : ''))
    .join('')
  return { count: results.match(/F+/g)?.length ?? 0, isFailing: results.endsWith('F') }
}

async function resumeAll(world, accounts) {
  await world.call('jobs.resume')
  await world.call('jobs.resume', { jobs: accounts.map(({ job }) => job.id) })
}
