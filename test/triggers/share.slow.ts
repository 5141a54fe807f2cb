import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { WatchedFolder } from '../../main/triggers/change/watched-folder'
import { scratchFolder } from '../script/rig'
import { canMount, share } from '../script/share'

test.runIf(canMount)('a share is looked at again, since it tells nothing of what another computer writes', async () => {
  const { source, point } = await share()
  const home = scratchFolder()
  const folder = new WatchedFolder({ path: point, seenFile: join(home, 'seen'), home }, Date.now() + 1, () => {})
  const look = () => (folder.refresh(), folder.takeChanges(Infinity))
  expect([look(), folder.state]).toEqual([{ changed: [], removed: [], hasLostOthers: false }, 'partly-watched'])
  writeFileSync(join(source, 'scan.pdf'), 'text')
  expect(look().changed).toEqual([join(point, 'scan.pdf')])
  rmSync(join(source, 'tool'))
  expect(look()).toEqual({ changed: [], removed: [], hasLostOthers: true })
})
