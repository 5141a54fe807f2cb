import { isatty } from 'node:tty'
import { SECOND_MS } from '../../shared/duration'

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
/** Longer than a script is given to end, so that an impatient second Ctrl-C leaves no process behind. */
const PATIENCE_MS = 10 * SECOND_MS

/**
 * Calls the listener on Ctrl-C, `kill` or a closed terminal, in place of dying. If winding up hangs, a later signal
 * ends the process. Returns the function that ends this.
 */
export function onInterrupt(listener: (signal: NodeJS.Signals) => void): () => void {
  const hasTerminal = process.stdout.isTTY || isatty(0) || isatty(2)
  let firstMs: number | undefined
  const handle = (signal: NodeJS.Signals): void => {
    // Node undoes the way `nohup` ignores this signal. What shows of it is that nothing is a terminal.
    if (signal === 'SIGHUP' && !hasTerminal) return
    firstMs ??= performance.now()
    if (performance.now() - firstMs > PATIENCE_MS) process.exit(1)
    listener(signal)
  }
  for (const signal of ENDING_SIGNALS) process.on(signal, handle)
  return () => ENDING_SIGNALS.forEach((signal) => process.off(signal, handle))
}
