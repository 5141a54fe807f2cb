// What a backup has to tell the user after a run.
import { keepOf, mayKeepLess, type BackupAction } from '../../../shared/actions/backup'
import type { Hold, Predecessor, Vanished } from '../../../shared/backups'
import { holdText, predecessorText, printable, problemText, vanishedText } from '../../../shared/backups/reports'
import { givenUpText, roomQuestionText, type Removal, type RoomQuestion } from '../../../shared/backups/room'
import { DAY_MS } from '../../../shared/duration'
import type { Offer } from '../../../shared/inbox'
import type { Job } from '../../../shared/job'
import { duration, list, msg, sentences, type Text } from '../../../shared/messages/text'
import type { ActionAlert } from '../action'
import type { BackupReport } from './engines/engine'

const NAMED = 3
const NAMED_PATH_LENGTH = 300

export const INCOMPLETE_KEY = 'incomplete'
export const PREDECESSOR_KEY = 'predecessor'
export const fullKey = (driveId: string): string => `full:${driveId}`
export const lossKey = (snapshot: string): string => `loss:${snapshot}`
export const vanishedKey = (driveId: string): string => `vanished:${driveId}`

/** The id of the drive that an alert is about, if it is about one. */
export function driveOfKey(key: string): string | undefined {
  return /^(?:damage|vanished|failed|full|overdue-\d+):(.*)$/s.exec(key)?.[1]
}

function restoreOffer({ id }: Job, snapshot?: string): Offer {
  const query = new URLSearchParams(snapshot ? { job: id, snapshot } : { job: id })
  return { label: msg('Show snapshots'), route: `#/backups?${query}` }
}

export function unreadText({ unread, unreadCount }: Pick<BackupReport, 'unread' | 'unreadCount'>): Text {
  const named = unread.slice(0, NAMED).map((problem) => problemText(problem, NAMED_PATH_LENGTH))
  const others = unreadCount - named.length
  if (others > 0)
    named.push(msg('{others, plural, one {# other} other {# others}} had problems (see the log)', { others }))
  return msg('{problems}.', { problems: list(named) })
}

export function incompleteAlert(job: Job, report: Pick<BackupReport, 'unread' | 'unreadCount'>): ActionAlert {
  return {
    key: INCOMPLETE_KEY,
    title: msg('{job} is incomplete', { job: job.name }),
    message: sentences(
      unreadText(report),
      msg('Snapshots keep the last good copies, where there are any. Mend the cause, or leave these paths out.'),
    ),
    offers: [
      {
        label: msg('Leave them out'),
        call: 'backups.leaveOut',
        input: { job: job.id, paths: report.unread.map(({ origin }) => origin) },
      },
    ],
  }
}

export function lossAlert(job: Job, hold: Hold): ActionAlert {
  const { snapshot, loss } = hold
  const answer = loss.rewritten ? msg('I meant to change these') : msg('I meant to delete these')
  return {
    key: lossKey(snapshot),
    title: loss.rewritten
      ? msg('{job}: most files were rewritten', { job: job.name })
      : msg('{job}: many files were deleted', { job: job.name }),
    message: holdText(hold),
    offers: [restoreOffer(job, snapshot), { label: answer, call: 'backups.release', input: { job: job.id, snapshot } }],
    needsChoice: true,
  }
}

export function damageText({ mended, left, examples }: BackupReport['damage'], drive: string): Text {
  return sentences(
    msg('Damaged on {drive}: {paths}.', { drive, paths: list(examples.slice(0, NAMED).map(printable)) }),
    mended > 0 && msg('{mended, plural, one {# file was} other {# files were}} mended.', { mended }),
    left > 0 && msg('{left, plural, one {# has} other {# have}} no good copy left, and cannot be mended.', { left }),
  )
}

export function damageAlert(
  job: Job,
  damage: BackupReport['damage'],
  drive: { id: string; label: string },
): ActionAlert {
  return {
    key: `damage:${drive.id}`,
    title: msg('{job}: stored files were damaged', { job: job.name }),
    message: sentences(damageText(damage, drive.label), msg('If this happens again, replace the drive.')),
    offers: [restoreOffer(job)],
  }
}

/** Only a further removal takes its place, and that one counts all of them. */
export function givenUpAlert(job: Job, givenUp: Removal, drive: { id: string; label: string }): ActionAlert {
  return {
    key: `given up:${drive.id}:${givenUp.newestAt}`,
    title: msg('{job}: {drive} is full', { job: job.name, drive: drive.label }),
    message: sentences(
      givenUpText(givenUp, drive.label),
      msg('To keep a longer history, free some space or use a larger drive.'),
    ),
  }
}

export function fullAlert(job: Job, question: RoomQuestion, drive: { id: string; label: string }): ActionAlert {
  return {
    key: fullKey(drive.id),
    title: msg('{job}: make room on {drive}?', { job: job.name, drive: drive.label }),
    message: sentences(
      msg('{drive} is too full for the next backup.', { drive: drive.label }),
      roomQuestionText(question),
    ),
    offers: [
      { label: msg('Remove them and back up'), call: 'backups.makeRoom', input: { job: job.id, drive: drive.id } },
    ],
    needsChoice: true,
  }
}

/** Where continuing may need the user's word on what it costs, the offer leads to the card, which can ask. */
export function predecessorAlert(job: Job, predecessor: Predecessor): ActionAlert {
  const offer: Offer = mayKeepLess(keepOf(job.action as BackupAction), predecessor.settings?.keep)
    ? { label: msg('Show backups'), route: '#/backups' }
    : { label: msg('Continue them'), call: 'backups.continue', input: { job: job.id, from: predecessor.id } }
  return {
    key: PREDECESSOR_KEY,
    title: msg('{job}: continue the earlier snapshots?', { job: job.name }),
    message: predecessorText(predecessor),
    offers: [offer],
  }
}

export function vanishedAlert(job: Job, vanished: Vanished, drive: { id: string; label: string }): ActionAlert {
  return {
    key: vanishedKey(drive.id),
    title: msg('{job}: earlier backups are gone from {drive}', { job: job.name, drive: drive.label }),
    message: vanishedText(vanished, drive.label),
    offers: [{ label: msg('I know'), call: 'backups.release', input: { job: job.id, drive: drive.id } }],
    needsChoice: true,
  }
}

export function failedDriveAlert(job: Job, reason: Text, drive: { id: string; label: string }): ActionAlert {
  return {
    key: `failed:${drive.id}`,
    title: msg('{job}: {drive} cannot be used', { job: job.name, drive: drive.label }),
    message: reason,
  }
}

/** Its key changes each week, which makes it a new alert. */
export function overdueDriveAlert(
  job: Job,
  drive: { id: string; label: string },
  { ageMs, overdueMs }: { ageMs: number | undefined; overdueMs: number },
): ActionAlert {
  return {
    key: `overdue-${Math.floor(overdueMs / (7 * DAY_MS))}:${drive.id}`,
    title: msg('{job}: {drive} is overdue', { job: job.name, drive: drive.label }),
    message:
      ageMs === undefined
        ? msg('It has no complete backup yet. Connect it for the next run.')
        : msg('Its last complete backup is {age} old. Connect it for the next run.', { age: duration(ageMs, 1) }),
  }
}
