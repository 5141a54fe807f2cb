// The commands that answer what a backup asks: about its drive, a loss, room, unreadable paths or an earlier computer.
import type { Command } from 'commander'
import { t } from '../../../../shared/messages/say'
import type { Cli } from '../../cli'
import { absolutePath, defineCommand } from '../../command'

export function registerAnswers(program: Command, cli: Cli): void {
  defineCommand(
    program,
    'adopt-drive <job> [folder]',
    t('use the drive that is there now, in place of the one the job knew'),
    'tickwheel adopt-drive Documents',
    'tickwheel adopt-drive Documents --also /media/Offsite',
  )
    .option('--also', t('keep the drives it knew, and let this one take turns with them'))
    .action(async (job: string, folder: string | undefined, { also }) =>
      cli.printChange(await cli.call('jobs.adoptDrives', { job, also, folder: folder && absolutePath(folder) })),
    )

  defineCommand(
    program,
    'release <job> [snapshot]',
    t('let a snapshot that is held after a sudden loss expire like any other'),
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
    t('take over the snapshots that this job made on an earlier computer'),
    'tickwheel continue Documents',
  )
    .option('--from <folder>', t("the earlier computer's folder on the drive, if there are several"))
    .action(async (job: string, { from }) => cli.printChange(await cli.call('backups.continue', { job, from })))
}
