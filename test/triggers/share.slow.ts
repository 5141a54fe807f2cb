import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { WatchedFolder } from '../../main/triggers/change/watched-folder'
import { scratchFolder } from '../script/rig'
import { canMount, share } from '../script/share'
import { until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'

test.runIf(canMount)('a share is looked at again, since it tells nothing of what another computer writes', async () => {
  const { source, point } = await share()
  const home = scratchFolder()
  const folder = new WatchedFolder({ path: point, seenFile: join(home, 'seen'), home }, Date.now() + 1, {
    onActivity() {},
    onBusy() {},
  })
  onTestFinished(() => folder.close())
  const look = () => (folder.refresh(), folder.takeChanges(Infinity))
  expect([look(), folder.state]).toEqual([{ changed: [], removed: [], hasLostOthers: false }, 'partly-watched'])
  writeFileSync(join(source, 'scan.pdf'), 'text')
  expect(look().changed).toEqual([join(point, 'scan.pdf')])
  rmSync(join(source, 'tool'))
  expect(look()).toEqual({ changed: [], removed: [], hasLostOthers: true })
})

test.runIf(canMount)('jobs on one disk share a process, and a dead share stalls none of them', async () => {
  const { point, hang, resume } = await share()
  const product = scratchProduct()
  const at = (name) => join(product.folder, name)
  let served = await product.serve()
  const helpers = () =>
    readFileSync(`/proc/${served.child.pid}/task/${served.child.pid}/children`, 'utf8')
      .split(' ')
      .filter((pid) => pid && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('change.helper'))
  const watch = (name, folder) => {
    const action = { kind: 'script', command: `touch ${name}.ran`, cwd: product.folder, shell: '/bin/sh' }
    return served.call('jobs.save', {
      job: { name, schedule: { kind: 'change', folders: [folder], settle: '0s' }, action },
    })
  }
  const fires = async (name, folder = at(name)) => {
    rmSync(at(`${name}.ran`), { force: true })
    writeFileSync(join(folder, String(Math.random())), 'text')
    await until(() => existsSync(at(`${name}.ran`)))
  }
  for (const name of ['a', 'b', 'c']) {
    mkdirSync(at(name))
    await watch(name, at(name))
  }
  await served.call('jobs.remove', { jobs: ['c'] })
  await fires('a')
  await fires('b')
  expect(helpers()).toHaveLength(1)

  // The link hides where it leads, so its job starts among those of the disk.
  symlinkSync(point, at('link'))
  await watch('linked', at('link'))
  await watch('share', point)
  await served.stop()
  hang()
  served = await product.serve()
  await fires('a')
  await fires('b')
  resume()
  await fires('linked', point)
  await fires('share', point)
})
