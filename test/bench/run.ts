// npm run bench [-- AREA…]. The table goes to standard output and progress to standard error.
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { arch, availableParallelism, loadavg, totalmem, type } from 'node:os'
import { fileURLToPath } from 'node:url'
import { messageOf } from '../../shared/problem'
import type { Row } from './row'
import { figure } from './tools'

const AREAS = [
  'search',
  'jobs',
  'idle',
  'load',
  'stall',
  'events',
  'history',
  'commands',
  'features',
  'wide',
  'window',
  'transfer',
  'backup',
  'keeping',
  'snapshot-search',
]

function line(cells: string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
}

function rowLine({ work, ours, peer = '', ratio, target = '', met }: Row): string {
  const verdict = met === undefined ? '' : met ? 'yes' : '**no**'
  return line([work, ours, peer, ratio === undefined ? '' : `${figure(ratio)}x`, target, verdict])
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : AREAS
if (chosen.some((area) => !AREAS.includes(area))) {
  console.error(`The areas are ${AREAS.join(', ')}.`)
  process.exit(2)
}

const peers = new URL('peers/', import.meta.url)
if (!existsSync(new URL('node_modules', peers)))
  execSync('npm ci', { cwd: fileURLToPath(peers), stdio: ['ignore', 2, 2] })

// Reading extra certificates slows every start of Node, which would flatter the ratios of whole processes.
delete process.env.NODE_EXTRA_CA_CERTS
process.env.TICKWHEEL_KEYRING = 'off'

const machine = `${type()} ${arch()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`
console.log(`${machine}, Node ${process.versions.node}, load ${loadavg()[0]!.toFixed(1)} at the start.\n`)
console.log(line(['Work', 'Tickwheel', 'Beside', 'Ratio', 'Target', 'Met']))
console.log('|---|---|---|--:|---|---|')
for (const area of chosen) {
  const startMs = performance.now()
  try {
    const { measure } = await import(`./${area}.ts`)
    for (const row of await measure()) console.log(rowLine(row))
  } catch (error) {
    console.error(`${area} failed: ${messageOf(error)}`)
    process.exitCode = 1
  }
  if (!process.stdout.isTTY) console.error(`${area} took ${Math.round((performance.now() - startMs) / 1000)} s`)
}
