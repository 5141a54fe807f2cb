import { firstBackupText } from '../../../../shared/backups/verdict'
import { SECOND_MS } from '../../../../shared/duration'
import type { Job } from '../../../../shared/job'
import { msg, sentences, type Text } from '../../../../shared/messages/text'
import type { Cli } from '../../cli'

/** A size that takes longer to count is left out. */
const COUNTING_MS = 2 * SECOND_MS

/** Says how large a new backup is, and how to start it. */
export async function firstBackupNote(cli: Cli, { id, name }: Job): Promise<Text> {
  const measured = await cli.call('backups.measure', { job: id, withinMs: COUNTING_MS }).catch(() => undefined)
  const job = /^[\p{L}\p{N}_.][\p{L}\p{N}_.-]*$/u.test(name) ? name : id
  return sentences(firstBackupText(measured), msg('To start now: tickwheel run {job}', { job }))
}
