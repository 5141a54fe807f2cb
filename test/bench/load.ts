// Whether heavy work delays a reminder.
import { randomBytes } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { JobInput } from '../../shared/job'
import { trial } from './contestants'
import type { Row } from './row'
import { figure, median, reminder, withProduct } from './tools'

/** Enough that 100 are still queued when the last reminder has been timed. */
const SCRIPTS = 200

function makeTree(root: string): void {
  for (let folder = 0; folder < 100; folder++) {
    mkdirSync(join(root, `${folder}`), { recursive: true })
    for (let file = 0; file < 100; file++) writeFileSync(join(root, `${folder}`, `${file}`), randomBytes(file * 400))
  }
}

export function measure(): Promise<Row[]> {
  const scripts = Array.from({ length: SCRIPTS }, (_, index): JobInput => ({
    name: `Script ${index}`,
    schedule: { kind: 'manual' },
    action: { kind: 'script', command: 'seq 20000; sleep 0.4' },
  }))
  return withProduct([reminder(0, { kind: 'cron', expression: '* * * * * *' }), ...scripts], async (product) => {
    const [source, destination] = [join(product.folder, 'source'), join(product.folder, 'drive')]
    makeTree(source)
    mkdirSync(destination)
    const action = { kind: 'backup', sources: [source], destination }
    const { idleMs, loadedMs, waitingCount } = await trial(product, 'remindersUnderLoad', {
      backup: { name: 'Backup', schedule: { kind: 'manual' }, action, priority: 100 },
      scripts: scripts.map(({ name }) => name),
      seconds: 8,
    })
    if (waitingCount < 100) throw new Error(`Only ${waitingCount} scripts were still queued.`)
    const summary = (values: number[]): string =>
      `median ${median(values)} ms, worst ${figure(Math.max(...values), 'ms')}`
    return [
      {
        work: "A reminder's lateness while a backup runs and over 100 scripts are queued",
        ours: summary(loadedMs),
        peer: `idle engine: ${summary(idleMs)}`,
        target: 'within 50 ms',
        met: Math.max(...loadedMs) <= Math.max(...idleMs) + 50,
      },
    ]
  })
}
