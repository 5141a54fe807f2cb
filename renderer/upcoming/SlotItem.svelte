<script lang="ts">
  import CalendarClock from '@lucide/svelte/icons/calendar-clock'
  import CalendarOff from '@lucide/svelte/icons/calendar-off'
  import CircleSlash from '@lucide/svelte/icons/circle-slash'
  import Clock from '@lucide/svelte/icons/clock'
  import CornerDownRight from '@lucide/svelte/icons/corner-down-right'
  import Hourglass from '@lucide/svelte/icons/hourglass'
  import MoveRight from '@lucide/svelte/icons/move-right'
  import Pause from '@lucide/svelte/icons/pause'
  import Plus from '@lucide/svelte/icons/plus'
  import Repeat from '@lucide/svelte/icons/repeat'
  import { LONGEST_COUNTDOWN_MS } from '../../shared/api/desktop'
  import { DAY_MS, HOUR_MS } from '../../shared/duration'
  import { say, t } from '../../shared/messages/say'
  import { list, msg } from '../../shared/messages/text'
  import type { UpcomingSlot } from '../../shared/views'
  import { daysBetween } from '../lib/calendar'
  import { formatBeside, willRun } from '../lib/explain'
  import { formatCountdown, formatDate, formatRelative, formatTime, formatWhen } from '../lib/format'
  import { editJob } from '../lib/job-actions'
  import { now } from '../lib/now'
  import KindIcon from '../ui/KindIcon.svelte'
  import SlotActions from './SlotActions.svelte'

  /** `dated` is for a list with no day headings. */
  let { slot, dated }: { slot: UpcomingSlot; dated?: boolean } = $props()

  const remarks = $derived(
    [
      {
        icon: CircleSlash,
        text:
          slot.skipped &&
          (slot.nextAt
            ? msg('Skipped. Next time: {when}', { when: formatBeside(slot.nextAt, slot.due) })
            : msg('Skipped')),
      },
      {
        icon: CalendarClock,
        text:
          slot.eventAt &&
          slot.eventAt !== slot.due &&
          msg('For {when}', { when: formatBeside(slot.eventAt, slot.due) }),
      },
      { icon: Pause, text: slot.paused && msg('Paused') },
      { icon: CalendarOff, text: slot.excluded },
      {
        icon: MoveRight,
        text: slot.movedFrom && msg('Moved from {when}', { when: formatBeside(slot.movedFrom, slot.due) }),
      },
      { icon: Plus, text: slot.extra && msg('Extra run') },
      {
        icon: Repeat,
        text:
          slot.count &&
          msg('{count, plural, one {# time} other {# times}}, until {time}', {
            count: slot.count,
            time: formatTime(slot.lastDue ?? slot.due),
          }),
      },
      { icon: CornerDownRight, text: slot.followers && msg('Then {names}', { names: list(slot.followers) }) },
      { icon: Clock, text: slot.note, warns: true },
      {
        icon: Hourglass,
        text: willRun(slot) && slot.willWait && (slot.remedy ?? msg('Will wait: {reason}', { reason: slot.willWait })),
        warns: true,
      },
    ].flatMap(({ text, ...look }) => (text ? [{ ...look, text: say(text) }] : [])),
  )
  const againToday = $derived(
    willRun(slot) && slot.nextAt !== undefined && daysBetween(slot.due, slot.nextAt) === 0 && slot.nextAt,
  )
  const soon = $derived(slot.due - now() < (dated ? DAY_MS : HOUR_MS))
</script>

<li class="item">
  <time class="item-time" title={formatWhen(slot.due, true)}>{formatTime(slot.due)}</time>
  <KindIcon kind={slot.kind} plain />
  <button
    class={['item-title truncate', !willRun(slot) && 'struck']}
    title={slot.jobName}
    onclick={() => editJob(slot.jobId)}
  >
    {slot.jobName}
  </button>
  <div class="end">
    {#if slot.timer && willRun(slot) && slot.due - now() <= LONGEST_COUNTDOWN_MS}
      <span class="when countdown item-time" role="timer">
        {t('{time} left', { time: formatCountdown(slot.due - now()) })}
      </span>
    {:else if againToday && !soon}
      <span class="when item-time">{t('again at {time}', { time: formatTime(againToday) })}</span>
    {:else if soon || dated}
      <span class="when item-time">
        {soon
          ? formatRelative(Math.max(slot.due, now() + 1000))
          : formatDate(slot.due, { day: 'numeric', month: 'short' })}
      </span>
    {/if}
    <div class="item-actions on-hover"><SlotActions {slot} /></div>
  </div>
  {#each remarks as remark (remark.icon)}
    <span class={['remark small', remark.warns && 'warns']}><remark.icon size={12} />{remark.text}</span>
  {/each}
</li>

<style>
  .item {
    container: slots / inline-size;
    display: grid;
    grid-template-columns: auto auto minmax(0, 1fr) auto;
    align-content: center;
    row-gap: 0;
  }

  .struck {
    color: var(--text-muted);
    text-decoration: line-through;
  }

  .remark {
    grid-column: 3 / -1;
    color: var(--text-muted);
    overflow-wrap: anywhere;
  }

  .remark :global(svg) {
    margin-right: 0.25rem;
    vertical-align: -0.1em;
  }

  .warns {
    color: var(--warning);
  }

  .end {
    position: relative;
    display: flex;
    align-items: center;
    height: 1.25rem;
  }

  .when {
    min-width: 0;
  }

  .countdown {
    color: var(--accent);
    font-weight: 600;
  }

  /* The buttons take room only while they show. The name is then cut short before them, and no row changes height. */
  @media (hover: hover) {
    .item:not(:hover, :focus-within, :has(:global([data-state='open']))) .item-actions {
      position: absolute;
      right: 0;
    }
  }

  .item:is(:hover, :focus-within, :has(:global([data-state='open']))) .end:has(:global(button)) .when {
    display: none;
  }

  @media (hover: none) {
    .when {
      display: none;
    }
  }
</style>
