import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { iso, World } from '../support/world'
import { calendar } from '../transfer/calendars'
import { calendarServer } from './server'

export async function serving(...events: string[]) {
  const feed = await calendarServer(calendar(...events))
  onTestFinished(feed.close)
  return feed
}

/** A running engine, at 13:00 UTC, that subscribes to these events as "Work". */
export async function subscribed(events: string[], options = {}) {
  const world = await World.start()
  world.settlesAtEachWake = true
  const feed = await serving(...events)
  await world.call('calendars.add', { name: 'Work', url: feed.url, ...options })
  const refresh = (more = {}) => world.call('calendars.refresh', { calendar: options.name ?? 'Work', ...more })
  const publish = (...changed: string[]) => {
    feed.body = calendar(...changed)
    return refresh()
  }
  return { world, feed, refresh, publish }
}

/** "Standup 13:50", in UTC, for each time that a reminder rang. */
export const rung = (world: World): string[] =>
  world
    .records()
    .filter(({ outcome, isAhead }) => outcome === 'succeeded' && !isAhead)
    .map(({ jobName, due }) => `${jobName} ${iso(due).slice(11, -1)}`)

export const coming = async (world: World) => (await world.call('upcoming.list', { limit: 100 })).slots

/** Each file of the folder, with what tells that it was written. */
export function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => ({ name, stats: statSync(join(folder, name)) }))
    .filter(({ stats }) => stats.isFile())
    .map(({ name, stats }) => ({
      name,
      version: `${stats.ino} ${stats.mtimeMs}`,
      text: readFileSync(join(folder, name), 'utf8'),
    }))
}
