// Each import and export as a whole process, with 1,000 and with 10,000 jobs that all differ.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DAY_MS, HOUR_MS } from '../../shared/duration'
import { calendarServer } from '../calendars/server'
import { growthRow, type Row } from './row'
import { quietExpressions, timeMs, withProduct } from './tools'

/** A crontab has no field for seconds. */
const crontabExpressions = (count: number) =>
  quietExpressions(count).map((expression) => expression.replace(/^\d+ /, ''))

const RULES = ['', 'FREQ=WEEKLY;BYDAY=MO,TH', '', 'FREQ=MONTHLY;BYDAY=2TU', '', 'FREQ=YEARLY']

function calendarEvent(index: number): string[] {
  const start = new Date(Date.now() + 2 * DAY_MS + index * HOUR_MS).toISOString().replace(/[-:]|\..*/g, '')
  const rule = RULES[index % RULES.length]
  return [
    'BEGIN:VEVENT',
    `UID:${index}@example.org`,
    `SUMMARY:Meeting ${index}`,
    `DESCRIPTION:${'Bring the notes. '.repeat(4)}\r\n ${'And a pen. '.repeat(5)}`,
    `DTSTART;TZID=${index % 2 ? 'Europe/Berlin' : 'Pacific Standard Time'}:${start}`,
    ...(rule ? [`RRULE:${rule}`] : []),
    'BEGIN:VALARM\r\nACTION:DISPLAY\r\nTRIGGER:-PT15M\r\nEND:VALARM',
    'END:VEVENT',
  ]
}

const FILES: Record<string, { label: string; text: (expressions: string[]) => string }> = {
  tickwheel: {
    label: 'a job set',
    text(expressions) {
      const jobs = expressions.map((expression, index) => ({
        name: `Job ${index}`,
        schedule: { kind: 'cron', expression },
        action: index % 2 ? { kind: 'reminder' } : { kind: 'script', command: `echo ${index}`, env: { LEVEL: '2' } },
      }))
      return JSON.stringify({ tickwheel: 1, jobs }, undefined, 2)
    },
  },
  crontab: {
    label: 'a crontab',
    text: (expressions) =>
      expressions.map((fields, index) => `# Job ${index}\n${fields} ~/bin/job-${index} +\\%F\n`).join(''),
  },
  ical: {
    label: 'a calendar',
    text: (expressions) =>
      ['BEGIN:VCALENDAR', ...expressions.flatMap((_, index) => calendarEvent(index)), 'END:VCALENDAR'].join('\r\n'),
  },
}

/** The times of an import into an empty installation, of the same import again, and of an export. */
function timesOf(format: string, size: number): Promise<number[]> {
  return withProduct([], async (product) => {
    const file = join(product.folder, 'input')
    writeFileSync(file, FILES[format]!.text(crontabExpressions(size)))
    const timed = (args: string[], isRight: (output: string) => boolean) =>
      timeMs(async () => {
        const { stdout, stderr } = await product.run(args)
        if (!isRight(stdout)) throw new Error(`tickwheel ${args.join(' ')} gave a wrong answer: ${stderr}`)
      })
    const count = size.toLocaleString('en')
    return [
      await timed(['import', file, '--enable'], (output) => output.includes(`Imported ${count} jobs`)),
      await timed(['import', file], (output) => output.includes(`${count} unchanged.`)),
      await timed(
        ['export', '--format', format],
        (output) => output.match(/^(?: +"name": |# |SUMMARY:)(?:"?Job|Meeting) /gm)?.length === size,
      ),
    ]
  })
}

/** The times of subscribing, of a refresh that gets the same events under new stamps, and of one that moves an alarm. */
function subscriptionTimes(size: number): Promise<number[]> {
  return withProduct([], async (product) => {
    const feed = await calendarServer(FILES.ical!.text(crontabExpressions(size)))
    const timed = (args: string[], expected: string) =>
      timeMs(async () => {
        const { stdout, stderr } = await product.run(['calendars', ...args])
        if (!stdout.includes(expected)) throw new Error(`tickwheel calendars ${args[0]} said: ${stdout}${stderr}`)
      })
    try {
      const times = [await timed(['add', 'Work', '--url', feed.url], `${size.toLocaleString('en')} reminders`)]
      feed.body = feed.body.replaceAll('END:VEVENT', 'DTSTAMP:20270101T000000Z\r\nEND:VEVENT')
      times.push(await timed(['refresh'], 'up to date'))
      feed.body = feed.body.replace('TRIGGER:-PT15M', 'TRIGGER:-PT20M')
      times.push(await timed(['refresh'], '1 changed'))
      return times
    } finally {
      feed.close()
    }
  })
}

export async function measure(): Promise<Row[]> {
  const rows: Row[] = []
  for (const [format, { label }] of Object.entries(FILES)) {
    const [small, large] = [await timesOf(format, 1000), await timesOf(format, 10_000)]
    for (const [step, work] of [`Import ${label}`, `Import ${label} again`, `Export ${label}`].entries())
      rows.push(growthRow(`${work}, 1,000 and 10,000 jobs`, [small[step]!, large[step]!]))
  }
  const [small, large] = [await subscriptionTimes(500), await subscriptionTimes(5000)]
  for (const [step, work] of ['Subscribe', 'Refresh, nothing changed', 'Refresh, one event changed'].entries())
    rows.push(growthRow(`${work}, 500 and 5,000 events`, [small[step]!, large[step]!]))
  return rows
}
