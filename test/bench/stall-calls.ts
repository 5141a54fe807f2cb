// Each call of the API at its stated limit, in an order in which each finds what it needs.
import type { CallName } from '../../shared/api'
import { DAY_MS } from '../../shared/duration'
import type { JobInput } from '../../shared/job'
import { LIMITS } from '../../shared/limits'
import { quietExpressions, ZONE } from './tools'

/** What is done, the call, and its input. A call that is meant to be refused gives a part of the refusal. */
export type Case = [work: string, name: CallName, input: () => object, refusal?: string]

const series = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, n) => make(n))
const file = (text: string): { base64: string } => ({ base64: Buffer.from(text).toString('base64') })
const dateAfter = (days: number): string => new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10)

/** Reminders and scripts, on shared and on distinct schedules. */
export function manyJobs(count: number): JobInput[] {
  return quietExpressions(count).map((expression, index) => ({
    name: `Job ${(index * 7919) % count} é`,
    tags: [`tag ${index % 100}`],
    schedule:
      index % 5 === 0
        ? { kind: 'interval', every: `${20 + (index % 50)}h` }
        : { kind: 'cron', expression, timeZone: ZONE },
    action: index % 2 === 0 ? { kind: 'reminder' } : { kind: 'script', command: `echo ${index}` },
  }))
}

export function casesFor(jobs: JobInput[]): Case[] {
  const names = (): string[] => jobs.map(({ name }) => name)
  const limit = LIMITS.jobs
  const count = LIMITS.previewCount
  const nowMs = Date.now()
  const monthly = { kind: 'recurrence', start: dateAfter(1), rule: 'FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1' }
  const never = { ...monthly, rule: 'FREQ=WEEKLY;BYDAY=MO;BYSETPOS=2' }
  const dates = (): string[] => series(LIMITS.dates, (day) => dateAfter(day + 2))
  const job = (rest: object): object => ({ ...jobs[1], id: 'job-2', ...rest })
  const withVariables = (count: number): object => {
    const env = Object.fromEntries(series(count, (n) => [`V${n}`, 'some text '.repeat(10_000)]))
    return job({ action: { kind: 'script', command: 'true', env } })
  }
  const calendar = (): string =>
    ['BEGIN:VCALENDAR', 'VERSION:2.0']
      .concat(
        series(
          200,
          (n) => `BEGIN:VEVENT\nUID:${n}\nSUMMARY:${n}\nDTSTART:20270104T090000\nRRULE:${never.rule}\nEND:VEVENT`,
        ),
      )
      .concat('END:VCALENDAR')
      .join('\n')
  const today = new Date().toLocaleDateString('en-CA', { timeZone: ZONE })

  return [
    ['status', 'status', () => ({})],
    ['all jobs, by name', 'jobs.list', () => ({ sort: 'name', limit })],
    ['by next run', 'jobs.list', () => ({ sort: 'next', limit: 50 })],
    ['a search', 'jobs.list', () => ({ search: 'echo 99 e', limit: 50 })],
    ['by name', 'jobs.get', () => ({ job: jobs.at(-1)!.name })],
    ['100,000 slots', 'upcoming.list', () => ({ limit: LIMITS.listedSlots })],
    ['the last page', 'upcoming.list', () => ({ offset: LIMITS.listedSlots - 100, limit: 100 })],
    ['99 days', 'upcoming.load', () => ({ edges: series(LIMITS.loadEdges, (day) => nowMs + day * DAY_MS) })],
    ['a lane for each job', 'timeline', () => ({ from: nowMs - 365 * DAY_MS, until: nowMs + DAY_MS, limit })],
    ['10,000 slots of a rule', 'schedule.preview', () => ({ schedule: monthly, count })],
    ['a rule that never matches', 'schedule.preview', () => ({ schedule: never, count }), 'No date fits'],
    ['20,000 dates', 'schedule.preview', () => ({ schedule: { ...monthly, dates: dates() }, count })],
    ['10,000 slots', 'phrase.preview', () => ({ text: `${'word '.repeat(390)} every weekday at 9am`, count })],
    ['a job to run', 'phrase.preview', () => ({ text: 'run nothing like it at 9pm' })],
    ['the longest page', 'history.list', () => ({ limit })],
    ['a search for nothing', 'history.list', () => ({ search: 'nowhere' })],
    ['the longest page', 'history.csv', () => ({ limit })],
    ['a job that never ran', 'jobs.stats', () => ({ job: 'job-7' })],
    ['an unknown run', 'runs.get', () => ({ jobId: 'job-1', runId: 'none' }), 'no run'],
    ['all items', 'inbox.list', () => ({})],
    ['one job', 'jobs.save', () => ({ job: job({ priority: 1 }) })],
    ['10,000 slots', 'jobs.save', () => ({ job: job({ schedule: monthly }), count })],
    ['one slot', 'jobs.skip', () => ({ job: 'job-3' })],
    ['the theme', 'settings.update', () => ({ theme: 'dark' })],
    ['all scripts', 'jobs.pause', () => ({})],
    ['all scripts', 'jobs.resume', () => ({})],
    ['all jobs by name', 'jobs.pause', () => ({ jobs: names() })],
    ['of that', 'undo', () => ({})],
    ['all jobs by name', 'jobs.tag', () => ({ jobs: names(), add: 'all' })],
    ['disabling all jobs by name', 'jobs.enable', () => ({ jobs: names(), enabled: false })],
    ['enabling all jobs by name', 'jobs.enable', () => ({ jobs: names(), enabled: true })],
    ['20,000 dates', 'exclusions.put', () => ({ set: { name: 'Days', dates: dates() } })],
    ['that list', 'exclusions.list', () => ({})],
    ['all jobs as a job set', 'transfer.export', () => ({})],
    ['all jobs as a calendar', 'transfer.export', () => ({ format: 'ical' })],
    ['200 rules that never match', 'transfer.preview', () => file(calendar())],
    ['a file of 50 MB', 'transfer.preview', () => file(`${'#'.padEnd(999)}\n`.repeat(52_000) + '0 3 * * * true\n')],
    ['one copy', 'copies.list', () => ({})],
    ['all jobs changed', 'copies.preview', () => ({ date: today })],
    ['all jobs changed', 'copies.restore', () => ({ date: today })],
    ['all jobs by name', 'jobs.remove', () => ({ jobs: names() })],
    ['all jobs', 'transfer.import', () => ({ ...file(JSON.stringify({ tickwheel: 1, jobs })), enable: true })],
    ['of that', 'undo', () => ({})],
    // These come last, since the steps that undo keeps of them would weigh on every later edit.
    ['70 MB of variables', 'jobs.save', () => ({ job: withVariables(700) }), 'characters in all'],
    ['a job of 5 MB', 'jobs.save', () => ({ job: withVariables(49) })],
  ]
}
