<script lang="ts">
  import Laptop from '@lucide/svelte/icons/laptop'
  import X from '@lucide/svelte/icons/x'
  import { openRun } from '../lib/job-actions'
  import Button from '../ui/Button.svelte'
  import KindIcon from '../ui/KindIcon.svelte'
  import OutcomeIcon from '../ui/OutcomeIcon.svelte'
  import SkipButton from '../upcoming/SkipButton.svelte'
  import type { Mark } from './marks'

  let { mark, onclear }: { mark: Mark | undefined; onclear: () => void } = $props()

  const LEGEND = {
    Succeeded: 'mark tone-success',
    'Warning or waiting': 'mark tone-warning',
    Failed: 'mark tone-danger',
    'Did not run': 'mark tone-neutral',
    Coming: 'slot',
    'Will wait': 'slot waits',
    'Will not run': 'slot struck',
    Asleep: 'gap asleep',
    Closed: 'gap',
  }
</script>

<section class={['row', mark ? 'floating-bar' : 'legend']} aria-label="Selected slot" aria-live="polite">
  {#if mark}
    {const { run, slot } = $derived(mark)}
    {#if run}<OutcomeIcon outcome={run.outcome} size={18} />
    {:else if slot}<KindIcon kind={slot.kind} />
    {:else}<Laptop size={18} />{/if}
    <div class="item-text">
      <strong class="truncate">{mark.title}</strong>
      <p>{mark.answer}</p>
    </div>
    {#if run}<Button size="small" onclick={() => openRun(run)}>Open run</Button>{/if}
    {#if slot}<SkipButton {slot} />{/if}
    <Button size="small" variant="ghost" icon={X} label="Clear the selection" onclick={onclear} />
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
