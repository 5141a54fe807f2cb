import { NTFY, startNtfy } from '../channels/ntfy-server'
import { expect, expectAccessible, test } from './fixtures'

test('a phone is set up, covered and removed', async ({ page, engine, open }, { outputDir }) => {
  test.skip(!NTFY, 'It needs an ntfy server.')
  const ntfy = await startNtfy()
  try {
    const schedule = { kind: 'once', at: new Date(Date.now() + 3_600_000).toISOString() } as const
    await engine.call('jobs.save', { job: { name: 'Pill', schedule, action: { kind: 'reminder' } } })
    await open('#/settings')
    await page.getByRole('button', { name: 'Ring on my phone' }).click()
    const dialog = page.getByRole('dialog')
    await expect(dialog).toContainText('go to ntfy.sh')
    await expect(dialog.getByRole('img', { name: 'Code to scan' })).toBeVisible()
    await expectAccessible(page)
    await page.screenshot({ path: `${outputDir}/phone-start.png` })

    await dialog.getByRole('button', { name: 'Use my own server' }).click()
    await dialog.getByLabel('Server').fill(ntfy.origin)
    // Nothing may be pressed while the dialog still names the public server.
    await expect(dialog).toContainText(`go to ${new URL(ntfy.origin).host}`)
    const topic = await dialog.getByRole('code').innerText()
    expect(await ntfy.events('&sched=1', topic)).toEqual([])

    await ntfy.stop()
    await dialog.getByRole('button', { name: 'Turn on and send a test' }).click()
    await expect(dialog.getByRole('alert')).toContainText('could not be reached')
    expect(await engine.call('channels.list', {})).toEqual([])
    await dialog.getByRole('radio', { name: 'iPhone' }).click()
    await page.screenshot({ path: `${outputDir}/phone-own.png` })
    await ntfy.start()
    await dialog.getByRole('button', { name: 'Turn on and send a test' }).click()
    await expect(dialog.getByRole('status')).toContainText('It is on')
    expect(await ntfy.rung(topic)).toMatchObject([{ title: 'Test from Tickwheel' }])
    await expect.poll(() => ntfy.waiting(topic)).toMatchObject([{ title: 'Pill' }])
    await page.screenshot({ path: `${outputDir}/phone-on.png` })

    await dialog.getByRole('button', { name: 'Finish' }).click()
    await expect(page.getByText('Rings without this computer until')).toBeVisible()
    await page.screenshot({ path: `${outputDir}/phone-settings.png` })
    await page.getByRole('button', { name: 'Delete Phone' }).click()
    await dialog.getByRole('button', { name: 'Delete' }).click()
    await expect(page.getByRole('button', { name: 'Ring on my phone' })).toBeVisible()
    expect(await ntfy.waiting(topic)).toEqual([])
  } finally {
    await ntfy.dispose()
  }
})
