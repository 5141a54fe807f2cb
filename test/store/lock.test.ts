import { expect, test } from 'vitest'
import { EngineRunning, Lock } from '../../main/store/lock'
import { World } from '../support/world'

test('brief holders take turns, and never two at once', async () => {
  const { home } = await World.start('read')
  let holders = 0
  const seen = await Promise.all(
    Array.from({ length: 8 }, async () => {
      const lock = new Lock(home, false)
      await lock.acquire()
      const together = ++holders
      await new Promise(setImmediate)
      holders--
      lock.release()
      return together
    }),
  )
  expect(seen).toEqual(Array(8).fill(1))
})

test('an engine refuses every other holder until it has closed', async () => {
  const world = await World.start()
  for (const forEngine of [true, false])
    await expect(new Lock(world.home, forEngine).acquire()).rejects.toThrow(EngineRunning)
  await world.quit()
  await expect(new Lock(world.home, true).acquire()).resolves.toBeUndefined()
})
