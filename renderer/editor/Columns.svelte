<script lang="ts">
  import type { Snippet } from 'svelte'

  let { title, children }: { title?: string; children: Snippet } = $props()
</script>

<div class="columns" role={title && 'group'} aria-label={title}>
  {#if title}<h4 class="muted">{title}</h4>{/if}
  {@render children()}
</div>

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(max(min(13rem, 100%), 40%), 1fr));
    align-items: start;
    gap: 0.875rem 1rem;
  }

  h4 {
    display: flex;
    grid-column: 1 / -1;
    align-items: center;
    gap: 0.625rem;
    margin: 0.5rem 0 -0.25rem;
    font-size: var(--text-xs);
    letter-spacing: 0.04em;
    text-transform: uppercase;
  }

  h4::after {
    content: '';
    flex: 1;
    border-top: 1px solid var(--line);
  }
</style>
