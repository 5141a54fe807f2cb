// A job that goes on with a backup that was found on a drive or server.
import { hostname } from 'node:os'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  DEFAULT_KEEP,
  MOST_KEPT,
  withLoginApart,
  type BackupAction,
  type Settings,
} from '../../../shared/actions/backup'
import type { Input, Result } from '../../../shared/api'
import { t } from '../../../shared/messages/say'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { Context } from '../context'
import { snapshotsOf } from './read'
import { isBackup, targetOf } from './target'

const HOME_FOLDER = /^(?:\/root|\/(?:home|Users)\/[^/]+|[A-Za-z]:\\Users\\[^\\]+)(?=$|[\\/])/

/** What was in a home folder on another computer belongs in the home folder on this one. */
function pathHere(path: string, host: string): string {
  return host !== hostname() && HOME_FOLDER.test(path) ? path.replace(HOME_FOLDER, '~').replaceAll('\\', '/') : path
}

/** Where the drive does not tell what the earlier job kept, this one removes nothing until the user gives it rules. */
function carriedOver(
  settings: Settings | undefined,
  host: string,
): Pick<BackupAction, 'keep' | 'exclude' | 'excludeCaches'> {
  const { keep = { last: MOST_KEPT }, exclude = [], excludeCaches } = settings ?? {}
  return {
    ...(!isDeepStrictEqual(keep, DEFAULT_KEEP) && { keep }),
    ...(exclude.length > 0 && { exclude: exclude.map((pattern) => pathHere(pattern, host)) }),
    ...(excludeCaches && { excludeCaches }),
  }
}

function unknownsIn(settings: Settings | undefined): Text[] {
  const keep = msg(
    'The backup does not tell how long its snapshots were to stay, so this job keeps every snapshot until you give it other rules.',
  )
  const exclude = msg('The backup does not tell which files were left out, so set any exclusions again.')
  return [...(settings ? [] : [keep]), ...(settings?.exclude ? [] : [exclude])]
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
  const sources = snapshot.sources.map((source) => pathHere(source, host))
  const settings = all.find((each) => each.series === series)?.settings
  // Snapshots that restic made by itself stay foreign, so the job's rules cannot touch them.
  const common = { kind: 'backup', sources, ...(!isHandMade && carriedOver(settings, host)) } as const
  const action: BackupAction =
    form === 'repository'
      ? withLoginApart({ ...common, destination: target, engine: 'restic', env })
      : { ...common, destination: dirname(dirname(path)) }
  const name = isHandMade ? t('Backup of {host}', { host }) : jobName
  if ([...context.catalog.jobs.values()].some((stored) => isBackup(stored) && stored.job.name === name))
    throw new InvalidInput(msg('There is already a backup named {name}.', { name }))
  const job = { name, schedule: { kind: 'cron', expression: '30 2 * * *' }, action } as const
  return isHandMade ? { job, notes: [] } : { job, series, notes: unknownsIn(settings) }
}
