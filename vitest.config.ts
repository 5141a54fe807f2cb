import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** Tests spend much of their time waiting for processes, so more of them run at once than there are cores. */
const limits = { maxWorkers: Math.min(2 * availableParallelism(), 8), testTimeout: 60_000, hookTimeout: 60_000 }

const SUITES = {
  /** Needs nothing but Node. */
  test: { include: ['test/**/*.test.ts'], ...limits },
  /** Takes long, or needs other programs. */
  slow: { include: ['test/**/*.slow.ts'], ...limits, testTimeout: 180_000 },
  soak: { include: ['test/**/*.soak.ts'], testTimeout: 3_600_000, fileParallelism: false },
}

export default defineConfig(({ mode }) => ({
  test: {
    // No test may touch the keyring, or depend on the network and battery, of whoever runs it.
    env: { TICKWHEEL_KEYRING: 'off', DBUS_SYSTEM_BUS_ADDRESS: 'disabled:' },
    ...SUITES[mode as keyof typeof SUITES],
  },
}))
