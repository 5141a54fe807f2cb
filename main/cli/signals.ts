const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Calls the listener on Ctrl-C, `kill` or a closed terminal, in place of dying. Returns the function that ends this. */
export function onInterrupt(listener: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of ENDING_SIGNALS) process.on(signal, listener)
  return () => ENDING_SIGNALS.forEach((signal) => process.off(signal, listener))
}
