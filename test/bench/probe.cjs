// Preloaded into a contestant's process, ours or a peer's. On SIGUSR2 it reports what the process has used.
let wakeUps = 0
const timers = new WeakSet()
if (process.env.BENCH_COUNT_TIMERS) {
  const hooks = process.getBuiltinModule('node:async_hooks')
  const init = (_id, type, _trigger, resource) => type === 'Timeout' && timers.add(resource)
  hooks.createHook({ init, before: () => (wakeUps += Number(timers.has(hooks.executionAsyncResource()))) }).enable()
}

process.on('SIGUSR2', () => {
  const { user, system } = process.cpuUsage()
  globalThis.gc?.()
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage()
  const usage = { cpuMs: (user + system) / 1000, heapMb: (heapUsed + arrayBuffers) / 1e6, rssMb: rss / 1e6, wakeUps }
  process.stderr.write(`usage ${JSON.stringify(usage)}\n`)
})
