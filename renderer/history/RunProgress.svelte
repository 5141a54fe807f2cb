<script lang="ts">
  import type { RunView } from '../../shared/views'
  import { onEvent } from '../lib/api'
  import ProgressBar from '../ui/ProgressBar.svelte'

  let { run }: { run: RunView } = $props()
  let progress = $derived(run.progress)

  $effect(() => onEvent('progress', (event) => event.id === run.id && (progress = event.progress)))
</script>

{#if progress}<div><ProgressBar {progress} /></div>{/if}

<style>
  div {
    width: 100%;
    margin-top: 0.3125rem;
  }
</style>
