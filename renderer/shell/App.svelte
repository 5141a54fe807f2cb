<script lang="ts">
  import type { Component } from 'svelte'
  import { dialogs } from '../lib/dialogs.svelte'
  import { navigate, route } from '../lib/route.svelte'
  import Toasts from '../ui/Toasts.svelte'

  const found = import.meta.glob<Component<Record<string, unknown>>>(
    '../{entry/OneLine,editor/Editor,transfer/ImportDialog,transfer/ExportDialog,backups/Snapshots}.svelte',
    { eager: true, import: 'default' },
  )
  const OneLine = found['../entry/OneLine.svelte']
  const Open = $derived(
    found[
      `../${{ new: 'editor/Editor', import: 'transfer/ImportDialog', export: 'transfer/ExportDialog', snapshots: 'backups/Snapshots' }[route.view]}.svelte`
    ],
  )
</script>

<main>
  <h1>Today</h1>
  {#if OneLine}<OneLine autofocus />{/if}
</main>
{#if Open}<Open target={route.params.get('target') ?? undefined} onclose={() => navigate('#/today')} />{/if}
{#if dialogs.open?.kind === 'editor'}
  {@const Editor = found['../editor/Editor.svelte']}
  <Editor {...dialogs.open.props} onclose={() => (dialogs.open = undefined)} />
{/if}
<Toasts />
