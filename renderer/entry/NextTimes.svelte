<script lang="ts">
  import { MINUTE_MS } from '../../shared/duration'
  import type { Slot } from '../../shared/schedule'
  import { formatRelative, formatWhen } from '../lib/format'

  let { slots }: { slots: Slot[] } = $props()

  // Seconds are shown only where two slots would otherwise look the same.
  const seconds = $derived(slots.some(({ due }, index) => due - (slots[index - 1]?.due ?? 0) < MINUTE_MS))
  const first = $derived(slots.find((slot) => !slot.excluded))
  const remarked = $derived(slots.filter((slot) => slot.excluded ?? slot.note))
</script>

<ol class="row wrap small" aria-label="Next times">
  {#each slots as slot (slot.due)}
    <li class={{ first: slot === first, excluded: slot.excluded }}>
      <time datetime={new Date(slot.due).toISOString()}>{formatWhen(slot.due, seconds)}</time>
      {#if slots.length === 1}<span class="muted">{formatRelative(slot.due)}</span>{/if}
    </li>
  {/each}
</ol>
{#each remarked as slot (slot.due)}
  <p class="muted small">{formatWhen(slot.due, seconds)}: {slot.excluded ?? slot.note}</p>
{/each}

<style>
  ol {
    gap: 0.25rem;
  }

  li {
    display: flex;
    gap: 0.5rem;
    padding: 0.125rem 0.4375rem;
    border-radius: var(--radius-sm);
    background: var(--hover);
    color: var(--text-muted);
    white-space: nowrap;
  }

  .first {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 500;
  }

  .first .muted {
    font-weight: 400;
  }

  .excluded {
    text-decoration: line-through;
  }
</style>
