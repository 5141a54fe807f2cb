<script lang="ts">
  import Snapshots from '../backups/Snapshots.svelte'
  import Editor from '../editor/Editor.svelte'
  import RunDialog from '../history/RunDialog.svelte'
  import AdoptDialog from '../jobs/AdoptDialog.svelte'
  import ApproveDialog from '../jobs/ApproveDialog.svelte'
  import PauseDialog from '../jobs/PauseDialog.svelte'
  import TagDialog from '../jobs/TagDialog.svelte'
  import { closeDialog, openDialogs } from '../lib/dialogs.svelte'
  import ExportDialog from '../transfer/ExportDialog.svelte'
  import ImportDialog from '../transfer/ImportDialog.svelte'
  import Palette from './Palette.svelte'
  import ShortcutsDialog from './ShortcutsDialog.svelte'
</script>

{#each openDialogs() as dialog (dialog)}
  {const onclose = () => closeDialog(dialog)}
  {#if dialog.kind === 'editor'}<Editor {...dialog.props} {onclose} />
  {:else if dialog.kind === 'import'}<ImportDialog {...dialog.props} {onclose} />
  {:else if dialog.kind === 'export'}<ExportDialog {...dialog.props} {onclose} />
  {:else if dialog.kind === 'snapshots'}<Snapshots {...dialog.props} {onclose} />
  {:else if dialog.kind === 'run'}<RunDialog {...dialog.props} {onclose} />
  {:else if dialog.kind === 'pause'}<PauseDialog {...dialog.props} {onclose} />
  {:else if dialog.kind === 'tag'}<TagDialog {...dialog.props} {onclose} />
  {:else if dialog.kind === 'approve'}<ApproveDialog {...dialog.props} {onclose} />
  {:else if dialog.kind === 'adopt'}<AdoptDialog {...dialog.props} {onclose} />
  {:else if dialog.kind === 'palette'}<Palette {onclose} />
  {:else}<ShortcutsDialog {onclose} />{/if}
{/each}
