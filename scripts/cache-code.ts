// The last step of the build: runs the short commands once on a scratch folder, and keeps the bytecode they needed.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { requireCached, saveCaches } from '../main/cli/code-cache'
import type * as Program from '../main/cli/program'

const COMMANDS = [
  ['add', 'Sync', '--cron', '*/15 2 * * *', '--command', 'date'],
  ['add', 'tea in 4 min'],
  ['add', 'dentist next friday at 3pm'],
  ['add', 'rent every monday 9am', '--json'],
  ['add', 'Stretch', '--every', '30m'],
  ['next', '30 2 * * 1-5', '--tz', 'Europe/Berlin'],
  ['next', 'DTSTART:20270107T090000\nRRULE:FREQ=WEEKLY'],
  ...['list', 'status', 'upcoming', 'history', 'inbox'].map((name) => [name]),
]

const home = (process.env.TICKWHEEL_HOME = mkdtempSync(join(tmpdir(), 'tickwheel-build-')))
const compiled = new Map()
const { runCommandLine } = requireCached(resolve('dist/main/commands.cjs'), compiled) as typeof Program

const streams = [process.stdout, process.stderr]
for (const stream of streams) {
  stream.setMaxListeners(0)
  stream.write = (_text, written) => (typeof written === 'function' && written(), true)
}
for (const args of COMMANDS) await runCommandLine(args)
for (const stream of streams) Reflect.deleteProperty(stream, 'write')

saveCaches(compiled)
rmSync(home, { recursive: true })
