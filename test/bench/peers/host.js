// A process that runs one peer: host.js PEER FILE. The file holds the zone and the cron expressions. It prints a line once
// all are armed, and a second with each job's next time or, given `dueMs`, with how late each was called.
import { readFileSync } from 'node:fs'
import { PEERS } from './peers.js'

const [name, file] = process.argv.slice(2)
const { zone, expressions, dueMs } = JSON.parse(readFileSync(file, 'utf8'))
const peer = await PEERS[name]()
const latenessMs = []
const run = () => {
  if (latenessMs.push(Date.now() - dueMs) === expressions.length) console.log(JSON.stringify(latenessMs))
}
globalThis.jobs = expressions.map((expression) => peer.start(expression, zone, run))
console.log('armed')
process.on('SIGHUP', () => console.log(JSON.stringify(globalThis.jobs.slice(0, 500).map((next) => next().getTime()))))
setTimeout(() => {}, 3_600_000)
