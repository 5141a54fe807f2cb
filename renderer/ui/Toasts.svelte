<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import X from '@lucide/svelte/icons/x'
  import { toasts } from '../lib/toasts.svelte'
  import Button from './Button.svelte'

  const shown = $derived(toasts.current)

  function act(): void {
    const action = shown?.action
    toasts.dismiss()
    action?.run()
  }
</script>

<div
  class="toasts"
  role="status"
  aria-label="Messages"
  onpointerenter={toasts.hold}
  onpointerleave={toasts.release}
  onfocusin={toasts.hold}
  onfocusout={toasts.release}
>
  {#if shown}
    <div class="toast row">
      {#if shown.failed}<CircleAlert size={16} color="var(--danger)" />{/if}
      <div class="text grow">
        <p>{shown.message}</p>
        {#each shown.notes ?? [] as note, index (index)}<p class="muted small">{note}</p>{/each}
      </div>
      {#if shown.action}<Button size="small" onclick={act}>{shown.action.label}</Button>{/if}
      <Button variant="ghost" size="small" icon={X} label="Dismiss" onclick={toasts.dismiss} />
    </div>
  {/if}
</div>

<style>
  .toasts {
    position: fixed;
    right: 1.25rem;
    bottom: 1.25rem;
    z-index: 30;
    max-width: min(30rem, 100vw - 2.5rem);
  }

  :global(body:has(.floating-bar)) .toasts {
    bottom: 6rem;
  }

  .toast {
    padding: 0.5rem 0.5rem 0.5rem 0.875rem;
    border-radius: var(--radius-lg);
    background: var(--raised);
    box-shadow: var(--shadow-lg);
    animation: rise var(--quick);
  }

  .text {
    max-height: 40vh;
    margin-right: 0.5rem;
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
</style>
