// The inside of a helper process. helper-process.ts is the outside.
import { Worker } from 'node:worker_threads'
import { packError, type FromHelper, type HelperFunctions, type ToHelper } from './helper-protocol'
import { HAS_PROCESS_GROUPS } from './programs'

/**
 * The parent holds the other end of standard input, which closes however the parent ends. A thread of its own
 * watches it, because the main thread may be busy or stuck. The signal also reaches programs that the helper started.
 */
const END_WITH_PARENT = `
  const end = () => process.kill(${HAS_PROCESS_GROUPS ? -process.pid : process.pid}, 'SIGKILL')
  new (require('node:net').Socket)({ fd: 0, writable: false }).on('error', end).on('close', end).resume()`

function send(message: FromHelper): void {
  process.send?.(message, undefined, undefined, () => {})
}

/** Makes this process answer calls to these functions. It is the last line of every NAME.helper.ts. */
export function serveHelper(functions: HelperFunctions): void {
  let current: AbortController | undefined
  let listener: ((told: never) => void) | undefined

  async function answer(name: string, input: unknown): Promise<void> {
    const { signal } = (current = new AbortController())
    try {
      const perform = functions[name] as HelperFunctions[string]
      send({
        value: await perform(input as never, {
          signal,
          emit: (event) => send({ event }),
          listen: (given) => (listener = given),
        }),
      })
    } catch (error) {
      send({ error: packError(error) })
    }
  }

  new Worker(END_WITH_PARENT, { eval: true, execArgv: [] })
  // A service manager signals every process at once. The parent then decides how the work here ends.
  process.on('SIGTERM', () => {})
  process.on('uncaughtException', (error) => send({ error: packError(error), isFatal: true }))
  process.on('message', (message: ToHelper) => {
    if ('abort' in message) current?.abort()
    else if ('told' in message) listener?.(message.told as never)
    else void answer(message.name, message.input)
  })
  send({ ready: true })
}
