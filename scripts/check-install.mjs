// Installs Tickwheel outside the checkout, from `npm pack` and from a git URL, and uses each copy as a person would.
// The git URL gives what is committed. Chromium is taken from $CHROMIUM or from PATH.
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { chromium, expect } from '@playwright/test'
import which from 'which'

const checkout = resolve(fileURLToPath(import.meta.url), '../..')
const scratch = mkdtempSync(join(tmpdir(), 'tickwheel-install-'))
const WAIT = { timeout: 60_000 }

const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--loglevel=error'], { cwd, stdio: ['ignore', 'ignore', 'inherit'] })

/** Each installs into the folder, and gives the path of the command. */
const WAYS = {
  pack(folder) {
    npm(checkout, 'pack', '--pack-destination', folder)
    npm(folder, 'install', '--global', '--prefix', folder, `./${readdirSync(folder)[0]}`)
    return join(folder, 'bin', 'tickwheel')
  },
  git(folder) {
    const commit = execFileSync('git', ['rev-parse', 'HEAD'], { cwd: checkout, encoding: 'utf8' }).trim()
    npm(folder, 'install', '--prefix', folder, `git+${pathToFileURL(checkout)}#${commit}`)
    return join(folder, 'node_modules', '.bin', 'tickwheel')
  },
}

async function useWindow(address, folder) {
  const executablePath = process.env.CHROMIUM ?? which.sync('chromium', { nothrow: true }) ?? undefined
  const browser = await chromium.launch({ executablePath })
  try {
    const page = await browser.newPage()
    await page.goto(address)
    const line = page.getByRole('textbox').first()
    await line.fill(`in 3 seconds $ echo ran > '${join(folder, 'ran')}'`, WAIT)
    await line.press('Enter')
    await expect.poll(() => existsSync(join(folder, 'ran')), WAIT).toBe(true)
  } finally {
    await browser.close()
  }
}

/** These reach the files that are loaded by path: the backup's worker and the library for recurrence rules. */
function useCommandLine(command, options) {
  const tickwheel = (...args) => JSON.parse(execFileSync(command, [...args, '--json'], options))
  for (const name of ['documents', 'drive']) mkdirSync(join(options.cwd, name))
  writeFileSync(join(options.cwd, 'documents', 'letter.txt'), 'Dear reader')
  tickwheel('add', 'Documents', '--manual', '--source', 'documents', '--destination', 'drive')
  assert.equal(tickwheel('run', 'Documents').outcome, 'succeeded')
  const rule = 'DTSTART:20270101T090000Z\nRRULE:FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO'
  assert.deepEqual(tickwheel('next', rule, '--from', '2027-02-01', '--count', '1'), ['2027-05-17T09:00:00.000Z'])
}

async function check(way) {
  const folder = join(scratch, way)
  mkdirSync(folder)
  const command = WAYS[way](folder)
  const options = { cwd: folder, stdio: 'pipe', env: { ...process.env, TICKWHEEL_HOME: join(folder, 'data') } }
  const serve = spawn(command, ['serve', '--json'], { ...options, stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(serve, 'exit')
  try {
    const { value: line } = await createInterface(serve.stdout)[Symbol.asyncIterator]().next()
    assert.ok(line, 'serve ended before it printed its address')
    await useWindow(JSON.parse(line).open, folder)
    useCommandLine(command, options)
  } finally {
    serve.kill('SIGTERM')
    await exited
  }
  assert.equal(serve.exitCode, 0)
  console.log(`${way}: serve showed the window, and ran a script and a backup`)
}

try {
  for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) await check(way)
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
