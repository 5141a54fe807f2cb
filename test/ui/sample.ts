// A month in the life of a laptop: nights asleep, holidays switched off, failures, and a backup that waits for its drive.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../shared/duration'
import type { Run } from '../../shared/run'
import { Past } from './past'
import { SAMPLE_JOBS } from './sample-jobs'

export const SAMPLE_ZONE = 'Europe/Berlin'
export const SAMPLE_NOW_MS = Date.parse('2027-01-13T14:00+01:00')

const TODAY_MS = SAMPLE_NOW_MS - 14 * HOUR_MS
const DAYS = 30
const TYPICAL_SECONDS: Record<string, number> = {
  mirror: 95,
  transcode: 780,
  'dump-db': 140,
  index: 420,
  Documents: 70,
}

const FAILED_REPORT = String.raw`\033[1mBuilding the status report\033[0m\n  \033[32m✓\033[0m 42 issues read\n  \033[32m✓\033[0m 7 charts drawn\n  \033[33m!\033[0m 2 issues have no owner\n\033[1mUploading\033[0m report-2027-01-13.pdf (1.8 MB)\n  \033[31merror:\033[0m the server answered 401 Unauthorized\n  \033[31merror:\033[0m the access token expired on 12 January\n`

/** Each sample script waits until the story has written what it is to print and how it is to end. */
const PROGRAM = '#!/bin/sh\nuntil [ -e ~/.story/$TICKWHEEL_RUN ]; do sleep 0.01; done\n. ~/.story/$TICKWHEEL_RUN\n'

function furnish(folder: string): void {
  for (const name of ['bin', '.story', 'Documents', 'Pictures', 'Volumes/Archive', 'Volumes/Studio'])
    mkdirSync(join(folder, name), { recursive: true })
  writeFileSync(join(folder, 'Pictures/harbour.jpg'), 'a picture')
  writeFileSync(join(folder, 'Documents/budget.ods'), 'a sheet')
  for (const { id, action } of SAMPLE_JOBS)
    if (action.kind === 'script') writeFileSync(join(folder, 'bin', id!), PROGRAM, { mode: 0o755 })
}

/** Lives the month in `folder`, which becomes this process's home folder, and leaves the service running. */
export async function liveSampleMonth(folder: string): Promise<Past> {
  Object.assign(process.env, { HOME: folder, SHELL: '/bin/sh' })
  furnish(folder)
  const past = new Past(join(folder, 'data'), SAMPLE_ZONE, TODAY_MS - DAYS * DAY_MS + 7 * HOUR_MS)

  past.onStart = (run: Run) => {
    if (run.jobId === 'transcode' && run.due > TODAY_MS) return false
    const chance = Math.abs(Math.sin(run.due / MINUTE_MS) * 1e4) % 1
    past.advance(past.nowMs + Math.round((TYPICAL_SECONDS[run.jobId] ?? 8) * (0.6 + chance * 0.7) * SECOND_MS))
    let ending = 'echo Done.'
    if (run.jobId === 'publish-report' && run.due > TODAY_MS) ending = `printf '${FAILED_REPORT}'; exit 1`
    if (['mirror', 'podcasts'].includes(run.jobId) && chance > 0.87 && run.due < TODAY_MS - DAY_MS)
      ending = 'echo "Connection reset by peer" >&2; exit 1'
    writeFileSync(join(folder, '.story/next'), ending)
    renameSync(join(folder, '.story/next'), join(folder, '.story', run.id))
  }

  await past.open()
  await past.call('exclusions.put', { set: { name: 'Holidays', dates: ['12-24..12-26', '01-01', '2027-01-15'] } })
  for (const job of SAMPLE_JOBS) await past.call('jobs.save', { job })

  for (let day = -DAYS; day < 0; day++) {
    const at = (hours: number): number => TODAY_MS + day * DAY_MS + hours * HOUR_MS
    writeFileSync(join(folder, `Documents/notes ${-day}.txt`), 'Notes\n'.repeat(-day * 900))
    await past.live(at(22.5 + (day % 3) * 0.4))
    await past.call('inbox.done', {})
    if (day === -20) await past.quit(at(24 * 3 + 9))
    else if (day === -2) await past.quit(at(24 + 7.25))
    else if (past.nowMs < at(24)) past.sleep(at(24 + 7.5 + (day % 2) * 0.2))
  }

  renameSync(join(folder, 'Volumes/Archive'), join(folder, 'Volumes/unplugged'))
  await past.live(SAMPLE_NOW_MS - 30 * MINUTE_MS)
  await past.call('inbox.done', {})
  await past.call('jobs.skip', { job: 'Stand up and stretch' })
  await past.call('jobs.pause', { jobs: ['podcasts'], until: TODAY_MS + DAY_MS + 9 * HOUR_MS })
  await past.live(SAMPLE_NOW_MS)
  return past
}
