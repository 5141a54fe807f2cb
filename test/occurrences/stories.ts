// Tells one random story to the product, through its API, and to the model, and compares the two after every step.
import fc from 'fast-check'
import { expect } from 'vitest'
import { cron, every, iso, once, reminder, script, START, World } from '../support/world'
import { DAY, dayOf, HOUR, Model, OFFSETS } from './model'

/** Steps take whole hours, so the user always acts at ten to, which is no time of any job's. */
const BEGINNING = START + 50 * 60_000
const FATES = {
  skipped: /You skipped/,
  paused: /was paused/,
  disabled: /was disabled/,
  holiday: /Excluded by Holidays/,
  missed: /later run makes up/,
  early: /You marked it done/,
}

const dateOf = (day) => new Date(day * DAY).toISOString().slice(0, 10)
const byTime = (a, b) => a - b
const pick = (items, number) => items[number % items.length]

/** Daily, on weekdays, weekly, and three times a week. */
const DAYS = [[0, 1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5], [5], [1, 4, 6]]
const DAY_CODES = ['SU', 'MO', 'TU', 'WE', 'TH', 'FR', 'SA']

function scheduleOf({ hour, minute, zone, free, day, days, isRule, every: hours }) {
  const clock = [hour, minute].map((number) => String(number).padStart(2, '0')).join(':')
  if (day) return once(`${dateOf(day)}T${clock}`)
  if (hours) return every(`${hours}h`, { startAt: iso(minute * 60_000) })
  const limits = { ...(zone && { timeZone: zone }), ...(free && { exclude: ['Holidays'] }) }
  if (!isRule) return cron(`${minute} ${hour} * * ${days ?? '*'}`, limits)
  const rule = `FREQ=WEEKLY;BYDAY=${days.map((weekday) => DAY_CODES[weekday])}`
  return { kind: 'recurrence', start: `2027-01-01T${clock}`, rule, ...limits }
}

const timesOf = ({ triggers }) => triggers.map(({ hour, days }) => ({ hour, days }))

/** The times of the job, with the `hour` or the `days` of one trigger changed. */
function timesWith(job, place, field, value) {
  const times = timesOf(job)
  return times.with(place, { ...times[place], [field]: value })
}

function definitionOf(job, times = timesOf(job)) {
  const { id, triggers } = job
  const [schedule, ...also] = triggers.map((trigger, place) => scheduleOf({ ...trigger, ...times[place] }))
  return { id, name: id, schedule, ...(also[0] && { also }), action: id === 'sync' ? script() : reminder() }
}

class Story {
  /** Each change that can be undone, with how the model reads and sets what it changed. */
  changes = []
  /** The jobs' times before each day's first change. */
  copies = {}
  moves = 0

  constructor(
    public world,
    public model,
  ) {}

  async begin({ zone, syncDays, pillDays }) {
    const { world, model } = this
    await world.call('exclusions.put', { set: { name: 'Holidays', dates: [] } })
    model.add('sync', [
      { hour: 9, minute: 0, free: true, days: syncDays },
      { hour: 17, minute: 20, zone },
    ])
    model.add('pill', [
      { hour: 18, minute: 0, zone, days: pillDays, isRule: true },
      { hour: 8, minute: 20 },
      { hour: 12, minute: 30, day: dayOf(BEGINNING) + 2 },
    ])
    model.add('water', [{ hour: 0, minute: 10, every: 7, zone: 'UTC' }])
    model.add('tea', [{ hour: 20, minute: 0, day: dayOf(BEGINNING) }])
    for (const job of Object.values(model.jobs)) await world.call('jobs.save', { job: definitionOf(job) })
    await world.add('report', { kind: 'after', job: 'sync' })
    this.copies[dateOf(dayOf(model.wall()))] = 'empty'
  }

  editable(number) {
    return this.model.jobs[pick(['sync', 'pill'], number)]
  }

  /** One of the next few occurrences of a job that repeats. */
  comingOf(number, nth) {
    const job = this.model.jobs[pick(['sync', 'pill', 'water'], number)]
    return { job, occurrence: this.model.coming(job)[nth] }
  }

  async change(call, input, change, value) {
    const { undoId } = await this.world.call(call, input)
    this.changes.push({ ...change, undoId, before: change.get(), after: value })
    change.set(value)
  }

  changeMark(job, occurrence, field, call, input, value) {
    const { model } = this
    const get = () => occurrence.mark[field]
    const set = (to) => model.setMark(job, occurrence, field, to)
    const isOver = () => model.isOver(job, occurrence)
    return this.change(call, { job: job.id, due: occurrence.due, ...input }, { get, set, isOver }, value)
  }

  timeChange(job, place, field) {
    const set = (value) => this.model.setTimes(job, timesWith(job, place, field, value))
    return { get: () => job.triggers[place][field], set }
  }

  edit(job, place, field, value) {
    const input = { job: definitionOf(job, timesWith(job, place, field, value)) }
    return this.change('jobs.save', input, this.timeChange(job, place, field), value)
  }

  async away(hours, leave, cause) {
    const { world, model } = this
    const known = new Set((await this.history()).map(({ id }) => id))
    await leave(hours * HOUR - 120_000)
    await world.pass(120_000)
    model.now = world.now
    model.settle(true)
    const missed = (await this.history()).filter(({ id, outcome }) => !known.has(id) && outcome === 'missed')
    for (const { reason } of missed) expect(reason).toBe(`${cause} One later run makes up for it.`)
  }

  async history() {
    return (await this.world.call('history.list', { limit: 5000 })).runs
  }

  async compare() {
    const { world, model } = this
    const history = await this.history()
    const items = await world.inbox()
    for (const job of Object.values(model.jobs)) {
      const records = history.filter(({ jobId }) => jobId === job.id)
      const others = {}
      for (const { reason, count = 1 } of records.filter(({ startedAt }) => !startedAt)) {
        const fate = Object.keys(FATES).find((each) => FATES[each].test(reason)) ?? reason
        others[fate] = (others[fate] ?? 0) + count
      }
      const { next } = await world.state(job.id)
      const isIdle = job.paused || !job.enabled
      expect({
        job: job.id,
        ran: records.flatMap(({ due, startedAt }) => (startedAt ? due : [])).sort(byTime),
        others,
        unanswered: items.flatMap(({ jobId, due }) => (jobId === job.id ? due : [])).sort(byTime),
        next,
      }).toEqual({
        job: job.id,
        ran: job.ran.toSorted(byTime),
        others: job.others,
        unanswered: job.unanswered.toSorted(byTime),
        next: isIdle ? undefined : model.coming(job).find(({ mark }) => !mark.skipped)?.due,
      })
    }
    // The follower has a record for each of its leader's, and runs as often.
    const [leader, follower] = ['sync', 'report'].map((id) => ({
      slots: history.reduce((sum, { jobId, count = 1 }) => sum + (jobId === id ? count : 0), 0),
      starts: world.starts(id).length,
    }))
    expect([leader.starts, follower]).toEqual([model.jobs.sync.ran.length, leader])
  }
}

/** Each takes the story and two numbers to choose with. One that does not apply just now does nothing. */
const STEPS = {
  async pass({ world, model }, hours) {
    await world.pass((1 + (hours % 4)) * HOUR)
    model.now = world.now
  },
  sleep: (story, hours) => story.away(1 + hours, (ms) => story.world.sleep(ms), 'The computer was asleep.'),
  quit: (story, hours) => story.away(1 + hours, (ms) => story.world.restart(ms), 'Tickwheel was not running.'),
  crash: (story, hours) =>
    story.away(1 + hours, (ms) => story.world.restart(ms, 'crash'), 'Tickwheel was not running.'),

  async travel({ world, model }, zone) {
    // The slots of a pause get their record at the job's next edit. Until then a flight may put one ahead again.
    await world.call('jobs.tag', { jobs: ['sync', 'pill', 'water'], add: 'packed' })
    model.zone = pick(Object.keys(OFFSETS), zone)
    await world.moveTo(model.zone)
    model.settle(true)
  },

  async holiday({ world, model }, days) {
    const day = dayOf(model.now) + 2 + (days % 2)
    const [trigger] = model.jobs.sync.triggers
    if (trigger.marks.has(day)) return
    if (!model.holidays.delete(day)) model.holidays.add(day)
    await world.call('exclusions.put', {
      set: { name: 'Holidays', dates: [...model.holidays].map(dateOf) },
      replaces: 'Holidays',
    })
    model.closePast(model.jobs.sync)
  },

  edit: (story, which, hour) => story.edit(story.editable(which), (which >> 1) % 2, 'hour', hour % 24),
  editDays: (story, which, days) => story.edit(story.editable(which), 0, 'days', pick(DAYS, days)),

  /** Two windows have the job open. One changes the hour of a trigger, and the other its days or another trigger. */
  async twoClients(story, which, number) {
    const job = story.editable(which)
    const opened = { ...definitionOf(job), enabled: job.enabled }
    const first = (which >> 1) % 2 ? [0, 'days', pick(DAYS, number)] : [1, 'hour', (number + 7) % 24]
    const edits = [first, [0, 'hour', number % 24]].map((edit) => ({ edit, times: timesWith(job, ...edit) }))
    for (const { edit, times } of edits) {
      const [place, field, value] = edit
      const input = { job: { ...definitionOf(job, times), enabled: job.enabled }, opened }
      await story.change('jobs.save', input, story.timeChange(job, place, field), value)
    }
  },

  import(story, _, hour) {
    const job = story.model.jobs.pill
    const jobs = [definitionOf(job, timesWith(job, 0, 'hour', hour % 24))]
    const input = { base64: btoa(JSON.stringify({ tickwheel: 1, jobs })), onConflict: 'replace' }
    if (hour % 24 !== job.triggers[0].hour)
      return story.change('transfer.import', input, story.timeChange(job, 0, 'hour'), hour % 24)
  },

  async restoreList({ world, model, copies }, which) {
    const { date } = pick(await world.call('copies.list'), which)
    if (copies[date].holidays !== String([...model.holidays])) return
    await world.call('copies.restore', { date })
    model.closePast(model.jobs.sync)
    for (const { id, times, enabled } of copies[date].jobs) {
      model.setTimes(model.jobs[id], times)
      model.setEnabled(model.jobs[id], enabled)
    }
  },

  skip(story, which, nth) {
    const { job, occurrence } = story.comingOf(which, nth % 4)
    const [call, value] = occurrence.mark.skipped ? ['jobs.unskip', undefined] : ['jobs.skip', true]
    return story.changeMark(job, occurrence, 'skipped', call, {}, value)
  },

  move(story, which, hours) {
    const { job, occurrence } = story.comingOf(which, (which >> 2) % 3)
    const to = story.model.now + (1 + hours) * HOUR - 600_000 + 1000 * ++story.moves
    if (!job.paused && job.enabled && !occurrence.mark.skipped)
      return story.changeMark(job, occurrence, 'movedTo', 'jobs.move', { to }, to)
  },

  pause(story, which) {
    const { job } = story.comingOf(which, 0)
    const change = { get: () => job.paused, set: (paused) => (job.paused = paused) }
    return story.change(job.paused ? 'jobs.resume' : 'jobs.pause', { jobs: [job.id] }, change, !job.paused)
  },

  disable(story) {
    const job = story.model.jobs.sync
    const change = { get: () => job.enabled, set: (enabled) => story.model.setEnabled(job, enabled) }
    return story.change('jobs.enable', { jobs: ['sync'], enabled: !job.enabled }, change, !job.enabled)
  },

  /** Done is for the newest reminder that waits, or else for the next. Taking it back is a step of its own. */
  async done({ world, model }, which) {
    const job = model.jobs[pick(['pill', 'tea', 'water'], which)]
    const waiting = job.unanswered.sort(byTime).pop()
    const next = model.coming(job).find(({ mark }) => !mark.skipped)
    if (!waiting && (!next || job.paused)) return
    await world.call('jobs.done', { job: job.id, due: waiting ?? next.due })
    if (waiting) return
    model.setMark(job, next, 'done', next.due)
    model.count(job, 'early')
    ;(job.early ??= new Map()).set(next.due, next)
  },

  async reopen(story, which) {
    const { world, model } = story
    const record = pick(
      (await story.history()).filter(({ answeredAt }) => answeredAt),
      which,
    )
    if (!record) return
    const job = model.jobs[record.jobId]
    await world.call('inbox.reopen', { jobId: job.id, runId: record.id })
    const early = record.isAhead && job.early.get(record.due)
    if (!early || model.isOver(job, early)) return void job.unanswered.push(record.due)
    model.setMark(job, early, 'done', undefined)
    model.count(job, 'early', -1)
  },

  async snooze({ world }, which, hours) {
    const item = pick(await world.inbox(), which)
    if (item) await world.call('inbox.snooze', { item: item.id, until: world.now + (1 + hours) * HOUR })
  },

  /** Any of the last few changes, by its id. An undo is a change too, so this is also redo. */
  async undo({ world, changes }, nth) {
    const change = changes.at(-1 - (nth % 3))
    if (!change) return
    const { undoId, before, after, get, set, isOver } = change
    const reply = await world.service.call('undo', { id: undoId })
    await world.settle()
    if (reply.problem?.field === 'id') return
    const hasChangedAgain = before !== after && get() !== after && get() !== before
    expect(reply.problem?.kind).toBe(hasChangedAgain || isOver?.() ? 'conflict' : undefined)
    if (!reply.ok) return
    changes.splice(changes.indexOf(change), 1)
    const was = get()
    if (before !== after) set(before)
    if (!isOver || was === after)
      changes.push({ ...change, undoId: reply.value.undoId, before: was, after: isOver ? before : get() })
  },
}

export const ALL_STEPS = Object.keys(STEPS)

/** Holds for every story that is made of these steps. A name that is given twice comes twice as often. */
export function storiesOf(names, length) {
  const step = fc.tuple(fc.constantFrom(...names), fc.nat(35), fc.nat(35))
  const days = fc.constantFrom(...DAYS)
  const plans = fc.record({ zone: fc.constantFrom(undefined, 'America/New_York'), syncDays: days, pillDays: days })
  return fc.asyncProperty(plans, fc.array(step, { maxLength: length, size: 'max' }), async (plan, steps) => {
    const world = new World()
    world.now = BEGINNING
    const model = new Model(world.now, world.zone)
    const story = new Story(world, model)
    try {
      await world.open()
      await story.begin(plan)
      for (const [name, ...numbers] of steps) {
        const jobs = Object.values(model.jobs).map((job) => ({ id: job.id, enabled: job.enabled, times: timesOf(job) }))
        const date = dateOf(dayOf(model.wall()))
        const hadCopy = (await world.call('copies.list')).some((copy) => copy.date === date)
        if (!hadCopy) story.copies[date] = { jobs, holidays: String([...model.holidays]) }
        await STEPS[name](story, ...numbers)
        await world.pass(0)
        model.settle()
        await story.compare()
      }
    } finally {
      await world.dispose()
    }
  })
}
