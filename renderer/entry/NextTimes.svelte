<script lang="ts">
  import { MINUTE_MS } from '../../shared/duration'
  import { say, t } from '../../shared/messages/say'
  import { list } from '../../shared/messages/text'
  import type { Slot } from '../../shared/schedule'
  import { formatDay, formatRelative, formatTime, formatWhen } from '../lib/format'

  /** `stacked` lists them one below the other. */
  let { slots, stacked }: { slots: Slot[]; stacked?: boolean } = $props()

  // Seconds are shown only where two slots would otherwise look the same.
  const seconds = $derived(slots.some(({ due }, index) => due - (slots[index - 1]?.due ?? 0) < MINUTE_MS))
  const first = $derived(slots.find((slot) => !slot.excluded))
  const remarkOf = (slot: Slot): string => say(slot.excluded ?? slot.note ?? '')
  /** Each remark is made once, for all the slots that it is about. */
  const remarks = $derived(
    [...new Set(slots.map(remarkOf))].filter(Boolean).map((remark) => ({
      remark,
      when: list(
        slots.filter((slot) => remarkOf(slot) === remark).map(({ due }) => formatWhen(due, seconds)),
        'commas',
      ),
    })),
  )
</script>

<ol class={['small', stacked ? 'stacked' : ['chips', 'row', 'wrap']]} aria-label={t('Next times')}>
  {#each slots as slot (slot.due)}
    <li class={{ first: slot === first, excluded: slot.excluded }}>
      <time datetime={new Date(slot.due).toISOString()}>
        <span class="day">{formatDay(slot.due)}</span>
        {formatTime(slot.due, seconds)}
      </time>
    </li>
  {/each}
  {#if first && slots.length === 1}<li class="relative muted">{formatRelative(first.due)}</li>{/if}
</ol>
{#each remarks as { when, remark } (remark)}
  <p class="muted small">
    {t('{when}: {remark}', { when, remark })}
  </p>
{/each}

<style>
  li {
    color: var(--text-muted);
    white-space: nowrap;
  }

  .first {
    color: var(--accent);
    font-weight: 500;
  }

  .excluded {
    text-decoration: line-through;
  }

  .chips {
    gap: 0.25rem;
  }

  .chips li {
    padding: 0.125rem 0.4375rem;
    border-radius: var(--radius-sm);
  }

  .chips li:not(.relative) {
    background: var(--hover);
  }

  .chips li.first {
    background: var(--accent-soft);
  }

  .stacked li {
    padding-block: 0.3125rem;
    border-top: 1px solid var(--line);
  }

  .stacked li:last-child {
    padding-bottom: 0;
  }

  .stacked time {
    display: flex;
    justify-content: space-between;
    gap: 0.375rem;
  }

  .stacked .day::first-letter {
    text-transform: uppercase;
  }
</style>
