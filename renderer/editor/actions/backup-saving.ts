// What the editor asks before it saves a backup, and offers afterwards.
import { dequal } from 'dequal'
import { PASSWORD_VARIABLE, type BackupAction } from '../../../shared/actions/backup'
import type { Input } from '../../../shared/api'
import { lastCopiesText } from '../../../shared/backups/room'
import { jobSchema, type JobInput } from '../../../shared/job'
import { say, t } from '../../../shared/messages/say'
import { msg, sentences } from '../../../shared/messages/text'
import { validate } from '../../../shared/validate'
import { call } from '../../lib/api'
import { navigate, routeTo } from '../../lib/route.svelte'
import type { Question } from '../form.svelte'

async function aboutRetention(
  job: string,
  { keep }: BackupAction,
  before: BackupAction | undefined,
): Promise<Question[]> {
  if (!before || dequal(keep, before.keep)) return []
  const { count, total, deletedFiles } = await call('backups.wouldRemove', { job, keep })
  if (count + deletedFiles === 0) return []
  const message = sentences(
    count > 0 &&
      msg(
        'With these numbers, the next backup removes {count, number} of this job’s {total, number} snapshots. They cannot be brought back.',
        { count, total },
      ),
    deletedFiles > 0 && lastCopiesText(deletedFiles),
  )
  const title =
    count > 0
      ? t('{count, plural, one {Remove # snapshot?} other {Remove # snapshots?}}', { count })
      : t('Keep deleted files for less long?')
  return [{ title, message: say(message), confirmLabel: t('Save and remove') }]
}

function aboutPassword({ env }: BackupAction, before: BackupAction | undefined): Question[] {
  if (!env?.[PASSWORD_VARIABLE]) return []
  const message =
    before?.env?.[PASSWORD_VARIABLE] === undefined
      ? t(
          'Nothing can be restored without it, and nobody can reset it. If this computer is lost, so is the copy that Tickwheel keeps.',
        )
      : t(
          'Nothing can be restored without it. This changes only the password that Tickwheel tries. To change an existing repository’s own, use “restic key passwd”.',
        )
  return [
    {
      title: t('Is the password noted somewhere other than this computer?'),
      message,
      confirmLabel: t('I have noted it'),
    },
  ]
}

/** A wrong password or key is thrown, and shown beside its field. */
async function aboutDestination(input: Input<'backups.try'>): Promise<Question[]> {
  const { trouble, change } = await call('backups.try', input)
  return [
    trouble && {
      title: t('The destination could not be opened'),
      message: say(trouble),
      confirmLabel: t('Save anyway'),
    },
    change && { title: t('The earlier snapshots stay as they are'), message: say(change), confirmLabel: t('Go on') },
  ].filter((question): question is Question => Boolean(question))
}

export async function backupQuestions(
  job: JobInput,
  opened: JobInput | undefined,
  copyOf: string | undefined,
): Promise<Question[]> {
  // A field that is wrong is pointed out before anything is asked.
  const action = validate(jobSchema, job).action as BackupAction
  const before = opened?.action.kind === action.kind ? opened.action : undefined
  return [
    ...(await aboutDestination({ action, job: job.id, copyOf })),
    ...aboutPassword(action, before),
    ...(await aboutRetention(job.id!, action, before)),
  ]
}

/** There a new backup offers to start, and to continue any earlier snapshots that its drive has. */
export function showBackups(): void {
  navigate(routeTo('backups'))
}
