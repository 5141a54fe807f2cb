import { readFileSync, statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { serveHelper } from '../../main/system/helper-main'
import type { HelperCall } from '../../main/system/helper-protocol'
import { InvalidInput } from '../../shared/problem'

const functions = {
  pid: () => process.pid,
  echo: (input: unknown) => input,
  read: (path: string) => readFileSync(path),
  stat: (path: string) => statSync(path).size,
  refuse() {
    throw new InvalidInput('No such day.', 'schedule.at')
  },
  spin(_: undefined, { emit }: HelperCall<number>) {
    emit(process.pid)
    for (;;);
  },
  async tidy(_: undefined, { emit, signal }: HelperCall<string>) {
    emit('started')
    await sleep(60_000, undefined, { signal }).catch(() => {})
    return 'tidied up'
  },
  hoard() {
    for (const kept = []; ;) kept.push(new Array(100_000).fill(1.5))
  },
  throwLater: () => new Promise(() => setTimeout(() => JSON.parse('{'))),
}
export type SampleFunctions = typeof functions
serveHelper(functions)
