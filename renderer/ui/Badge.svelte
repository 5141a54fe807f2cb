<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte'
  import type { Snippet } from 'svelte'
  import type { Tone } from '../lib/looks'

  let { tone = 'neutral', icon: Icon, children }: { tone?: Tone; icon?: LucideIcon; children: Snippet } = $props()
</script>

<span class="badge tone-{tone}">
  {#if Icon}<Icon size={12} />{/if}<span class="truncate">{@render children()}</span>
</span>

<style>
  .badge {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 0.25rem;
    max-width: 100%;
    height: 1.25rem;
    padding: 0 0.4375rem;
    border-radius: 1rem;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: var(--text-xs);
    font-weight: 550;
  }
</style>
