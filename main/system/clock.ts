import { uptime } from 'node:os'
import { SECOND_MS } from '../../shared/duration'

export interface Clock {
  wallMs(): number
  /** Goes on during sleep and ignores clock changes, which is how the two are told apart. */
  monotonicMs(): number
  /** There is one timer: setting it replaces the last. */
  setTimer(delayMs: number, wake: () => void): void
  clearTimer(): void
}

export function systemClock(): Clock {
  let timer: NodeJS.Timeout | undefined
  return {
    wallMs: () => Date.now(),
    monotonicMs: () => uptime() * SECOND_MS,
    setTimer(delayMs, wake) {
      clearTimeout(timer)
      timer = setTimeout(wake, delayMs)
    },
    clearTimer: () => clearTimeout(timer),
  }
}
