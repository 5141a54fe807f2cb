import { schemeOf } from '../../../../shared/actions/backup'
import type * as backups from '../../../../shared/backups'
import { keptText, type Deletion } from '../../../../shared/backups/deleted'
import * as reports from '../../../../shared/backups/reports'
import { driveNotices, type Verdict } from '../../../../shared/backups/verdict'
import { say, t } from '../../../../shared/messages/say'
import { list, msg, size, type Text } from '../../../../shared/messages/text'
import { localTime, oneLine, table } from '../../text'

const { printable } = reports

const FORMS = { folder: msg('folder'), changes: msg('changes'), archive: msg('archive'), repository: msg('repository') }

function words(...parts: (Text | false | undefined)[]): Text {
  return list(
    parts.filter((part): part is Text => Boolean(part)),
    'commas',
  )
}

function onDrive(drive: string | undefined): Text | undefined {
  return drive && msg('on {drive}', { drive })
}

function flaws({
  damaged,
  torn,
  copiedAt,
}: Pick<backups.SnapshotEntry, 'damaged' | 'torn' | 'copiedAt'>): (Text | false | undefined)[] {
  return [
    damaged && msg('damaged'),
    torn && msg('may be torn'),
    copiedAt !== undefined && msg('copy of {when}', { when: localTime(copiedAt) }),
  ]
}

export function problemLines(problems: backups.FileProblem[], count: number): string[] {
  const lines = problems.map((problem) => say(reports.problemText(problem)))
  return count > lines.length ? [...lines, t('and {more, number} more', { more: count - lines.length })] : lines
}

export function snapshotTable(snapshots: (backups.Snapshot & { addedBytes?: number })[]): string {
  const rows = snapshots.map(
    ({ name, createdAt, files, bytes, addedBytes, form, warnings, damaged, held, jobName, host, drive }) => [
      name,
      localTime(createdAt),
      files > 0 ? String(files) : undefined,
      files > 0 ? size(bytes) : undefined,
      addedBytes === undefined ? undefined : size(addedBytes),
      words(FORMS[form], warnings > 0 && msg('incomplete'), held && msg('held'), damaged && msg('damaged')),
      words(host ? msg('{jobName} on {host}', { jobName, host }) : jobName, onDrive(drive)),
    ],
  )
  return table([
    [msg('SNAPSHOT'), msg('TAKEN'), msg('FILES'), msg('SIZE'), msg('ADDS'), msg('FORM'), msg('JOB')],
    ...rows,
  ])
}

export function entryTable(entries: (backups.SnapshotEntry & Partial<backups.FoundEntry>)[]): string {
  const rows = entries.map((entry) => [
    localTime(entry.modifiedAt),
    entry.type === 'link' ? msg('link') : size(entry.bytes),
    printable(entry.path) + (entry.type === 'folder' ? '/' : ''),
    words(
      entry.deleted && msg('deleted; last in {snapshot}', { snapshot: entry.snapshot }),
      entry.absence && reports.ABSENCE_LABELS[entry.absence],
      onDrive(entry.drive),
      ...flaws(entry),
    ),
  ])
  return table([[msg('MODIFIED'), msg('SIZE'), msg('PATH')], ...rows])
}

export function versionTable(versions: backups.FileVersion[]): string {
  const rows = versions.map((version) => [
    version.snapshot,
    localTime(version.modified),
    size(version.bytes),
    words(onDrive(version.drive), ...flaws(version)),
  ])
  return table([[msg('SNAPSHOT'), msg('MODIFIED'), msg('SIZE')], ...rows])
}

export function deletionTable(deletions: Deletion[]): string {
  const rows = deletions.map((deletion) => {
    const { goneAt, folder, isWhole, files, bytes, entries } = deletion
    const only = files === 1 && !isWhole ? entries[0]?.path : undefined
    const what = only ?? `${folder}/${isWhole ? '' : '…'}`
    return [localTime(goneAt), String(files), size(bytes), printable(what), keptText(deletion, Date.now())]
  })
  return table([[msg('GONE BY'), msg('FILES'), msg('SIZE'), msg('PATH')], ...rows])
}

export function changeTable(changes: backups.SnapshotChanges): string {
  const { snapshot, since, files } = changes
  const rows = files.map(({ change, path, bytes, from }) => [
    reports.CHANGE_LABELS[change],
    size(bytes),
    from ? msg('{path} (was {from})', { path: printable(path), from: printable(from) }) : printable(path),
  ])
  const counts = reports.changesText(changes)
  const total = since
    ? t('From {since} to {snapshot}: {counts}.', { since, snapshot, counts })
    : t('{snapshot} is the oldest snapshot: {counts}.', { snapshot, counts })
  return [table(rows), total].filter(Boolean).join('\n')
}

export type Safety = backups.BackupStatus & { verdict: Verdict; predecessors: backups.Predecessor[] }

export function safetyLines({
  jobName,
  verdict,
  lastCompleteAt,
  verifiedAt,
  drives,
  holds,
  unread,
  unreadCount,
  predecessors,
}: Safety): string {
  const when = (ms: number | undefined): Text => (ms === undefined ? msg('not yet') : localTime(ms))
  const facts = table([
    [msg('Last complete backup'), when(lastCompleteAt)],
    [msg('All data last verified'), when(verifiedAt)],
    ...drives.map(({ label, path, connected, overdue, snapshots, space, lastCompleteAt }) => [
      label,
      words(
        schemeOf(path) ? msg('server') : connected ? msg('connected') : msg('not connected'),
        overdue && msg('overdue'),
        msg('last complete backup {when}', { when: when(lastCompleteAt) }),
        msg('{snapshots, plural, one {# snapshot} other {# snapshots}}', { snapshots }),
        space && reports.spaceText(space),
      ),
    ]),
  ])
  const concerns = [
    ...holds.map((hold) => msg('{loss} Answer with "tickwheel release".', { loss: reports.holdText(hold) })),
    ...drives.flatMap(({ vanished, label }) =>
      vanished ? msg('{loss} Answer with "tickwheel release".', { loss: reports.vanishedText(vanished, label) }) : [],
    ),
    ...drives.flatMap(driveNotices).map(({ text }) => text),
    ...problemLines(unread.slice(0, 3), unreadCount),
    ...predecessors.map((each) =>
      msg('{offer} To do so, use "tickwheel continue".', { offer: reports.predecessorText(each) }),
    ),
  ]
  const heading = oneLine(msg('{jobName}: {verdict}', { jobName, verdict: verdict.text }))
  return [heading, ...facts.split('\n'), ...concerns.map(oneLine)].join('\n  ')
}
