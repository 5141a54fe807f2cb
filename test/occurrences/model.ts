// What becomes of each occurrence of a few daily jobs, worked out with no code of the product's. It is January, so each
// zone has one offset. A "wall" time is a local time, written as if it were UTC.
export const HOUR = 3_600_000
export const DAY = 24 * HOUR
export const OFFSETS = { 'America/New_York': -5, 'Europe/Berlin': 1, 'Europe/Athens': 2, 'Asia/Tokyo': 9 }

export const dayOf = (wall) => Math.floor(wall / DAY)

export class Model {
  jobs = {}
  holidays = new Set()

  constructor(
    public now,
    public zone,
  ) {}

  wall(zone = this.zone) {
    return this.now + OFFSETS[zone] * HOUR
  }

  /** A trigger has an `hour` and a `minute`, and may have a `zone`, be `free` on holidays, or come on one `day` only. */
  add(id, triggers) {
    const states = triggers.map((trigger) => ({ ...trigger, passed: 0, marks: new Map() }))
    this.jobs[id] = { id, triggers: states, enabled: true, paused: false, ran: [], others: {}, unanswered: [] }
    this.activate(this.jobs[id])
  }

  /** Nothing from before now is owed. */
  activate(job) {
    job.since = { at: this.now, wall: this.wall() }
  }

  /** One for each trigger and day. `isAhead` says that its own time has not passed, wherever it has been moved. */
  occurrences(job) {
    const days = Array.from({ length: 14 }, (_, index) => dayOf(this.now) - 8 + index)
    return job.triggers.flatMap((trigger) =>
      (trigger.day ? [trigger.day] : days).map((day) => {
        const wall = day * DAY + trigger.hour * HOUR + trigger.minute * 60_000
        const at = wall - OFFSETS[trigger.zone ?? this.zone] * HOUR
        const isOwed = at > job.since.at || (!trigger.zone && wall > job.since.wall)
        const isHoliday = trigger.free && this.holidays.has(day)
        const mark = trigger.marks.get(day) ?? {}
        return { trigger, day, wall, at, mark, isHoliday, isAhead: isOwed && wall > trigger.passed }
      }),
    )
  }

  /** Those that have no record yet, soonest first. */
  coming(job) {
    const isComing = ({ mark, isAhead, isHoliday }) =>
      !mark.done && (mark.movedTo ? !mark.hasCome : isAhead && !isHoliday)
    return this.occurrences(job)
      .filter(isComing)
      .map((each) => ({ ...each, due: each.mark.movedTo ?? each.at }))
      .sort((a, b) => a.due - b.due)
  }

  find(job, { trigger, day }) {
    return this.occurrences(job).find((each) => each.trigger === trigger && each.day === day)
  }

  /** An edit to an hour that has passed leaves a mark at its own hour, until that has passed too. */
  isOriginalPast({ trigger, at, mark, isAhead }) {
    return mark.hour === trigger.hour ? !isAhead : at + (mark.hour - trigger.hour) * HOUR <= this.now
  }

  isOver(job, { mark, ...which }) {
    const now = this.find(job, which)
    return now?.mark !== mark || (mark.movedTo ? mark.hasCome : this.isOriginalPast(now))
  }

  count(job, fate, by = 1) {
    job.others[fate] = (job.others[fate] ?? 0) + by
    if (job.others[fate] === 0) delete job.others[fate]
  }

  /** Gives a record to all that has come due. After an absence only the newest runs. */
  settle(wasAway = false) {
    for (const job of Object.values(this.jobs)) {
      const due = this.coming(job).filter((each) => each.due <= this.now)
      const newest = due.findLast(({ mark }) => !mark.skipped)
      for (const each of due) {
        if (!job.enabled) this.count(job, 'disabled')
        else if (each.mark.skipped) this.count(job, 'skipped')
        else if (job.paused) this.count(job, 'paused')
        else if (wasAway && each !== newest) this.count(job, 'missed')
        else job.ran.push(each.due)
        if (job.ran.at(-1) === each.due && job.id !== 'sync') job.unanswered.push(each.due)
      }
      for (const { trigger, day, wall, at, mark, isAhead, isHoliday } of this.occurrences(job)) {
        if (mark.movedTo <= this.now) mark.hasCome = true
        if (!isAhead || at > this.now) continue
        if (!isHoliday) trigger.passed = wall
        else if (!(day <= trigger.explained)) {
          trigger.explained = day
          if (job.enabled) this.count(job, 'holiday')
        }
      }
    }
  }

  /** What the user did to a day's occurrence stays with it, unless that occurrence is over. */
  setHours(job, hours) {
    if (job.triggers.every(({ hour }, place) => hour === hours[place])) return
    for (const each of this.occurrences(job))
      if (this.isOriginalPast(each) && this.isOver(job, each)) each.trigger.marks.delete(each.day)
    for (const [place, trigger] of job.triggers.entries()) {
      if (trigger.hour !== hours[place]) trigger.passed = Math.min(trigger.passed, this.wall(trigger.zone))
      trigger.hour = hours[place]
    }
    this.activate(job)
    for (const { trigger, mark, isAhead } of this.occurrences(job))
      if (isAhead || (mark.movedTo && !mark.hasCome)) mark.hour = trigger.hour
  }

  /** A change of the holidays says nothing about times that have passed. */
  closePast({ triggers, since }) {
    for (const trigger of triggers)
      if (since.at < this.now || (!trigger.zone && since.wall < this.wall()))
        trigger.passed = Math.max(trigger.passed, this.wall(trigger.zone))
  }

  setEnabled(job, enabled) {
    if (enabled && !job.enabled) this.activate(job)
    job.enabled = enabled
  }

  /** An occurrence that goes back to a time which has passed comes late. */
  setMark(job, { trigger, day, mark }, field, value) {
    const { at, isAhead } = this.find(job, { trigger, day })
    mark.hour ??= trigger.hour
    mark[field] = field === 'movedTo' && value === undefined && !isAhead ? at : value
    trigger.marks.set(day, mark)
  }
}
