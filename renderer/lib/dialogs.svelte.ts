import type { Result } from '../../shared/api'
import type { TimeRequest } from '../../shared/api/desktop'
import type { CalendarView } from '../../shared/calendars'
import type { JobInput } from '../../shared/job'
import type { Text } from '../../shared/messages/text'
import type { JobView } from '../../shared/views'

export interface DialogProps {
  editor: { job?: JobView; draft?: Partial<JobInput>; copyOf?: string; onsaved?: () => void }
  import: { file?: File | File[]; text?: string }
  export: { jobs?: string[]; tag?: string }
  snapshots: { target?: string; snapshot?: string; view?: 'deleted' }
  run: { jobId: string; runId: string; sought?: string }
  runAnyway: { jobId: string; needs: Text[] }
  pause: { jobs?: string[] }
  tag: { jobs: JobView[] }
  approve: { jobs: JobView[] }
  adopt: { job: JobView }
  time: { request: TimeRequest }
  calendar: { calendar?: CalendarView; url?: string; holidays?: boolean; list?: string; suggestedUrl?: string }
  event: { job: JobView }
  applyDays: { name: string; reminders: Result<'exclusions.unapplied'> }
  phone: object
  palette: object
  shortcuts: object
}

type OpenDialog = { [Kind in keyof DialogProps]: { kind: Kind; props: DialogProps[Kind] } }[keyof DialogProps]

let stack = $state.raw<OpenDialog[]>([])

/** The dialogs over the main window, topmost last. A new one goes on top, so that it never discards unsaved work. */
export function openDialogs(): readonly OpenDialog[] {
  return stack
}

export function openDialog<Kind extends keyof DialogProps>(kind: Kind, props: DialogProps[Kind]): void {
  stack = [...stack, { kind, props } as OpenDialog]
}

export function closeDialog(dialog: OpenDialog): void {
  stack = stack.filter((each) => each !== dialog)
}
