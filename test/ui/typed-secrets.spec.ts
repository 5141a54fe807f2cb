import { button, chooseKind, field, fill, save, stored } from './editor-page'
import { expect, test } from './fixtures'

test('the editor offers to move a typed password to a variable', async ({ page, engine, open }) => {
  test.skip(process.platform === 'win32', 'Only the command of a POSIX shell is rewritten.')
  await open('#/new')
  await chooseKind(page, 'Script')
  await fill(page, { Name: 'Dump', Command: 'mysqldump -phunter2 app' })
  await expect(page.getByText('“hunter2” looks like a password')).toBeVisible()
  await button(page, 'Move to a variable').click()
  await expect(field(page, 'Command')).toHaveValue('mysqldump -p"$PASSWORD" app')
  await expect(page.getByText('looks like a password')).toBeHidden()
  await save(page)
  expect((await stored(engine, 'Dump')).action).toMatchObject({ env: { PASSWORD: null } })
})
