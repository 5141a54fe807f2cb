// The commands that say how safe the backups are, and what the snapshots hold.
import type { Command } from 'commander'
import type { BackupStatus } from '../../../../shared/backups'
import { isAtHand, usageText } from '../../../../shared/backups/reports'
import { verdictOf } from '../../../../shared/backups/verdict'
import { LIMITS } from '../../../../shared/limits'
import { say, t } from '../../../../shared/messages/say'
import { msg } from '../../../../shared/messages/text'
import { InvalidInput } from '../../../../shared/problem'
import type { Cli } from '../../cli'
import { defineCommand } from '../../command'
import { changeTable, deletionTable, entryTable, safetyLines, snapshotTable, versionTable, type Safety } from './tables'
import { targetOf, type Target } from './target'

async function safetyOf(cli: Cli, status: BackupStatus): Promise<Safety> {
  const job = status.jobId
  const verdict = verdictOf(status, await cli.call('jobs.get', { job }), Date.now())
  const isConnected = status.drives.some(isAtHand)
  // The verdict is wanted most when the drive cannot be read.
  const predecessors = isConnected ? await cli.call('backups.predecessors', { job }).catch(() => []) : []
  return { ...status, verdict, predecessors }
}

async function printSnapshots(cli: Cli, source: Target['source']): Promise<void> {
  const listed = await cli.call('backups.snapshots', source)
  if (listed.length === 0) return cli.print(listed, () => t('There are no snapshots.'))
  // A damaged snapshot can make the costs unknowable, and must still be listed.
  const usage = await cli.call('backups.usage', source).catch(() => undefined)
  const costs = new Map(usage?.snapshots.map(({ path, addedBytes }) => [path, addedBytes]))
  const snapshots = listed.map((snapshot) => ({ ...snapshot, addedBytes: costs.get(snapshot.path) }))
  await cli.print(snapshots, () =>
    [snapshotTable(snapshots), ...(usage?.snapshots.length ? [say(usageText(usage))] : [])].join('\n'),
  )
}

function noteIfCut(cli: Cli, count: number): void {
  if (count === LIMITS.previewCount) cli.note(msg('Only the first {count, number} are listed.', { count }))
}

export function registerListings(program: Command, cli: Cli): void {
  defineCommand(
    program,
    'backups [job]',
    t('say how safe each backup is, also with its drive unplugged'),
    'tickwheel backups',
  ).action(async (job: string | undefined) => {
    const all: Safety[] = []
    for (const status of await cli.call('backups.status', { job })) all.push(await safetyOf(cli, status))
    await cli.print(all, () => all.map(safetyLines).join('\n\n') || t('No backup job runs on this computer.'))
    if (all.some(({ verdict }) => verdict.level !== 'safe')) cli.exitStatus = 1
    if (all.length > 0 && !(await cli.client.hasEngine()))
      cli.note(msg('Tickwheel is not running, so no backup will start by itself.'))
  })

  defineCommand(
    program,
    'snapshots <job> [folder]',
    t('list the snapshots of a job, a folder or a restic repository, or the files in one'),
    'tickwheel snapshots Documents',
    'tickwheel snapshots /media/Backup',
    'tickwheel snapshots Documents --find report',
    'tickwheel snapshots Documents --changes',
    'tickwheel snapshots Documents --deleted',
  )
    .option('--snapshot <name>', t('look in this snapshot'))
    .option(
      '--find <text>',
      t('list the files with this in their name, in every snapshot: report, *.pdf, Taxes/return'),
    )
    .option('--changes', t('list what the newest snapshot, or the named one, added, changed and removed'))
    .option('--deleted', t('list what was deleted recently, and how long it stays'))
    .action(async (job: string, typed: string | undefined, { snapshot, find, changes, deleted }) => {
      const { source } = await targetOf(cli, job)
      const folder = typed?.replace(/^\/+|\/+$/g, '')
      if (deleted) {
        if ((folder ?? find ?? snapshot ?? changes) !== undefined)
          throw new InvalidInput(msg('--deleted takes no folder and no other option.'))
        const deletions = await cli.call('backups.deleted', source)
        return cli.print(deletions, () => (deletions.length > 0 ? deletionTable(deletions) : t('Nothing was found.')))
      }
      if (changes) {
        if ((folder ?? find) !== undefined)
          throw new InvalidInput(msg('--changes covers a whole snapshot, and takes no folder or --find.'))
        const found = await cli.call('backups.changes', { ...source, snapshot })
        await cli.print(found, () => changeTable(found))
        return noteIfCut(cli, found.files.length)
      }
      if ((folder ?? snapshot ?? find) === undefined) return printSnapshots(cli, source)
      const entries = await (find && snapshot === undefined
        ? cli.call('backups.search', { ...source, folder, text: find })
        : cli.call('backups.browse', { ...source, snapshot, folder, search: find }))
      await cli.print(entries, () => (entries.length > 0 ? entryTable(entries) : t('Nothing was found.')))
      noteIfCut(cli, entries.length)
    })

  defineCommand(
    program,
    'versions <job> <path>',
    t('list each content that a file has had, newest first'),
    'tickwheel versions Documents ~/Documents/report.odt',
  ).action(async (job: string, path: string) => {
    const { source, pathOf } = await targetOf(cli, job)
    const versions = await cli.call('backups.versions', { ...source, path: pathOf(path) })
    await cli.print(versions, () => versionTable(versions))
  })
}
