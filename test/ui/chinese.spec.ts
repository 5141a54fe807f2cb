import { expect, test } from './fixtures'
import { cron, reminder } from './jobs'

test.use({ locale: 'zh-CN' })

test('a Chinese line is added in the Chinese window, and the language can be changed there', async ({ page, open }) => {
  await open('#/today')
  await page.getByLabel('用一句话添加提醒或命令').fill('每天早上8点吃药')
  await expect(page.getByText('提醒 · 每天 08:00')).toBeVisible()
  await page.keyboard.press('Enter')
  await expect(page.getByText('已添加吃药')).toBeVisible()
  await open('#/settings')
  await page.getByLabel('语言').selectOption({ label: 'English' })
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Settings')
})

const FIELDS = ':is(input:is(:not([type]), [type=text], [type=search]), textarea):visible'

for (const [route, button] of [
  ['today'],
  ['jobs'],
  ['history'],
  ['timeline'],
  ['new'],
  ['today', '前往…'],
  ['settings', '新建假期表'],
  ['settings', '添加方式'],
  ['backups', '从驱动器恢复…'],
])
  test(`Enter and Escape do nothing while composing in ${route} ${button ?? ''}`, async ({ page, engine, open }) => {
    await engine.call('jobs.save', { job: reminder('kai', cron('0 9 * * *')) })
    const devtools = await page.context().newCDPSession(page)
    await open(`#/${route}`)
    if (button) await page.getByRole('button', { name: button }).first().click()
    const inDialog = button !== undefined || route === 'new'
    const fields = page.getByRole(inDialog ? 'dialog' : 'main').locator(FIELDS)
    await fields.first().waitFor()
    await page.evaluate(() => {
      for (const type of ['submit', 'cancel', 'click'])
        addEventListener(type, () => (document.body.dataset.acted = type), true)
    })
    for (const field of await fields.all()) {
      await field.focus()
      for (const key of ['Enter', 'Escape']) {
        await devtools.send('Input.imeSetComposition', { text: 'kai', selectionStart: 3, selectionEnd: 3 })
        await page.keyboard.press(key)
        await expect(field).toBeFocused()
        await expect(field).toHaveValue(/kai$/)
      }
    }
    await expect(page.locator('body')).not.toHaveAttribute('data-acted')
    await expect(page.getByRole('dialog')).toHaveCount(inDialog ? 1 : 0)
  })
