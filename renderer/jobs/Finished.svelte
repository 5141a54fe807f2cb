<!-- The one-off reminders that have been answered. They are folded away until they are asked or searched for. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import { t } from '../../shared/messages/say'
  import type { Finished } from '../../shared/api/reminders'
  import { call } from '../lib/api'
  import { formatCount, formatWhen } from '../lib/format'
  import { editJob } from '../lib/job-actions'
  import { live } from '../lib/live.svelte'
  import { Paging } from '../lib/paging.svelte'
  import { getSettings } from '../lib/settings'
  import { edit } from '../lib/toasts.svelte'
  import Tick from '../reminders/Tick.svelte'
  import { timeMenu } from '../reminders/time-menu'
  import Menu, { type MenuItem } from '../ui/Menu.svelte'
  import Pager from '../ui/Pager.svelte'

  interface Props {
    filter: { search?: string; tag?: string }
    /** Told how many the filter finds. */
    oncount: (total: number) => void
  }

  let { filter, oncount }: Props = $props()

  const settings = getSettings()
  const paging = new Paging(25, () => filter)
  const finished = live('reminders.finished', () => ({ ...filter, ...paging.range }), ['jobs', 'inbox'])
  const { reminders = [], total = 0 } = $derived({ ...finished.value })
  let open = $derived(filter.search !== undefined)

  $effect(() => oncount(total))

  function againMenu({ jobId: job, name, isTimer }: Finished): (MenuItem | false)[] {
    return [
      isTimer && { label: t('Restart'), run: () => edit(call('timers.restart', { job })) },
      ...timeMenu(job, name, settings()),
      { label: t('No time yet'), run: () => edit(call('reminders.setTime', { job })) },
      { label: t('Delete'), danger: true, separated: true, run: () => edit(call('jobs.remove', { jobs: [job] })) },
    ]
  }
</script>

{#if total > 0}
  <details bind:open>
    <summary class="heading">
      <ChevronRight size={15} />
      <h2>{t('Finished')}</h2>
      <span>{formatCount(total)}</span>
    </summary>
    {#if open}
      <ul class="list" aria-label={t('Finished')}>
        {#each reminders as reminder (reminder.jobId)}
          {const { jobId: job, name, doneAt, finishedAt } = $derived(reminder)}
          <li class="item">
            <Tick isDone label={t('Done: {name}', { name })} onclick={() => edit(call('reminders.reopen', { job }))} />
            <div class="item-text">
              <button class="item-title truncate muted" title={name} onclick={() => editJob(job)}>{name}</button>
              <span class="muted small">
                {doneAt
                  ? t('Done {when}', { when: formatWhen(doneAt) })
                  : t('Dismissed {when}', { when: formatWhen(finishedAt) })}
              </span>
            </div>
            <div class="item-actions">
              <Menu size="small" variant="ghost" items={againMenu(reminder)}>{t('Use again')}</Menu>
            </div>
          </li>
        {/each}
      </ul>
      <Pager {paging} shown={finished.loading ? undefined : reminders.length} {total} />
    {/if}
  </details>
{/if}

<style>
  summary {
    align-items: center;
    cursor: pointer;
  }

  summary :global(svg) {
    color: var(--faint);
    transition: rotate var(--quick);
  }

  [open] > summary :global(svg) {
    rotate: 90deg;
  }
</style>
