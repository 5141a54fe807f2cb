<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import { say, t } from '../../shared/messages/say'
  import type { UpcomingSlot } from '../../shared/views'
  import { call } from '../lib/api'
  import { willRun } from '../lib/explain'
  import { edit } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Menu from '../ui/Menu.svelte'
  import { moveMenu, stepsOf } from './move-menu'

  let { slot }: { slot: UpcomingSlot } = $props()

  const target = $derived({ job: slot.jobId, due: slot.due })
  const canBeDone = $derived(slot.isNext && slot.kind === 'reminder')
  const done = { label: t('Done already'), run: () => edit(call('jobs.done', target)) }
  const skip = $derived({ label: slot.count ? t('Skip first') : t('Skip'), run: () => edit(call('jobs.skip', target)) })
</script>

{#if slot.skipped}
  <Button size="small" onclick={() => edit(call('jobs.unskip', target))}>{t('Unskip')}</Button>
{:else if willRun(slot) && !slot.delayed}
  {#if slot.isNext}
    <div class="steps">
      {#each stepsOf(slot) as { short, label, to } (to)}
        <Button
          size="small"
          variant="ghost"
          title={say(label)}
          onclick={() => edit(call('jobs.move', { ...target, to }))}
        >
          {say(short)}
        </Button>
      {/each}
    </div>
  {/if}
  <div class="buttons">
    {#if canBeDone}<Button size="small" icon={Check} label={done.label} onclick={done.run} />{/if}
    <Menu size="small" items={moveMenu(slot)}>{t('Move')}</Menu>
    <Button size="small" onclick={skip.run}>{skip.label}</Button>
  </div>
  <div class="folded">
    <Menu
      size="small"
      label={t('Actions for {name}', { name: slot.jobName })}
      items={[canBeDone && done, ...moveMenu(slot), { ...skip, separated: true }]}
    />
  </div>
{/if}

<style>
  .steps {
    display: flex;
    font-size: var(--text-sm);
  }

  .steps > :global(.button.small) {
    padding-inline: 0.3125rem;
  }

  .buttons {
    display: contents;
  }

  .folded {
    display: none;
  }

  /* They would leave no room for the job's name. The menu has them too. */
  @container slots (width < 26rem) {
    .steps {
      display: none;
    }
  }

  @container slots (width < 21rem) {
    .buttons {
      display: none;
    }

    .folded {
      display: contents;
    }
  }
</style>
