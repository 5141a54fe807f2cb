import { existsSync } from 'node:fs'
import stringWidth from 'string-width'
import { expect, test } from 'vitest'
import { outputSink } from '../../main/cli/run-output'
import { table, toJson } from '../../main/cli/text'
import { inProcessProduct } from '../support/in-process'

const ESCAPES = '\x1b]0;title\x07\x1b[2J\x9b31m\u202e\r'
const CONTROLS = /[^\P{Cc}\n]|\u202e/u

test('next prints instants or local times, and needs no data folder', async () => {
  const product = inProcessProduct()
  const args = ['next', '30 2 * * *', '--from', '2027-03-27', '--count', '2']
  expect(await product.json(args)).toEqual(['2027-03-27T01:30:00.000Z', '2027-03-28T01:00:00.000Z'])
  expect((await product.run(args)).stdout).toMatch(
    /Sat 2027-03-27 02:30\n {2}Sun 2027-03-28 03:00 +02:30 does not exist/,
  )
  expect(
    await product.json(['next', 'DTSTART:20270107T090000Z\nRRULE:FREQ=WEEKLY;COUNT=2', '--from', '2027-01-07T09:00Z']),
  ).toEqual(['2027-01-14T09:00:00.000Z'])
  for (const bad of [['61 * * * *'], ['@daily', '--from', '2027-02-30'], ['@daily', '--count', '-1'], []])
    expect(await product.run(['next', ...bad])).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^error: .+\n$/),
    })
  expect(existsSync(product.home)).toBe(false)
})

test('columns line up whatever the script', async () => {
  const lines = (
    await table([
      ['备份文件', '|'],
      ['e\u0301', '|'],
      ['👩‍👩‍👧', '|'],
      ['two\nlines', '|'],
    ])
  ).split('\n')
  expect(lines.map((line) => stringWidth(line))).toEqual(Array(4).fill(stringWidth(lines[3]!)))
})

test('JSON has instants as ISO 8601, and other numbers as they are', () => {
  const epoch = '1970-01-01T00:00:00.000Z'
  expect(JSON.parse(toJson({ next: [0], run: { due: 0, startedAt: 0, count: 0 }, env: { until: '0' } }))).toEqual({
    next: [epoch],
    run: { due: epoch, startedAt: epoch, count: 0 },
    env: { until: '0' },
  })
})

test("a job's text cannot steer the terminal", async () => {
  const product = inProcessProduct()
  const name = `Tea${ESCAPES}`
  const commands = [
    ['add', name, '--every', '1h', '--message', ESCAPES],
    ['list'],
    ['list', '--json'],
    ['show', name],
    ['upcoming'],
  ]
  for (const args of [...commands, ['remove', name], ['remove', name], [name]]) {
    const { stdout, stderr } = await product.run(args)
    expect(stdout + stderr).toContain('Tea\\u001b')
    expect(stdout + stderr).not.toMatch(CONTROLS)
  }
})

test("a script's colours reach only a terminal, and its other escapes nothing, wherever the output is split", () => {
  const output = '\x1b[31mred\x1b[0m \x1b[2J\x1b[1;1Hplain\x1bc\n'
  for (const isTTY of [true, false])
    for (let cut = 0; cut <= output.length; cut++) {
      let shown = ''
      const sink = outputSink({ write: (text) => (shown += text) } as never, { isTTY } as never)
      sink.write(output.slice(0, cut))
      sink.write(output.slice(cut))
      expect(shown).toBe(isTTY ? '\x1b[31mred\x1b[0m plain\n' : 'red plain\n')
    }
})

test('every command in the help starts by its own name, takes --json and shows an example', async () => {
  const product = inProcessProduct()
  const { stdout } = await product.run([])
  const names = [...stdout.slice(0, stdout.indexOf('Examples:')).matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name!)
  const contract = `serve next add list upcoming history logs status run edit stop pause resume skip enable disable remove
    undo inbox done snooze import export snapshots verify restore`
  expect(names).toEqual(expect.arrayContaining(contract.split(/\s+/)))
  for (const name of names.filter((each) => each !== 'help'))
    expect((await product.run([name, '--help'])).stdout).toMatch(
      new RegExp(`--json[^]*Examples?:\\n.*tickwheel ${name}`),
    )
})
