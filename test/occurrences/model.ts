// What becomes of each occurrence of a few jobs, worked out with no code of the product's. It is winter, so each zone
// has one offset. A "wall" time is a local time, written as if it were UTC.
export const HOUR = 3_600_000
export const DAY = 24 * HOUR
export const OFFSETS = { 'America/New_York': -5, UTC: 0, 'Europe/Berlin': 1, 'Europe/Athens': 2, 'Asia/Tokyo': 9 }

export const dayOf = (wall) => Math.floor(wall / DAY)

/** An occurrence is known by its turn: its day, or for an interval its number. */
const turnOf = ({ every = 24 }, wall) => Math.floor(wall / (every * HOUR))
const wallOf = ({ every = 24, hour, minute }, turn) => (turn * every + hour) * HOUR + minute * 60_000
const hasTurn = ({ days }, turn) => !days || days.includes(new Date(turn * DAY).getUTCDay())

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

  /**
   * A trigger has an `hour` and a `minute`. It may have a `zone`, be `free` on holidays, and come on some `days` of the
   * week, on one `day` only, or `every` so many hours.
   */
  add(id, triggers) {
    const states = triggers.map((trigger) => ({ ...trigger, passed: 0, marks: new Map() }))
    this.jobs[id] = { id, triggers: states, enabled: true, paused: false, ran: [], others: {}, unanswered: [] }
    this.activate(this.jobs[id])
  }

  /** Nothing from before now is owed. */
  activate(job) {
    job.since = { at: this.now, wall: this.wall() }
  }

  /** One for each trigger and turn. `isAhead` says that it has a slot, which has not passed, wherever it was moved. */
  occurrences(job) {
    return job.triggers.flatMap((trigger) => {
      const turns = Array.from({ length: 50 }, (_, index) => turnOf(trigger, this.now) - 20 + index)
      return (trigger.day ? [trigger.day] : turns).map((turn) => {
        const wall = wallOf(trigger, turn)
        const at = wall - OFFSETS[trigger.zone ?? this.zone] * HOUR
        const isOwed = at > job.since.at || (!trigger.zone && wall > job.since.wall)
        const isHoliday = trigger.free && this.holidays.has(turn)
        const hasSlot = hasTurn(trigger, turn)
        const mark = trigger.marks.get(turn) ?? {}
        return {
          trigger,
          turn,
          wall,
          at,
          mark,
          hasSlot,
          isHoliday,
          isAhead: hasSlot && isOwed && wall > trigger.passed,
        }
      })
    })
  }

  /** Those that have no record yet, soonest first. */
  coming(job) {
    const isComing = ({ mark, isAhead, isHoliday }) =>
      !mark.done && (mark.movedTo ? !mark.hasCome && !mark.isLapsed : isAhead && !isHoliday)
    return this.occurrences(job)
      .filter(isComing)
      .map((each) => ({ ...each, due: each.mark.movedTo ?? each.at }))
      .sort((a, b) => a.due - b.due)
  }

  find(job, { trigger, turn }) {
    return this.occurrences(job).find((each) => each.trigger === trigger && each.turn === turn)
  }

  /** An edit to an hour that has passed, or to other days, leaves a mark at its own hour until that has passed too. */
  isOriginalPast({ trigger, at, mark, isAhead, hasSlot }) {
    return hasSlot && mark.hour === trigger.hour ? !isAhead : at + (mark.hour - trigger.hour) * HOUR <= this.now
  }

  isOver(job, { mark, ...which }) {
    const now = this.find(job, which)
    return now?.mark !== mark || (mark.movedTo && !mark.isLapsed ? mark.hasCome : this.isOriginalPast(now))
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
      for (const { trigger, turn, wall, at, mark, isAhead, isHoliday } of this.occurrences(job)) {
        if (mark.movedTo <= this.now && !mark.isLapsed) mark.hasCome = true
        if (!isAhead || at > this.now) continue
        if (!isHoliday) trigger.passed = wall
        else if (!(turn <= trigger.explained)) {
          trigger.explained = turn
          if (job.enabled) this.count(job, 'holiday')
        }
      }
    }
  }

  /** Gives each trigger an `hour` and `days`. What the user did to an occurrence stays with it, unless that is over. */
  setTimes(job, times) {
    const isChanged = ({ hour, days }, place) => hour !== times[place].hour || days !== times[place].days
    if (!job.triggers.some(isChanged)) return
    for (const each of this.occurrences(job))
      if (this.isOriginalPast(each) && this.isOver(job, each)) each.trigger.marks.delete(each.turn)
    for (const [place, trigger] of job.triggers.entries()) {
      if (!isChanged(trigger, place)) continue
      Object.assign(trigger, times[place])
      const turn = turnOf(trigger, trigger.passed)
      const hasSlotThatRan = hasTurn(trigger, turn) && wallOf(trigger, turn) === trigger.passed
      if (!hasSlotThatRan) trigger.passed = Math.min(trigger.passed, this.wall(trigger.zone))
    }
    this.activate(job)
    for (const each of this.occurrences(job)) {
      const { trigger, mark, isAhead, hasSlot } = each
      const isAwaited = mark.movedTo && !mark.hasCome
      // A move goes with its slot, unless the slot's own time has passed.
      mark.isLapsed = isAwaited && !hasSlot && (mark.isLapsed || !this.isOriginalPast(each))
      if (isAhead || (isAwaited && hasSlot)) mark.hour = trigger.hour
    }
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
  setMark(job, { trigger, turn, mark }, field, value) {
    mark.hour ??= trigger.hour
    trigger.marks.set(turn, mark)
    const now = this.find(job, { trigger, turn })
    const isLate = field === 'movedTo' && value === undefined && this.isOriginalPast(now)
    mark[field] = isLate ? now.at + (mark.hour - trigger.hour) * HOUR : value
  }
}
