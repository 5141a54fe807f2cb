// The commands that reread a snapshot or copy files out of one.
import { randomUUID } from 'node:crypto'
import type { Command } from 'commander'
import { restoreText, verifyText } from '../../../shared/backups/reports'
import { say, t } from '../../../shared/messages/say'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { Cli } from '../cli'
import { absolutePath, defineCommand } from '../command'
import { progressLine } from '../progress'
import { onInterrupt } from '../signals'
import { registerAnswers } from './backups/answers'
import { registerListings } from './backups/listings'
import { problemLines } from './backups/tables'
import { targetOf } from './backups/target'

/** Shows the task's progress, and stops it on Ctrl-C, also where it runs in the app. */
async function watched<T>(cli: Cli, work: (taskId: string) => Promise<T>): Promise<T> {
  const taskId = randomUUID()
  const line = progressLine(cli)
  const endings = [
    cli.client.subscribe((event) => event.type === 'progress' && event.id === taskId && line.show(event.progress)),
    onInterrupt(() => void cli.call('backups.cancel', { taskId }).catch(() => {})),
    line.clear,
  ]
  try {
    return await work(taskId)
  } finally {
    for (const end of endings) end()
  }
}

export function register(program: Command, cli: Cli): void {
  registerListings(program, cli)

  defineCommand(
    program,
    'verify <job>',
    t('reread a snapshot and compare it with its hashes'),
    'tickwheel verify Documents',
    'tickwheel verify /media/Backup --all',
  )
    .option('--snapshot <name>', t('this snapshot, and not the newest'))
    .option('--all', t('every snapshot'))
    .action(async (job: string, { snapshot, all }) => {
      if (all && snapshot !== undefined) throw new InvalidInput(msg('Give --snapshot or --all, not both.'))
      const { source } = await targetOf(cli, job)
      const every = all ? (await cli.call('backups.snapshots', source)).map(({ path }) => path) : []
      const reports = []
      for (const each of every.length > 0 ? every : [snapshot])
        reports.push(await watched(cli, (taskId) => cli.call('backups.verify', { ...source, snapshot: each, taskId })))
      const lines = reports.flatMap((each) => [...problemLines(each.damaged, each.damagedCount), say(verifyText(each))])
      await cli.print(all ? reports : reports[0], () => lines.join('\n'))
      if (reports.some(({ damagedCount }) => damagedCount > 0)) cli.exitStatus = 1
    })

  defineCommand(
    program,
    'restore <job> [paths...]',
    t('put files back where they were, or copy them into a folder'),
    'tickwheel restore Documents ~/Documents/report.odt',
    'tickwheel restore Documents Wedding',
    'tickwheel restore Documents --to ~/Restored',
    'tickwheel restore /media/Backup --to ~/Restored --snapshot 2027-01-13_02-30-00 Documents/report.odt',
  )
    .option('--to <folder>', t('put them here, each source under its own name'))
    .option('--snapshot <name>', t('this snapshot, and not the newest'))
    .option('--deleted', t('only the files in these folders that were deleted recently'))
    .option('--keep-both', t('put a file beside a different one of its name (the default without --to)'))
    .option('--overwrite', t('replace files that are already there'))
    .action(async (job: string, typed: string[], { to, snapshot, deleted, keepBoth, overwrite }) => {
      if (keepBoth && overwrite) throw new InvalidInput(msg('Give --keep-both or --overwrite, not both.'))
      if (to === undefined && typed.length === 0)
        throw new InvalidInput(msg('Name the files or folders to put back, or give --to and a folder for all of them.'))
      const { source, pathOf } = await targetOf(cli, job)
      const paths = to === undefined ? typed.map(pathOf) : typed
      const input = { ...source, to: to && absolutePath(to), snapshot, paths, deleted, keepBoth, overwrite }
      const report = await watched(cli, (taskId) => cli.call('backups.restore', { ...input, taskId }))
      const isAllInPlace = report.files + report.skippedCount === 0 && !deleted
      const hint = [
        report.conflicts > 0 &&
          t('Choose another folder, give --keep-both, or give --overwrite to replace what is there.'),
        isAllInPlace && t('To bring back what was deleted from a folder, add --deleted.'),
      ].filter(Boolean)
      await cli.print(report, () =>
        [
          ...problemLines(report.skipped, report.skippedCount),
          ...problemLines(report.remarks, report.remarkCount),
          say(restoreText(report)),
          ...hint,
        ].join('\n'),
      )
      if (report.skippedCount > 0) cli.exitStatus = 1
    })

  registerAnswers(program, cli)
}
