<script lang="ts">
  import type { Component } from 'svelte'
  import Snapshots from '../backups/Snapshots.svelte'
  import ApplyDaysDialog from '../calendars/ApplyDaysDialog.svelte'
  import CalendarDialog from '../calendars/CalendarDialog.svelte'
  import EventDialog from '../calendars/EventDialog.svelte'
  import Editor from '../editor/Editor.svelte'
  import RunDialog from '../history/RunDialog.svelte'
  import AdoptDialog from '../jobs/AdoptDialog.svelte'
  import ApproveDialog from '../jobs/ApproveDialog.svelte'
  import PauseDialog from '../jobs/PauseDialog.svelte'
  import RunAnyway from '../jobs/RunAnyway.svelte'
  import TagDialog from '../jobs/TagDialog.svelte'
  import { closeDialog, openDialogs, type DialogProps } from '../lib/dialogs.svelte'
  import TimeDialog from '../reminders/TimeDialog.svelte'
  import PhoneDialog from '../settings/channels/PhoneDialog.svelte'
  import ExportDialog from '../transfer/ExportDialog.svelte'
  import ImportDialog from '../transfer/ImportDialog.svelte'
  import Palette from './Palette.svelte'
  import ShortcutsDialog from './ShortcutsDialog.svelte'

  const DIALOGS: { [Kind in keyof DialogProps]: Component<DialogProps[Kind] & { onclose: () => void }> } = {
    editor: Editor,
    import: ImportDialog,
    export: ExportDialog,
    snapshots: Snapshots,
    run: RunDialog,
    runAnyway: RunAnyway,
    pause: PauseDialog,
    tag: TagDialog,
    approve: ApproveDialog,
    adopt: AdoptDialog,
    time: TimeDialog,
    calendar: CalendarDialog,
    event: EventDialog,
    applyDays: ApplyDaysDialog,
    phone: PhoneDialog,
    palette: Palette,
    shortcuts: ShortcutsDialog,
  }
</script>

{#each openDialogs() as dialog (dialog)}
  {const Shown = DIALOGS[dialog.kind] as Component<{ onclose: () => void }>}
  <Shown {...dialog.props} onclose={() => closeDialog(dialog)} />
{/each}
