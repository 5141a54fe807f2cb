<script lang="ts">
  import type { Snippet } from 'svelte'

  let { title, detail, children }: { title: string; detail?: string; children?: Snippet } = $props()
</script>

<div class="row wrap">
  <div class="item-text">
    <span class="item-title">{title}</span>
    {#if detail}<span class="muted small">{detail}</span>{/if}
  </div>
  {@render children?.()}
</div>

<style>
  .item-text {
    flex-basis: 7rem;
  }
</style>
