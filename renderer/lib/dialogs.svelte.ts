import type { JobInput } from '../../shared/job'
import type { JobView } from '../../shared/views'

interface DialogProps {
  editor: { job?: JobView; draft?: Partial<JobInput>; copyOf?: string }
  import: { file?: File; text?: string }
  export: { jobs?: string[]; tag?: string }
  snapshots: { target?: string }
  run: { jobId: string; runId: string }
  pause: { jobs?: string[] }
  tag: { jobs: string[] }
  palette: Record<string, never>
  shortcuts: Record<string, never>
}

type OpenDialog = { [Kind in keyof DialogProps]: { kind: Kind; props: DialogProps[Kind] } }[keyof DialogProps]

class Dialogs {
  open = $state.raw<OpenDialog>()
}

/** The one dialog that is over the main window. */
export const dialogs = new Dialogs()

export function openDialog<Kind extends keyof DialogProps>(kind: Kind, props: DialogProps[Kind]): void {
  dialogs.open = { kind, props } as OpenDialog
}
