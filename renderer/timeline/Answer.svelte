<script lang="ts">
  import Laptop from '@lucide/svelte/icons/laptop'
  import X from '@lucide/svelte/icons/x'
  import { say, t } from '../../shared/messages/say'
  import { openRun } from '../lib/job-actions'
  import Button from '../ui/Button.svelte'
  import KindIcon from '../ui/KindIcon.svelte'
  import OutcomeIcon from '../ui/OutcomeIcon.svelte'
  import SlotActions from '../upcoming/SlotActions.svelte'
  import type { Mark } from './marks'

  let { mark, onclear }: { mark: Mark | undefined; onclear: () => void } = $props()

  const LEGEND = {
    [t('Succeeded')]: 'mark tone-success',
    [t('Warning or waiting')]: 'mark tone-warning',
    [t('Failed')]: 'mark tone-danger',
    [t('Did not run')]: 'mark tone-neutral',
    [t('Coming')]: 'slot',
    [t('Will wait')]: 'slot waits',
    [t('Will not run')]: 'slot struck',
    [t('Asleep')]: 'gap asleep',
    [t('Closed')]: 'gap',
  }
</script>

<section class={['row', mark ? 'floating-bar' : 'legend']} aria-label={t('Selected time')} aria-live="polite">
  {#if mark}
    {const { run, slot } = $derived(mark)}
    {#if run}<OutcomeIcon outcome={run.outcome} size={18} />
    {:else if slot}<KindIcon kind={slot.kind} />
    {:else}<Laptop size={18} />{/if}
    <div class="item-text">
      <strong class="truncate">{mark.title}</strong>
      <p>{say(mark.answer)}</p>
    </div>
    {#if run}<Button size="small" onclick={() => openRun(run)}>{t('Open run')}</Button>{/if}
    {#if slot}<SlotActions {slot} />{/if}
    <Button size="small" variant="ghost" icon={X} label={t('Clear the selection')} onclick={onclear} />
  {:else}
    <ul class="row wrap muted">
      {#each Object.entries(LEGEND) as [label, classes] (label)}
        <li class="row"><span class={classes}></span>{label}</li>
      {/each}
    </ul>
  {/if}
</section>

<style>
  section {
    gap: 0.75rem;
  }

  .legend {
    z-index: 3;
    padding-block: 0.625rem;
    background: var(--surface);
  }

  @media (height > 30rem) and (width > 40rem) {
    .legend {
      position: sticky;
      bottom: 0;
      border-top: 1px solid var(--line);
    }
  }

  ul {
    gap: 0.125rem 1rem;
    font-size: var(--text-xs);
  }

  li {
    gap: 0.375rem;
  }

  .mark {
    width: 5px;
  }

  .gap {
    width: 1rem;
  }
</style>
