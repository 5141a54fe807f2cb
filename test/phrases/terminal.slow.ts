import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import which from 'which'
import { BUILT_COMMAND, until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'

test.runIf(which.sync('tmux', { nothrow: true }))(
  'a terminal is asked, and can answer with a number, Enter or another line',
  async () => {
    const product = scratchProduct()
    const env = { PATH: process.env.PATH, HOME: product.folder, TICKWHEEL_HOME: product.home, TICKWHEEL_KEYRING: 'off' }
    const tmux = (...args) =>
      spawnSync('tmux', ['-S', join(product.folder, 'tmux'), ...args], { env, encoding: 'utf8' }).stdout
    const type = async (text, expected) => {
      tmux('send-keys', '--', text, 'Enter')
      await until(() => expected.test(tmux('capture-pane', '-p')))
    }
    const add = `clear; '${process.execPath}' '${BUILT_COMMAND}' add`
    tmux('new-session', '-d', '-x', '200', 'sh')
    onTestFinished(() => void tmux('kill-server'))

    await type(`${add} anniversary 6 March at 8`, /every year\?[^]*Only once[^]*\[1\]/)
    await type('', /2 +In the evening +Every year on 6 March at 20:00\s+Choose/)
    await type('2', /Added anniversary/)
    await type(`${add} buy milk`, /No time yet\s+Choose/)
    await type('buy milk every friday 5pm', /Added buy milk/)
    await type(`${add.replace(/add$/, 'edit')} buy\\ milk --when 'every friday at 6'`, /2 +In the morning[^]*\[1\]/)
    await type('2', /06:00\s+Reminder/)
    await type(`${add.replace(/add$/, 'move')} buy\\ milk 2090-01-02 at 7`, /2 +In the evening[^]*\[1\]/)
    await type('2', /Moved[^]*19:00/)
    const schedules = (await product.json(['list'])).map(({ schedule }) => schedule.expression)
    expect(schedules.sort()).toEqual(['0 20 6 3 *', '0 6 * * 5'])
  },
)
