import { defineConfig } from 'vitest/config'

export default defineConfig(({ mode }) => ({
  test: {
    // No test may touch the keyring of whoever runs it.
    env: { TICKWHEEL_KEYRING: 'off' },
    ...(mode === 'soak'
      ? { include: ['test/**/*.soak.ts'], testTimeout: 3_600_000, fileParallelism: false }
      : {
          include: [mode === 'slow' ? 'test/**/*.slow.ts' : 'test/**/*.test.ts'],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        }),
  },
}))
