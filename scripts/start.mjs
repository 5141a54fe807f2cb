// Opens the desktop app. Where that cannot be had it says why and starts `serve`, so that jobs still run.
import { once } from 'node:events'
import { findElectron, hasDisplay, onStopSignal, startApp, startServe } from './electron.mjs'

/** A missing library, a dead display or a refused sandbox ends Electron well within this time. */
const START_MS = 30_000

const electron = findElectron()
let child
let stopping = false

onStopSignal(() => {
  stopping = true
  child.kill()
})

/** Runs the app to its end. Returns the problem if Electron itself could not start. */
async function runApp(program) {
  const startedMs = performance.now()
  const isStarting = () => performance.now() - startedMs < START_MS
  let complaints = ''
  child = startApp(program, process.argv.slice(2), { stderr: 'pipe' })
  // Held back at first: if Electron fails, one line of it is enough.
  child.stderr.on('data', (text) => (isStarting() ? (complaints += text) : process.stderr.write(text)))
  const [status] = await once(child, 'close').catch((error) => [(complaints = error.message)])
  const lines = complaints.trim().split('\n')
  const ownComplaint = lines.find((line) => line.startsWith('Tickwheel'))
  if (status === 0 || stopping || ownComplaint || !isStarting()) {
    if (status !== 0 || ownComplaint) process.stderr.write(complaints)
    process.exit(status ?? 1)
  }
  const cause = lines.find((line) => /FATAL|Missing X server/.test(line)) ?? lines[0]
  return `Electron could not start (${cause.replace(/^\[.*?\] */, '').trim() || 'it gave no reason'})`
}

const problem = electron.problem ?? (await runApp(electron.program))
console.error(`${problem}, so Tickwheel starts in a browser instead, with "tickwheel serve".`)
child = startServe(hasDisplay ? ['--open'] : [])
const [status] = await once(child, 'exit')
process.exit(status ?? 1)
