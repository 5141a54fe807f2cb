// A job that goes on with a backup that was found on a drive or server.
import { hostname } from 'node:os'
import { dirname } from 'node:path'
import { withLoginApart, type BackupAction } from '../../../shared/actions/backup'
import type { Input, Result } from '../../../shared/api'
import { t } from '../../../shared/messages/say'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { Context } from '../context'
import { snapshotsOf } from './read'
import { isBackup, targetOf } from './target'

const HOME_FOLDER = /^(?:\/root|\/(?:home|Users)\/[^/]+|[A-Za-z]:\\Users\\[^\\]+)(?=$|[\\/])/

/** What was in a home folder on another computer belongs in the home folder on this one. */
function sourceHere(path: string, host: string): string {
  return host !== hostname() && HOME_FOLDER.test(path) ? path.replace(HOME_FOLDER, '~').replaceAll('\\', '/') : path
}

export async function draftFrom(context: Context, input: Input<'backups.draft'>): Promise<Result<'backups.draft'>> {
  const { target, env, snapshot: wanted } = input
  const all = await snapshotsOf(await targetOf(context, input), { signal: context.closing })
  const chosen = all.filter(({ name, path }) => wanted === undefined || wanted === name || wanted === path)
  const [snapshot] = chosen
  if (!snapshot)
    throw new InvalidInput(
      wanted
        ? msg('There is no snapshot "{wanted}".', { wanted })
        : msg('There are no snapshots in {location}.', { location: target }),
      'snapshot',
    )
  if (chosen.some(({ series }) => series !== snapshot.series))
    throw new InvalidInput(msg('Several backups are here. Name a snapshot of the one that you mean.'), 'snapshot')

  const { form, path, series, jobName, host, isHandMade } = snapshot
  const sources = snapshot.sources.map((source) => sourceHere(source, host))
  const action: BackupAction =
    form === 'repository'
      ? withLoginApart({ kind: 'backup', sources, destination: target, engine: 'restic', env })
      : { kind: 'backup', sources, destination: dirname(dirname(path)) }
  const name = isHandMade ? t('Backup of {host}', { host }) : jobName
  if ([...context.catalog.jobs.values()].some((stored) => isBackup(stored) && stored.job.name === name))
    throw new InvalidInput(msg('There is already a backup named {name}.', { name }))
  const job = { name, schedule: { kind: 'cron', expression: '30 2 * * *' }, action } as const
  return { job, series: isHandMade ? undefined : series }
}
