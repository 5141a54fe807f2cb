import { Menu } from 'electron'
import { expect, test, vi } from 'vitest'
import { setApplicationMenu } from '../../main/desktop/application-menu'

vi.mock('electron', () => ({
  app: { name: 'Tickwheel', getVersion: () => '1', setAboutPanelOptions() {} },
  Menu: { buildFromTemplate: (template) => template, setApplicationMenu: vi.fn() },
}))

test.each([
  [true, ['New Reminder…', 'Reminders']],
  [false, ['New Job…', 'Jobs']],
])('the menu names what the list holds (only reminders: %s)', (onlyReminders, wanted) => {
  setApplicationMenu({}, onlyReminders)
  const [menus] = vi.mocked(Menu.setApplicationMenu).mock.lastCall
  const labels = menus.flatMap(({ submenu }) => submenu).map(({ label = '' }) => label)
  expect(labels.filter((label) => /job|reminder/i.test(label))).toEqual(wanted)
})
