<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import X from '@lucide/svelte/icons/x'
  import { say, t } from '../../shared/messages/say'
  import { toasts } from '../lib/toasts.svelte'
  import Button from './Button.svelte'

  const shown = $derived(toasts.current)
  let heightPx = $state(0)

  function act(): void {
    const action = shown?.action
    toasts.dismiss()
    action?.run()
  }

  // The view and the dialogs end above this, so that a message never covers a button.
  $effect(() => document.documentElement.style.setProperty('--toast-room', heightPx ? `${heightPx + 28}px` : '0px'))
</script>

<div
  class="toasts"
  role="status"
  aria-label={t('Messages')}
  bind:offsetHeight={heightPx}
  onpointerenter={toasts.hold}
  onpointerleave={toasts.release}
  onfocusin={toasts.hold}
  onfocusout={toasts.release}
>
  <!-- Each message has buttons of its own, so that a click aimed at one Undo cannot land on the next. -->
  {#each shown ? [shown] : [] as toast (toast)}
    <div class="toast row">
      {#if toast.failed}<CircleAlert size={16} color="var(--danger)" />{/if}
      <div class="text grow">
        <p>{say(toast.message)}</p>
        {#each toast.notes ?? [] as note, index (index)}<p class="muted small">{say(note)}</p>{/each}
      </div>
      {#if toast.action}<Button size="small" onclick={act}>{say(toast.action.label)}</Button>{/if}
      <Button variant="ghost" size="small" icon={X} label={t('Hide this message')} onclick={toasts.dismiss} />
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    right: 1.25rem;
    bottom: 1.25rem;
    z-index: 30;
    max-width: min(30rem, 100vw - 2.5rem);
  }

  .toast {
    padding: 0.5rem 0.5rem 0.5rem 0.875rem;
    border-radius: var(--radius-lg);
    background: var(--raised);
    box-shadow: var(--shadow-lg);
    animation: rise var(--quick);
  }

  .text {
    max-height: 25vh;
    margin-right: 0.5rem;
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
</style>
