<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import Info from '@lucide/svelte/icons/info'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import type { Snippet } from 'svelte'
  import type { Tone } from '../lib/looks'

  let { tone = 'neutral', children, actions }: { tone?: Tone; children: Snippet; actions?: Snippet } = $props()

  const ICONS = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert }
  const Icon = $derived(ICONS[tone])
</script>

<div class="notice tone-{tone}" role={tone === 'danger' ? 'alert' : undefined}>
  <div class="message">
    <Icon size={15} />
    <div class="grow">{@render children()}</div>
  </div>
  {#if actions}<div class="row wrap">{@render actions()}</div>{/if}
</div>

<style>
  .notice {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.5rem 1rem;
    padding: 0.5625rem 0.75rem;
    border-radius: calc(var(--radius) + 2px);
    background: var(--tone-soft);
    overflow-wrap: anywhere;
  }

  .message {
    display: flex;
    flex: 1 1 14rem;
    gap: 0.5rem;
    min-width: 0;
  }

  .message > :global(svg) {
    margin-top: 0.15rem;
    color: var(--tone);
  }
</style>
