import { expect, test } from '@playwright/test'
import { Desktop, nodeCommand } from './app'

let desktop: Desktop
test.beforeEach(() => void (desktop = new Desktop()))
test.afterEach(() => desktop.dispose())

test('the app attaches to a running serve, and takes over when that ends', async () => {
  const serve = await desktop.product.serve()
  await desktop.launch('--hidden')

  await desktop.addSoon('From serve', { kind: 'reminder' })
  const page = await desktop.page(/#\/reminders/)
  await expect(page.getByRole('heading', { name: 'From serve' })).toBeVisible()

  await serve.stop('SIGKILL')
  await desktop.engineRuns()
  await desktop.addSoon('From the app', { kind: 'script', command: nodeCommand('0') })
  await expect.poll(() => desktop.outcomes()).toContain('From the app: succeeded')

  // The window that was open all along now speaks to the app's own engine.
  await page
    .getByRole('button', { name: 'Done' })
    .click({ noWaitAfter: true })
    .catch((error) => {
      if (!page.isClosed()) throw error
    })
  await expect.poll(async () => (await desktop.call('inbox.list', {})).total).toBe(0)
  await expect.poll(() => desktop.windows()).toEqual([])
  expect(await desktop.terminate()).toBe(0)
  expect(desktop.faults).toEqual([])
})
