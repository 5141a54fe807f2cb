<!-- The frame of a frameless window, which it keeps as tall as its content. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { call, isDesktop } from '../lib/api'

  let { label, children }: { label: string; children: Snippet } = $props()
  let height = $state(0)

  $effect(() => {
    if (isDesktop && height > 0) void call('desktop.resize', { height })
  })
</script>

<main aria-label={label} bind:offsetHeight={height}>{@render children()}</main>

<style>
  main {
    border: 1px solid var(--line-strong);
    background: var(--surface);
  }

  /* Until the window has caught up with its content, a scroll bar would make the text wrap anew. */
  :global(html):has(main) {
    scrollbar-width: none;
  }
</style>
