<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import { actionKind } from '../../shared/action'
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
    {#if actionKind(slot).wantsAnswer}
      <Button size="small" icon={Check} label={t('Done already')} onclick={() => edit(call('jobs.done', target))} />
    {/if}
  {/if}
  <Menu size="small" items={moveMenu(slot)}>{t('Move')}</Menu>
  <Button size="small" onclick={() => edit(call('jobs.skip', target))}>
    {slot.count ? t('Skip first') : t('Skip')}
  </Button>
{/if}

<style>
  .steps {
    display: flex;
    font-size: var(--text-sm);
  }

  .steps > :global(.button.small) {
    padding-inline: 0.3125rem;
  }

  /* They would leave no room for the job's name. The menu has them too. */
  @container slots (width < 26rem) {
    .steps {
      display: none;
    }
  }
</style>
