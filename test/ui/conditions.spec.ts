import { canMockBus, privateBus } from '../system/bus'
import { button, editor, fill, unfold } from './editor-page'
import { expect, test } from './fixtures'

const script = { kind: 'script', command: 'true' } as const

test('a ping address is hidden once saved, stays through an edit, and can be removed', async ({
  page,
  engine,
  open,
}) => {
  const job = { name: 'Dump', schedule: { kind: 'manual' }, action: script, ping: 'http://127.0.0.1:1/hidden' } as const
  const { secretVersions } = (await engine.call('jobs.save', { job })).job.state
  const edit = async (change: () => Promise<unknown>) => {
    await page.getByRole('button', { name: 'Dump', exact: true }).click()
    await unfold(page, 'More options')
    await change()
    await button(page, 'Save').click()
    await expect(editor(page)).toBeHidden()
    return engine.call('jobs.get', { job: 'Dump' })
  }
  await open('#/jobs')
  const kept = await edit(async () => {
    await expect(page.getByLabel('Address to ping')).toHaveAttribute('placeholder', 'Unchanged')
    await fill(page, { 'Command before each run': 'echo first' })
  })
  expect(kept).toMatchObject({ runBefore: 'echo first', ping: null, state: { secretVersions } })
  const removed = await edit(() => button(page, 'Remove').click())
  expect([removed.ping, removed.state.secretVersions]).toEqual([undefined, undefined])
})

test('conditions that this system cannot measure are not offered', async ({ page, engine, open }) => {
  await engine.call('jobs.save', { job: { name: 'Sync', schedule: { kind: 'manual' }, action: script } })
  await open('#/jobs')
  await page.getByRole('button', { name: 'Sync', exact: true }).click()
  await unfold(page, 'Conditions')
  await expect(editor(page).getByText('On mains power')).toBeVisible()
  await expect(editor(page).getByText(/metered|Wi-Fi/)).toHaveCount(0)
})

test('Run now asks before it passes over a condition that was set in the editor', async ({ page, product }) => {
  test.skip(!canMockBus, 'It needs python3-dbusmock.')
  const bus = await privateBus('networkmanager')
  try {
    bus.setMetered(1)
    const engine = await product.serve([], { env: bus.env })
    await engine.call('jobs.save', { job: { name: 'Sync', schedule: { kind: 'manual' }, action: script } })
    await page.goto(`${engine.url}#/jobs`)
    await page.getByRole('button', { name: 'Sync', exact: true }).click()
    await unfold(page, 'Conditions')
    await editor(page).getByRole('switch', { name: 'The connection is not metered' }).click()
    await fill(page, { 'On one of these Wi-Fi networks': 'Home\nOffice, 2nd floor' })
    await button(page, 'Save').click()
    await expect(editor(page)).toBeHidden()
    const { conditions } = await engine.call('jobs.get', { job: 'Sync' })
    expect(conditions).toEqual({ unmetered: true, wifi: ['Home', 'Office, 2nd floor'] })

    const question = page.getByRole('dialog', { name: 'Run it anyway?' })
    const runs = async () => (await engine.call('history.list', {})).runs
    for (const answer of ['Cancel', 'Run anyway']) {
      expect(await runs()).toEqual([])
      await page
        .getByRole('button', { name: /^Run .*now$/ })
        .first()
        .click()
      await expect(question).toContainText('an unmetered connection')
      await question.getByRole('button', { name: answer }).click()
    }
    await expect.poll(runs).toMatchObject([{ outcome: 'succeeded' }])
  } finally {
    bus.close()
  }
})
