import type { JobInput } from '../../shared/job'
import { traitsOf } from '../../shared/schedule'
import { TRIGGER_EDITORS } from '../editor/triggers/table'
import { openDialog } from '../lib/dialogs.svelte'

/** Opens the editor on a line whose time the user would rather pick. One that has none begins as "Once". */
export function pickTime(job: Partial<JobInput>, onsaved?: () => void): void {
  const hasTime = job.schedule && !traitsOf(job.schedule).isUndated
  openDialog('editor', { draft: hasTime ? job : { ...job, schedule: TRIGGER_EDITORS.once.blank() }, onsaved })
}
