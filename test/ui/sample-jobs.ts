import type { JobInput } from '../../shared/job'

type More = Partial<JobInput>

const cron = (expression: string, more = {}): JobInput['schedule'] => ({ kind: 'cron', expression, ...more })
const once = (at: string): JobInput['schedule'] => ({ kind: 'once', at })

function script(name: string, program: string, schedule: JobInput['schedule'], more: More = {}): JobInput {
  return { id: program, name, schedule, action: { kind: 'script', command: `~/bin/${program}` }, ...more }
}

function reminder(name: string, schedule: JobInput['schedule'], message?: string, more: More = {}): JobInput {
  return { name, schedule, action: { kind: 'reminder', message }, ...more }
}

function backup(name: string, folder: string, drive: string, expression: string, more: More = {}): JobInput {
  const action = { kind: 'backup' as const, sources: [`~/${folder}`], destination: `~/Volumes/${drive}` }
  return { id: folder, name, schedule: cron(expression), action, tags: ['backup'], ...more }
}

const work = { tags: ['work'] }
const home = { tags: ['home'] }

/** What one person might have after a few months. The dates are around Wednesday 13 January 2027. */
export const SAMPLE_JOBS: JobInput[] = [
  backup('Back up Documents', 'Documents', 'Archive', '30 12 * * *', {
    conditions: { mainsPower: true },
    keepAwake: true,
  }),
  backup('Back up photos', 'Pictures', 'Studio', '0 20 * * 0', { overdueAfter: '30d' }),
  script('Sync notes', 'sync-notes', cron('10 */2 * * *'), { conditions: { network: true } }),
  script('Publish the status report', 'publish-report', cron('35 13 * * 1-5'), {
    ...work,
    retry: { times: 1, delay: '5m' },
  }),
  script('Mirror repositories', 'mirror', cron('20 8,12,16,20 * * *'), { ...work, timeout: '10m' }),
  script('Transcode new videos', 'transcode', cron('52 13 * * *'), home),
  script('Dump the staging database', 'dump-db', cron('30 2 * * *'), work),
  script('Upload the dump', 'upload-dump', { kind: 'after', job: 'dump-db' }, work),
  script('Renew certificates', 'renew-certs', cron('45 10 * * 1'), work),
  script('Tidy Downloads', 'tidy', cron('0 18 * * 5'), home),
  script('Watch disk space', 'disk', cron('5 10 * * *')),
  script('Fetch podcasts', 'podcasts', cron('40 7,19 * * *'), { ...home, missed: 'skip' }),
  script(
    'Rebuild the search index for the customer documentation portal and its translations',
    'index',
    cron('15 15 * * 2,4'),
    work,
  ),
  script('Update packages', 'update', cron('0 11 * * 6'), { enabled: false }),
  script('Deploy the site', 'deploy', { kind: 'manual' }, work),
  reminder('Stand up and stretch', cron('0 9,11,13,15,17 * * 1-5'), undefined, { lateLimit: '10m' }),
  reminder('Team stand-up', cron('25 9 * * 1-5', { exclude: ['Holidays'] }), 'Room 2, or the usual link', work),
  reminder('Send the timesheet', cron('30 16 * * 5'), undefined, work),
  reminder('Water the plants', cron('30 18 * * 3,6'), undefined, home),
  reminder('Pay the rent', cron('0 9 L * *'), undefined, home),
  reminder(
    'Put the bins out',
    { kind: 'recurrence', start: '2026-12-03T19:00', rule: 'FREQ=WEEKLY;INTERVAL=2;BYDAY=TH' },
    undefined,
    home,
  ),
  reminder('给妈妈打电话', cron('0 12 * * 0'), '问问春节的安排'),
  reminder('Call the dentist', once('2027-01-13T13:45'), 'Move the check-up to February'),
  reminder('Pick up the parcel', once('2027-01-13T16:45')),
  reminder('Renew the passport', once('2027-01-26T09:00')),
]
