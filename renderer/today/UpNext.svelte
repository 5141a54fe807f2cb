<script lang="ts">
  import { t } from '../../shared/messages/say'
  import type { Timer, UpcomingSlot } from '../../shared/views'
  import { byDay } from '../lib/calendar'
  import { slotKey } from '../lib/explain'
  import DayHeading from '../ui/DayHeading.svelte'
  import SlotItem from '../upcoming/SlotItem.svelte'
  import TimerRow from './TimerRow.svelte'

  let { slots, timers }: { slots: UpcomingSlot[]; timers: Timer[] } = $props()

  /** A timer that is ringing is among what needs attention. */
  const counting = $derived(timers.filter(({ endsAt, leftMs }) => endsAt ?? leftMs))
  const others = $derived(slots.filter((slot) => !slot.canPause))
  const days = $derived(byDay(others, (slot) => slot.due))
</script>

<section aria-labelledby="up-next">
  <div class="heading">
    <h2 id="up-next">{t('Up next')}</h2>
    <a href="#/upcoming">{t('All upcoming')}</a>
  </div>
  {#if counting.length > 0}
    <ul class="list" aria-label={t('Timers')}>
      {#each counting as timer (timer.jobId)}<TimerRow {timer} />{/each}
    </ul>
  {:else if days.length === 0}
    <p class="muted">{t('Nothing is scheduled.')}</p>
  {/if}
  {#each days as { day, items } (day)}
    <DayHeading {day} minor />
    <ul class="list">
      {#each items as slot (slotKey(slot))}<SlotItem {slot} />{/each}
    </ul>
  {/each}
</section>

<style>
  p {
    padding-block: 0.5rem;
  }
</style>
