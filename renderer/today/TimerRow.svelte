<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause'
  import Play from '@lucide/svelte/icons/play'
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw'
  import { t } from '../../shared/messages/say'
  import type { Timer } from '../../shared/views'
  import { call } from '../lib/api'
  import { formatCountdown, formatTime } from '../lib/format'
  import { editJob } from '../lib/job-actions'
  import { now } from '../lib/now'
  import { attempt, edit, remember } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Menu from '../ui/Menu.svelte'
  import { moveMenu } from '../upcoming/move-menu'

  let { timer }: { timer: Timer } = $props()

  const { jobId: job, name, lengthMs, endsAt } = $derived(timer)
  const leftMs = $derived(endsAt === undefined ? (timer.leftMs ?? 0) : endsAt - now())

  /** The row shows the change itself, so there is no message. */
  async function pauseOrResume(): Promise<void> {
    const change = await attempt(call(endsAt ? 'timers.pause' : 'timers.resume', { job }))
    if (change) remember(change)
  }
</script>

<li class={['item', !endsAt && 'paused']}>
  <svg width="28" height="28" viewBox="0 0 28 28" aria-hidden="true">
    <circle cx="14" cy="14" r="10" />
    <circle class="left" cx="14" cy="14" r="10" pathLength="1" stroke-dasharray="{Math.max(0, leftMs / lengthMs)} 1" />
  </svg>
  <div class="item-text">
    <button class="item-title truncate" onclick={() => editJob(job)}>{name}</button>
    {#if timer.isSilenced}
      <span class="silenced small">{t('It ends in quiet time. Make it urgent to hear it.')}</span>
    {:else}
      <span class="muted small">{endsAt ? t('Rings at {time}', { time: formatTime(endsAt) }) : t('Paused')}</span>
    {/if}
  </div>
  <span class="countdown" role="timer">{formatCountdown(leftMs)}</span>
  <div class="item-actions">
    <Button
      size="small"
      icon={endsAt ? Pause : Play}
      label={endsAt ? t('Pause {name}', { name }) : t('Resume {name}', { name })}
      onclick={pauseOrResume}
    />
    <Button
      size="small"
      icon={RotateCcw}
      label={t('Restart {name}', { name })}
      onclick={() => edit(call('timers.restart', { job }))}
    />
    <Menu
      size="small"
      variant="ghost"
      label={t('Actions for {name}', { name })}
      items={[
        ...(endsAt ? moveMenu({ jobId: job, jobName: name, due: endsAt }) : []),
        { label: t('Done already'), separated: !!endsAt, run: () => edit(call('jobs.done', { job, due: endsAt })) },
        { label: t('Delete'), danger: true, run: () => edit(call('jobs.remove', { jobs: [job] })) },
      ]}
    />
  </div>
</li>

<style>
  .item {
    --color: var(--accent);
  }

  .paused {
    --color: var(--text-muted);
  }

  svg {
    rotate: -90deg;
    fill: none;
    stroke: var(--pressed);
    stroke-width: 3;
  }

  .left {
    stroke: var(--color);
  }

  .silenced {
    color: var(--warning);
  }

  .countdown {
    color: var(--color);
    font-size: var(--text-lg);
    font-weight: 600;
    font-variant-numeric: tabular-nums;
  }
</style>
