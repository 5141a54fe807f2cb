<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte'
  import type { Snippet } from 'svelte'

  interface Props {
    icon: LucideIcon
    title: string
    message?: string
    children?: Snippet
  }

  let { icon: Icon, title, message, children }: Props = $props()
</script>

<div class="empty">
  <span class="icon"><Icon size={20} strokeWidth={1.75} /></span>
  <strong>{title}</strong>
  {#if message}<p class="muted">{message}</p>{/if}
  {#if children}<div class="row wrap">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: 0.25rem;
    max-width: 26rem;
    margin-inline: auto;
    padding: 3rem 1rem;
    text-align: center;
    overflow-wrap: anywhere;
  }

  .icon {
    display: grid;
    margin-bottom: 0.5rem;
    padding: 0.75rem;
    border-radius: 50%;
    background: var(--hover);
    color: var(--text-muted);
  }

  .row {
    justify-content: center;
    margin-top: 0.75rem;
  }
</style>
