import { defineConfig } from '@playwright/test'
import which from 'which'

// No test may touch the keyring of whoever runs it.
process.env.TICKWHEEL_KEYRING = 'off'

const chromium = ['chromium', 'chromium-browser', 'google-chrome'].map((name) => which.sync(name, { nothrow: true }))

export default defineConfig({
  workers: 2,
  reporter: 'list',
  forbidOnly: Boolean(process.env.CI),
  projects: [
    {
      name: 'ui',
      testDir: 'test/ui',
      testMatch: '*.spec.ts',
      timeout: 90_000,
      expect: { timeout: 15_000 },
      use: { launchOptions: { executablePath: chromium.find(Boolean) ?? undefined } },
    },
    // Generous, because Electron may be running under an emulator.
    {
      name: 'desktop',
      testDir: 'test/desktop',
      // There is one pointer and one keyboard.
      workers: 1,
      testMatch: '*.spec.ts',
      timeout: 900_000,
      expect: { timeout: 240_000 },
    },
  ],
})
