// The commands that answer what a backup asks: about its drive, a loss, room, unreadable paths or an earlier computer.
import type { Command } from 'commander'
import type { BackupAction } from '../../../../shared/actions/backup'
import { t } from '../../../../shared/messages/say'
import { list, msg } from '../../../../shared/messages/text'
import { Conflict } from '../../../../shared/problem'
import type { Change } from '../../../../shared/views'
import type { Cli } from '../../cli'
import { absolutePath, defineCommand } from '../../command'
import { confirm } from '../../confirm'
import { targetOf, type Target } from './target'

/** Makes a job from the backup in a folder or on a server, and gives it that backup's snapshots. */
async function continueWithNewJob(cli: Cli, source: Target['source'], snapshot: string | undefined): Promise<Change> {
  const { job, series, notes } = await cli.call('backups.draft', { ...source, snapshot })
  const { job: saved, summary } = await cli.call('jobs.save', { job })
  const continued =
    series === undefined ? undefined : await cli.call('backups.continue', { job: saved.id, from: series })
  const { sources } = job.action as BackupAction
  const what = msg('It backs up {sources}, every night at 02:30. Change that with "tickwheel edit".', {
    sources: list(sources),
  })
  return { summary, notes: [what, ...(continued ? [continued.summary] : []), ...notes] }
}

async function continueWithJob(cli: Cli, job: string, from: string | undefined, agreed?: boolean): Promise<Change> {
  try {
    return await cli.call('backups.continue', { job, from, agreed })
  } catch (error) {
    if (!(error instanceof Conflict)) throw error
    await confirm(error.text)
    return cli.call('backups.continue', { job, from, agreed: true })
  }
}

export function registerAnswers(program: Command, cli: Cli): void {
  defineCommand(
    program,
    'adopt-drive <job> [folder]',
    t('use the drive that is there now, in place of the one the job knew'),
    'tickwheel adopt-drive Documents',
    'tickwheel adopt-drive Documents --also /media/Offsite',
  )
    .option('--also', t('keep the drives it knew, and let this one take turns with them'))
    .option('--forget <label>', t('stop using this one of its drives'))
    .action(async (job: string, folder: string | undefined, { also, forget }) =>
      cli.printChange(
        await cli.call('jobs.adoptDrives', { job, also, forget, folder: folder && absolutePath(folder) }),
      ),
    )

  defineCommand(
    program,
    'release <job> [snapshot]',
    t('answer that a loss of files or of snapshots was meant'),
    'tickwheel release Documents',
  ).action(async (job: string, snapshot: string | undefined) =>
    cli.printChange(await cli.call('backups.release', { job, snapshot })),
  )

  defineCommand(
    program,
    'make-room <job>',
    t('remove the snapshots that the last backup asked about, when its drive was full'),
    'tickwheel make-room Documents',
  ).action(async (job: string) => cli.printChange(await cli.call('backups.makeRoom', { job })))

  defineCommand(
    program,
    'leave-out <job>',
    t('exclude what the last backup could not read'),
    'tickwheel leave-out Documents',
  ).action(async (job: string) => cli.printChange(await cli.call('backups.leaveOut', { job })))

  defineCommand(
    program,
    'continue <job>',
    t('take over the snapshots of an earlier computer; given a folder or repository, also make the job'),
    'tickwheel continue Documents',
    'tickwheel continue /media/Backup',
  )
    .option(
      '--from <name>',
      t("if there are several: the earlier computer's folder on the drive, or with no job a snapshot"),
    )
    .option('--yes', t('continue without asking, although the job keeps less than the earlier one'))
    .action(async (job: string, { from, yes }) => {
      const { source, isJob } = await targetOf(cli, job)
      await cli.printChange(
        await (isJob ? continueWithJob(cli, job, from, yes) : continueWithNewJob(cli, source, from)),
      )
    })
}
