import AxeBuilder from '@axe-core/playwright'
import { test as base, expect, type Page } from '@playwright/test'
import { Product, type Served } from '../support/product'

export { expect }

export const ZONE = 'Europe/Berlin'

/** Text that would show, or break the page, if it were ever read as markup. */
export const MARKUP = '<b id="injected">bold</b> & <img src="x"> $(x)'

/**
 * `product` is a scratch installation and `engine` its running `tickwheel serve`; `open('#/jobs')` shows a route.
 * Any uncaught error in the page, or breach of the content policy, fails the test.
 */
export const test = base.extend<{ product: Product; engine: Served; open: (route?: string) => Promise<void> }>({
  locale: 'en-GB',
  timezoneId: ZONE,
  viewport: { width: 1120, height: 760 },
  contextOptions: { reducedMotion: 'reduce' },
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  product: async ({}, use) => {
    const product = new Product({ TZ: ZONE })
    await use(product)
    await product.dispose()
  },
  engine: async ({ product }, use) => use(await product.serve()),
  open: async ({ page, engine }, use) => use(async (route = '') => void (await page.goto(engine.url + route))),
  page: async ({ page }, use) => {
    const faults: string[] = []
    page.on('pageerror', (error) => faults.push(error.stack ?? error.message))
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()))
    await use(page)
    expect(faults).toEqual([])
  },
})

/** Runs axe on what is shown, in both themes. Only colours differ between them, so dark is checked for contrast. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'], preload: false })
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze()
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`))
    expect(serious, `axe, ${colorScheme} theme`).toEqual([])
  }
}
