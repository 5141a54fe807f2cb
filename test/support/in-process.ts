// Runs commands inside the test's own process, many times faster, for tests in which the process is not the point.
import { PassThrough, Readable } from 'node:stream'
import { onTestFinished, vi } from 'vitest'
import { runCommandLine } from '../../main/cli/program'
import { useLanguage } from '../../shared/messages/say'
import { Product, type Launch } from './product'

/** A process has one folder, one environment and one set of streams, so its commands take turns. */
let lastCommand: Promise<unknown> = Promise.resolve()

class InProcessProduct extends Product {
  override run(args: string[], launch: Launch = {}) {
    const ended = lastCommand.then(() => this.runHere(args, launch))
    lastCommand = ended.catch(() => {})
    return ended
  }

  private async runHere(args: string[], launch: Launch) {
    const output = { stdout: '', stderr: '' }
    const collecting = (name) => new PassThrough().setEncoding('utf8').on('data', (text) => (output[name] += text))
    const streams = {
      stdin: Readable.from([Buffer.from(launch.stdin ?? '')]),
      stdout: collecting('stdout'),
      stderr: collecting('stderr'),
    }
    const spies = Object.entries(streams).map(([name, stream]) =>
      vi.spyOn(process, name, 'get').mockReturnValue(stream),
    )
    for (const [name, value] of Object.entries(this.variables(launch))) vi.stubEnv(name, value)
    const folder = process.cwd()
    process.chdir(launch.cwd ?? this.folder)
    try {
      const status = await runCommandLine(args)
      return { status, ...output }
    } finally {
      process.chdir(folder)
      vi.unstubAllEnvs()
      for (const spy of spies) spy.mockRestore()
      await useLanguage('en')
    }
  }
}

/** As `scratchProduct`. Only `start` and `serve` make a process. */
export function inProcessProduct(env: Record<string, string> = {}): Product {
  const product = new InProcessProduct({ TZ: 'Europe/Berlin', ...env })
  onTestFinished(() => product.dispose())
  return product
}
