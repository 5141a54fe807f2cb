// The app with hot reload: a change in renderer/ appears in the open window, and one in main/ restarts the app.
import { once } from 'node:events'
import { resolve } from 'node:path'
import { build, createServer } from 'vite'
import { findElectron, onStopSignal, startApp, startServe } from './electron.mjs'

// Half-written code should not run real jobs.
process.env.TICKWHEEL_HOME ||= resolve('node_modules/.cache/tickwheel-dev')

const { program, problem } = findElectron()
let child
let turn = Promise.resolve()

/** Settles after the first build, and calls `onRebuilt` after each later one that succeeds. */
async function watch(mode, onRebuilt) {
  const watcher = await build({ mode, build: { watch: {} } })
  let isBuilt = false
  await new Promise((done) =>
    watcher.on('event', ({ code }) => {
      if (code !== 'BUNDLE_END') return
      if (isBuilt) onRebuilt()
      isBuilt = true
      done()
    }),
  )
}

async function stop() {
  const running = child
  child = undefined
  if (running?.kill()) await once(running, 'exit')
}

function restart() {
  turn = turn.then(stop).then(() => {
    const started = program ? startApp(program, [], { env: { TICKWHEEL_DEV_URL: pageUrl } }) : startServe([])
    // Quitting the app ends the watch. After a crash it waits for the next change.
    started.on('exit', (status) => child === started && status === 0 && process.exit(0))
    child = started
  })
}

let pageUrl
if (program) {
  const server = await (await createServer({ server: { host: '127.0.0.1' } })).listen()
  pageUrl = server.resolvedUrls.local[0]
} else {
  console.error(`${problem}, so "tickwheel serve" runs instead. Reload its page after a change.`)
  await watch('development', () => console.log('The page is rebuilt.'))
}

const restartIfStarted = () => child && restart()
await Promise.all([watch('main', restartIfStarted), watch('preload', restartIfStarted)])
// Vite's server has a signal handler of its own, which may end this process first.
process.on('exit', () => child?.kill())
onStopSignal(() => turn.then(stop).then(() => process.exit(0)))
restart()
