import { expect, expectAccessible, MARKUP, test } from './fixtures'
import { asImport, cron, reminder, script } from './jobs'

test('the agenda says what is unusual about a slot, and skips one', async ({ page, engine, open }) => {
  const once = (at: string) => ({ schedule: { kind: 'once' as const, at } })
  const on = (date: string) => ({ startAt: date, endAt: date })
  await engine.call('exclusions.put', { set: { name: 'Holidays', dates: ['2090-01-03'] } })
  for (const job of [
    reminder(MARKUP, once('2090-01-02T09:00')),
    reminder('Daily', cron('0 9 * * *', { startAt: '2090-01-03', endAt: '2090-01-04', exclude: ['Holidays'] })),
    script('Every second', 'true', cron('* * * * * *', { dialect: 'spring', ...on('2090-01-05') })),
    reminder('Night', cron('30 2 * * *', on('2090-03-26'))),
  ])
    await engine.call('jobs.save', { job })
  await open('#/upcoming')

  const rows = page.getByRole('main').getByRole('listitem')
  await expect(rows).toHaveText([
    /09:00.*<b id="injected">/,
    /Daily.*Excluded by Holidays/,
    /Daily/,
    /Every second.*86,400 times, until 23:59/,
    /03:00.*Night.*02:30 does not exist/,
  ])
  await rows.first().getByRole('button', { name: 'Skip' }).click()
  await expect(rows.first()).toContainText('Skipped')
  await expectAccessible(page)
  await rows.first().getByRole('button', { name: 'Unskip' }).click()
  await expect(rows.first()).not.toContainText('Skipped')
  expect((await engine.call('jobs.get', { job: MARKUP })).state.next).toBe(Date.parse('2090-01-02T09:00+01:00'))
})

test('a sector of the dial and a day of the month open their jobs', async ({ page, engine, open }) => {
  // Hours that are well ahead, whenever this runs.
  const [first, second] = [4, 8].map((hours) => new Date(Date.now() + hours * 3_600_000).getUTCHours())
  const daily = (name: string, hour: number) => reminder(name, cron(`10 ${hour} * * *`, { timeZone: 'UTC' }))
  await engine.call(
    'transfer.import',
    asImport([daily('Sooner', first), daily('Later', second), daily('Also later', second)]),
  )
  await open('#/upcoming?as=dial')

  const slots = page.getByRole('region', { name: 'Selected times' }).getByRole('listitem')
  await expect(page.getByText('3 in 24 hours')).toBeVisible()
  await expect(slots).toHaveText([/Sooner/])
  await page.getByRole('option', { name: /: 2 runs/ }).click()
  await expect(slots).toHaveText([/later/i, /later/i])
  await expectAccessible(page)
  await page.keyboard.press('ArrowRight')
  await expect(slots).toHaveText(['Nothing is due.'])

  await page.getByRole('radio', { name: 'Month' }).click()
  await expect(page.locator('th').first()).toHaveText('Mon')
  await page.getByRole('button', { name: 'Next month' }).click()
  await expect(page.getByRole('region', { name: 'Selected times' })).toContainText(/day\s*1 [A-Z]/)
  await page.getByRole('button', { name: / 15 .*: 3 runs/ }).click()
  await expect(slots).toHaveCount(3)
  await expect(page.getByRole('region', { name: 'Selected times' })).toContainText(/15 [A-Z]/)
  await expectAccessible(page)
})

test.describe('in the United States', () => {
  test.use({ locale: 'en-US' })

  test('the week starts on Sunday, and the clock has twelve hours', async ({ page, engine, open }) => {
    await engine.call('jobs.save', {
      job: reminder('Tea', cron('30 16 * * *', { allowedHours: { from: '9:00', to: '18:00' } })),
    })
    await open('#/upcoming')
    await expect(page.locator('time').first()).toHaveText(/^4:30\sPM$/)
    await page.getByRole('radio', { name: 'Month' }).click()
    await expect(page.locator('th').first()).toHaveText('Sun')
    await open('#/jobs')
    await expect(page.getByText(/Every day at 4:30\sPM/)).toBeVisible()
  })
})

test('the agenda says why a slot left a holiday, and lists what events start', async ({ page, engine, open }) => {
  await engine.call('exclusions.put', { set: { name: 'Holidays', dates: ['2090-01-03'] } })
  const limits = { startAt: '2090-01-01', endAt: '2090-01-31', exclude: ['Holidays'], onExcluded: 'after' }
  await engine.call('jobs.save', { job: reminder('Rent', cron('0 9 3 * *', limits)) })
  await engine.call('jobs.save', { job: script('Reconnect', 'true', { schedule: { kind: 'wake' } }) })
  await open('#/upcoming')
  await expect(page.getByRole('listitem').filter({ hasText: 'Rent' })).toContainText(/Moved from Tuesday.*Holidays/)
  await expect(page.getByRole('region', { name: 'When something happens' }).getByRole('listitem')).toHaveText([
    /Reconnect/,
  ])
})
