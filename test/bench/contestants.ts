// Starting the processes that are measured, and asking what they have used.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'vite'
import { BUILT_COMMAND, until, type Launch, type Product, type Started } from '../support/product'
import type { Trials } from './trials'
import { ZONE } from './tools'

export const PEERS_WITH_ZONES = ['croner', 'cronosjs', 'node-cron', 'node-schedule']

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url))
const TRIALS_FOLDER = here('../../test-results/bench')

export interface Usage {
  cpuMs: number
  heapMb: number
  rssMb: number
  wakeUps: number
}

/** `heap` collects garbage before each report; `timers` counts their callbacks. */
export function probed(what: 'heap' | 'timers', script = BUILT_COMMAND): Launch {
  return {
    command: [process.execPath, ...(what === 'heap' ? ['--expose-gc'] : []), '--require', here('probe.cjs'), script],
    env: { BENCH_COUNT_TIMERS: what === 'timers' ? '1' : undefined },
  }
}

export async function usageOf({ child, output }: Started): Promise<Usage> {
  const seen = output.stderr.length
  child.kill('SIGUSR2')
  return JSON.parse(await until(() => /^usage (.*)\n/m.exec(output.stderr.slice(seen))?.[1]))
}

/** Settles, the moment it comes, with a line of the process's output; 0 is the first. */
export function lineOf({ child, output, ended }: Started, index: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const look = (): void => {
      const lines = output.stdout.split('\n')
      if (lines.length > index + 1) resolve(lines[index]!)
    }
    child.stdout!.on('data', look)
    look()
    void ended.then(({ status, stderr }) => reject(new Error(`A contestant ended with ${status}: ${stderr}`)))
  })
}

export function startPeer(
  product: Product,
  name: string,
  work: { expressions: string[]; dueMs?: number },
  probe: 'heap' | 'timers' = 'heap',
): Started {
  const file = join(product.folder, `${name}.json`)
  writeFileSync(file, JSON.stringify({ zone: ZONE, ...work }))
  return product.start([name, file], probed(probe, here('peers/host.js')))
}

export async function end({ child, ended }: Started): Promise<void> {
  child.kill()
  await ended
}

let bundled: Promise<unknown> | undefined

/** Runs one of trials.ts in a process of its own, bundled as the product is. */
export async function trial<Name extends keyof Trials>(
  product: Product,
  name: Name,
  input: Parameters<Trials[Name]>[0],
  env?: Launch['env'],
): Promise<Awaited<ReturnType<Trials[Name]>>> {
  await (bundled ??= build({
    mode: 'main',
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true, external: ['node-notifier'] },
    build: {
      ssr: here('trials.ts'),
      outDir: TRIALS_FOLDER,
      target: 'node20',
      rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' } },
    },
  }))
  const command = [process.execPath, join(TRIALS_FOLDER, 'trials.cjs')]
  const { status, stdout, stderr } = await product.run([name], { command, env, stdin: JSON.stringify(input) })
  if (status !== 0) throw new Error(`The trial ${name} ended with ${status}: ${stderr}`)
  return JSON.parse(stdout)
}
