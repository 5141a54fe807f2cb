import { defineConfig } from 'vitest/config'

export default defineConfig(({ mode }) => ({
  test:
    mode === 'soak'
      ? { include: ['test/**/*.soak.ts'], testTimeout: 3_600_000, fileParallelism: false }
      : { include: ['test/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000 },
}))
