// The readers in their real helper process, under a cap on memory and time. Passing either cap is a Failure, and only
// a result or an InvalidInput is right.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { taskRunner } from '../../main/transfer/run-task'
import { inEnglish } from '../../shared/messages/say'
import { InvalidInput } from '../../shared/problem'
import { IMPORT_FORMATS, type ImportFormat } from '../../shared/transfer'
import { scratchProduct } from '../support/scratch-product'
import { calendar, event } from './calendars'
import { SAMPLES } from './samples'

const CAPS = { heapMb: 400, timeoutMs: 60_000 }
const runTask = taskRunner(CAPS)
const here = { jobs: [], exclusionSets: [], home: '/home/me', zone: 'Europe/Berlin', nowMs: Date.UTC(2027, 0, 13) }
const base64Of = (text: string) => Buffer.from(text).toString('base64')
const preview = (text: string, format?: ImportFormat, run = runTask) =>
  run('prepareImport', { ...here, base64: base64Of(text), format, isPreview: true }).then(inEnglish)
const refusal = (error: unknown) => void expect(error).toBeInstanceOf(InvalidInput)

const PIECES = [
  ...`;:"',=%\\#{}[]*/-@\0\t `,
  '\n',
  '\n ',
  '0',
  '9999',
  'Z',
  'null',
  '1e999',
  '__proto__',
  'token=',
  'é',
]
const insert = fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(0, 1, 1, 1, 2, 50_000))
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(8), insert), { minLength: 1, maxLength: 4 })

function damaged(text: string, changes: [number, number, [string, number]][]): string {
  return changes.reduce(
    (all, [at, length, [piece, times]]) =>
      all.slice(0, at % all.length) + piece.repeat(times) + all.slice((at % all.length) + length),
    text,
  )
}

describe('any damage gives a result or a clear refusal', () => {
  const seeded = { seed: 20270113, numRuns: 150 }

  test.each(IMPORT_FORMATS)('%s', async (format) => {
    const property = fc.asyncProperty(edits, async (changes) => {
      const report = await preview(damaged(SAMPLES[format].text, changes), format).catch(refusal)
      for (const item of report?.items ?? []) expect(item.job ?? item.notes[0]).toBeTruthy()
    })
    await fc.assert(property, seeded)
  })

  test('holidays', async () => {
    const property = fc.asyncProperty(edits, async (changes) => {
      await runTask('readHolidays', { ...here, base64: base64Of(damaged(SAMPLES.ical.text, changes)) }).catch(refusal)
    })
    await fc.assert(property, seeded)
  })
})

/** In a process of its own, since what earlier large files left for the garbage collector counts against the cap. */
const previewAlone = (text: string) => preview(text, undefined, taskRunner(CAPS))

const described = (text: string) => calendar(event('a', 'DTSTART:20270201T100000Z', `DESCRIPTION:${text}`))

test.each([
  ['a crontab line of percent signs', () => `@daily x${'%'.repeat(49e6)}`],
  ['a description of escapes', () => described('\\n'.repeat(24e6))],
  ['a folded description', () => described(`${'x'.repeat(73)}\n `.repeat(630_000))],
  ['a command in a job set', () => SAMPLES.tickwheel.text.replace('echo one', '\\n'.repeat(24e6))],
])("%s that fills the file is refused by the field's own limit", async (_, text) => {
  const answer = await previewAlone(text()).then(
    ({ items }) => items[0].notes[0],
    (error) => error.message,
  )
  expect(answer).toContain('longer than the limit')
})

test('many long texts of escapes fit under the cap', async () => {
  const job = (index: number) => ({
    name: `${index}`,
    schedule: { kind: 'manual' },
    action: { kind: 'script', command: 'cat', stdin: '\n'.repeat(990_000) },
  })
  const { items } = await previewAlone(
    JSON.stringify({ tickwheel: 1, jobs: Array.from({ length: 24 }, (_, index) => job(index)) }),
  )
  expect(items.map((item) => item.status)).toEqual(Array(24).fill('new'))
})

const NEVER_MATCHING = calendar(
  ...Array.from({ length: 200 }, (_, index) =>
    event(`e${index}`, `DTSTART:${2030 + index}0101T100000Z`, 'RRULE:FREQ=WEEKLY;BYDAY=MO;BYSETPOS=2'),
  ),
)

test('work that takes too long is ended, and says so', async () => {
  const impatient = taskRunner({ heapMb: 400, timeoutMs: 1 })
  await expect(preview(NEVER_MATCHING, 'ical', impatient)).rejects.toThrow(/stopped after .* nothing was changed/)
})

test('work that needs too much memory is ended, and says so', async () => {
  const cramped = taskRunner({ heapMb: 40, timeoutMs: 60_000 })
  await expect(preview('@daily x\n'.repeat(100_000), 'crontab', cramped)).rejects.toThrow('too much memory')
})

test('the engine answers while it previews a slow calendar', async () => {
  const engine = await scratchProduct().serve()
  const slow = engine.call('transfer.preview', { base64: base64Of(NEVER_MATCHING) })
  const first = await Promise.race([slow.then(() => 'preview'), engine.call('status', {}).then(() => 'status')])
  expect(first).toBe('status')
  expect((await slow).items).toHaveLength(200)
})
