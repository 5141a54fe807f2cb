import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Logs } from '../../main/store/logs/logs'
import { HEAD_BYTES, logFiles, TAIL_BYTES } from '../../main/store/logs/files'
import { SecretMask } from '../../main/store/logs/mask'
import { linux, posix, scratchFolder } from '../script/rig'

function openLog(secrets: string[] = [], jobId = 'job') {
  const home = scratchFolder()
  let grown = () => {}
  const log = new Logs(home).open({ id: 'run', jobId }, secrets, () => grown())
  const written = (output) => new Promise<void>((resolve) => ((grown = resolve), log.write(output)))
  // Another instance, as another process would have.
  const read = (offset = 0, ended = false) => new Logs(home).read(jobId, 'run', offset, ended)
  return { home, log, written, read, files: logFiles(home, jobId, 'run') }
}

const filesIn = (folder) => readdirSync(folder).map((name) => statSync(join(folder, name)))

test('no output makes no file', async () => {
  const { home, log, read } = openLog()
  await log.close()
  expect(readdirSync(home)).toEqual([])
  expect(await read()).toEqual({ text: '', offset: 0 })
})

test.runIf(posix)("only the owner can read a log, and a job's id is no path", async () => {
  const { home, log, read, files } = openLog([], '../../CON/\\x')
  log.write('x'.repeat(2 * HEAD_BYTES))
  await log.close()
  expect(readdirSync(home, { recursive: true }).join()).toMatch(/^logs(,logs\/[0-9a-f]+(\/run\.\w+)?)+$/)
  expect([statSync(files.folder), ...filesIn(files.folder)].map(({ mode }) => mode & 0o777)).toEqual([
    0o700, 0o600, 0o600,
  ])
  expect((await read()).text).toBe('x'.repeat(2 * HEAD_BYTES))
})

test('a flood keeps its head and its tail, in whole characters', async () => {
  const { log, read, files } = openLog()
  const flood = Buffer.from(`start${'字😀é'.repeat(2_000_000)}the end`)
  for (let at = 0; at < flood.length; at += 65_537) log.write(flood.subarray(at, at + 65_537))
  await log.close()
  const { text, offset } = await read()
  const [head, leftOut, tail] = text.split(/\n\[… ([\d,]+) bytes left out …\]\n/)
  expect(head.startsWith('start') && tail.endsWith('the end') && !text.includes('\ufffd')).toBe(true)
  expect(Buffer.byteLength(head + tail) + Number(leftOut.replaceAll(',', ''))).toBe(flood.length)
  expect(offset).toBe(flood.length)
  expect(filesIn(files.folder).reduce((sum, { size }) => sum + size, 0)).toBeLessThan(HEAD_BYTES + 2 * TAIL_BYTES + 100)
})

test('a follower that keeps up misses nothing, far past the cap', async () => {
  const { log, written, read } = openLog()
  const whole = Buffer.from(Array.from({ length: 300_000 }, (_, line) => `${line}😀\n`).join(''))
  let [followed, offset] = ['', 0]
  for (let at = 0; at < whole.length; at += 200_003) {
    await written(whole.subarray(at, at + 200_003))
    const piece = await read(offset)
    followed += piece.text
    offset = piece.offset
  }
  await log.close()
  expect(followed === whole.toString()).toBe(true)
  const late = (await read()).text.split(/\n\[… .* …\]\n/)
  expect(late).toHaveLength(2)
  expect(whole.toString().endsWith(late[1]) && Buffer.byteLength(late[1]) > TAIL_BYTES - 4).toBe(true)
})

test('the tail is the last few lines, plain and masked', async () => {
  const { home, log } = openLog(['hunter2'])
  expect(await new Logs(home).tail('job', 'run')).toBe('')
  log.write(`${'x'.repeat(3 * HEAD_BYTES)}\n1\n2\r\n3\n\n4\0\n\x1b[31mbad key hunter2\x1b[m\n`)
  await log.close()
  expect(await new Logs(home).tail('job', 'run')).toBe('1\n2\n3\n4\nbad key ********')
})

test('binary output is read to its last byte', async () => {
  const { log, read } = openLog()
  log.write(Uint8Array.of(0, 0xff, 0x41, 0xe9))
  await log.close()
  expect(await read(0, true)).toEqual({ text: '\0\ufffdA\ufffd', offset: 4 })
})

test('a secret is masked on the disk, also when it comes in two pieces', async () => {
  const { log, written, read } = openLog(['hunter2', ''])
  await written('the key is hun')
  expect((await read()).text).toBe('the key is ')
  log.write('ter2, not hunt')
  await log.close()
  expect((await read()).text).toBe('the key is ********, not hunt')
})

test('masking hides just the secrets, wherever the chunks are cut', () => {
  const text = (maxLength, minLength = 0) => fc.string({ unit: fc.constantFrom('a', 'b', 'é'), minLength, maxLength })
  const property = fc.property(fc.array(text(5, 1), { maxLength: 3 }), text(40), fc.nat(6), (secrets, output, size) => {
    const masked = (step) => {
      const [mask, bytes, pieces] = [new SecretMask(secrets), Buffer.from(output), []]
      for (let at = 0; at < bytes.length; at += step) pieces.push(mask.push(bytes.subarray(at, at + step)))
      return Buffer.concat([...pieces, mask.end()]).toString()
    }
    const hidden = (index) =>
      secrets.some((secret) => [...secret].some((_, back) => index >= back && output.startsWith(secret, index - back)))
    const expected = [...output].map((letter, index) => (hidden(index) ? '*' : letter)).join('')
    expect(masked(size + 1)).toBe(masked(1000))
    expect(masked(1000).replace(/\*+/g, '*')).toBe(expected.replace(/\*+/g, '*'))
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

const bash = posix && !spawnSync('bash', ['-c', ':']).error
const KEY = '-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkq\r\n  hkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----\n'

test.runIf(bash).each([
  ['hunter2abc', 'echo "is $S." | grep --color=always ter', /hun|abc/],
  ['hunter2abc', 'echo "$S" | grep --color=always .', /h|2a|c/],
  [KEY, 'echo $S', /MII|hki/],
  [KEY, 'echo "$S" | sed "s/^/> /"', /MII|hki/],
  [KEY, 'set -x; : "$S"; : $S', /MII|hki/],
  ['it\'s a\\ $ecret"!', 'set -x; : "$S"; declare -p S; printf %q "$S"', /it|ecret/],
  ["pässwörd'x", 'set -x; : "$S"', /ssw|rd/],
  ['hunter2abc', 'echo "$S" | base64; printf %s "$S" | base64', /aHVudGVy/],
  ['postgres://me:hunter%402@db/x', 'echo "bad password hunter@2"', /hunter/],
  ['Bearer hunter2abc', 'echo "${S#Bearer }"', /hunter/],
])('%j is hidden in the output of %s', (secret, command, leak) => {
  const { stdout } = spawnSync('bash', ['-c', `exec 2>&1; ${command}`], { env: { PATH: process.env.PATH, S: secret } })
  expect(stdout.toString()).toMatch(leak)
  for (const step of [1, 3, 1000]) {
    const [mask, pieces] = [new SecretMask([secret]), []]
    for (let at = 0; at < stdout.length; at += step) pieces.push(mask.push(stdout.subarray(at, at + step)))
    const masked = Buffer.concat([...pieces, mask.end()]).toString()
    expect(masked).toContain('********')
    expect(masked).not.toMatch(leak)
  }
})

test('other output is kept byte for byte, and a colour that ends inside a secret still ends', () => {
  const mask = new SecretMask(['hunter2'])
  const output = Buffer.from('a  \t\r\n\x1b[31mhun\x1b[mter2 \x1b\x1b[3')
  expect(Buffer.concat([mask.push(output), mask.end()]).toString()).toBe('a  \t\r\n\x1b[31m********\x1b[m \x1b\x1b[3')
})

test('secrets that scripts inherit are hidden too, but not switches and paths with such names', async () => {
  const inherited = { GH_TOKEN: 'from-the-session', TOKENIZERS_PARALLELISM: 'false', SSH_KEY: '/home/me/.ssh/id' }
  for (const [name, value] of Object.entries(inherited)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { log, read } = openLog()
  log.write(Object.values(inherited).join(' '))
  expect(await log.close()).toBe(31)
  expect((await read()).text).toBe('******** false /home/me/.ssh/id')
})

test('a folder that cannot be written only loses output, and writing resumes', async () => {
  const { home, log, written, read } = openLog()
  writeFileSync(join(home, 'logs'), '')
  await written('lost')
  rmSync(join(home, 'logs'))
  log.write('kept')
  await log.close()
  expect((await read()).text).toBe('\n[… 4 bytes left out …]\nkept')
})

test.runIf(linux)('so does a full disk', async () => {
  const { log, written, read, files } = openLog()
  mkdirSync(files.folder, { recursive: true })
  for (const file of [files.head, files.draft]) symlinkSync('/dev/full', file)
  await written('lost')
  await written('lost')
  for (const file of [files.head, files.draft]) rmSync(file)
  log.write('kept')
  await log.close()
  expect((await read()).text).toBe('\n[… 8 bytes left out …]\nkept')
})

const hex = (number, width) => number.toString(16).padStart(width, '0')
const eachByte = (write) => (letter) => [...Buffer.from(letter)].map(write).join('')
const ENCODERS = [
  (letter) => letter,
  (letter) => encodeURIComponent(letter),
  (letter) => encodeURIComponent(encodeURIComponent(letter)),
  (letter) => new URLSearchParams({ a: letter }).toString().slice(2),
  (letter) => JSON.stringify(letter).slice(1, -1),
  (letter) => letter.replace(/[^]/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`),
  (letter) => `&#${letter.codePointAt(0)};`,
  eachByte((byte) => `%${hex(byte, 2)}`),
  eachByte((byte) => `\\x${hex(byte, 2)}`),
  eachByte((byte) => `\\${byte.toString(8).padStart(3, '0')}`),
]

test('a secret is hidden whichever encoding each of its characters has, wherever the chunks are cut', () => {
  const letter = fc.tuple(fc.constantFrom(...'aZ7 !%+&\\"\'/\tü密😀'), fc.constantFrom(...ENCODERS))
  const property = fc.property(fc.array(letter, { maxLength: 12 }), fc.nat(6), (letters, size) => {
    const secret = `S${letters.map(([each]) => each).join('')}e`
    const printed = Buffer.from(`<S${letters.map(([each, encode]) => encode(each)).join('')}e>`)
    const [mask, pieces] = [new SecretMask([secret]), []]
    for (let at = 0; at < printed.length; at += size + 1) pieces.push(mask.push(printed.subarray(at, at + size + 1)))
    expect(Buffer.concat([...pieces, mask.end()]).toString()).toBe('<********>')
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

test.each([
  ['Summer2027!', 'Summer2027%21'],
  ['open sesame now', 'open+sesame+now'],
  ['grüße', 'gr\\u00fc\\u00DFe'],
  ['!first', '%21first'],
  ['a<b&c', 'a&lt;b&amp;c'],
  ['x'.repeat(20_000), 'x'.repeat(20_000)],
])('secret %# is hidden when it is printed encoded', (secret, printed) => {
  const mask = new SecretMask([secret])
  expect(Buffer.concat([mask.push(Buffer.from(`(${printed})`)), mask.end()]).toString()).toBe('(********)')
})
