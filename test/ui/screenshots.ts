// Regenerates docs/images from the sample month: `npm run screenshots`. The sample's scripts need a POSIX shell.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Page } from '@playwright/test'
import { startWebHost } from '../../main/headless/web-host'
import { launchBrowser } from './browser'
import { liveSampleMonth, SAMPLE_NOW_MS, SAMPLE_ZONE } from './sample'

const inProject = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url))

const SHOTS: { name: string; route: string; dark?: boolean; prepare?: (page: Page) => Promise<void> }[] = [
  { name: 'today', route: 'today' },
  { name: 'dial', route: 'upcoming?as=dial', dark: true },
  {
    name: 'timeline',
    route: 'timeline',
    prepare: (page) =>
      page
        .getByRole('option', { name: /^Sync notes.*missed/ })
        .last()
        .click(),
  },
  { name: 'jobs', route: 'jobs', dark: true },
]

// Started first, since the sample takes over this process's home folder.
const browser = await launchBrowser(['--font-render-hinting=none'])
const folder = mkdtempSync(join(tmpdir(), 'tickwheel-sample-'))
try {
  const { service } = await liveSampleMonth(folder)
  const host = await startWebHost(inProject('dist/renderer'), 0)
  host.answerWith(service)
  try {
    for (const { name, route, dark, prepare } of SHOTS) {
      const page = await browser.newPage({
        viewport: { width: 1120, height: 760 },
        deviceScaleFactor: 1.5,
        locale: 'en-GB',
        timezoneId: SAMPLE_ZONE,
        colorScheme: dark ? 'dark' : 'light',
        reducedMotion: 'reduce',
      })
      await page.clock.setFixedTime(SAMPLE_NOW_MS)
      await page.goto(`${host.windowUrl}#/${route}`)
      await page.locator('main:has(h1):not(:has([aria-busy=true]))').waitFor()
      await prepare?.(page)
      await page.screenshot({ path: inProject(`docs/images/${name}.png`) })
      await page.close()
      console.log(`docs/images/${name}.png`)
    }
  } finally {
    host.close()
    await service.close()
  }
} finally {
  await browser.close()
  rmSync(folder, { recursive: true, force: true })
}
