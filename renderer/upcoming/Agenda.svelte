<script lang="ts">
  import CalendarDays from '@lucide/svelte/icons/calendar-days'
  import { untrack } from 'svelte'
  import { t } from '../../shared/messages/say'
  import { byDay } from '../lib/calendar'
  import { slotKey } from '../lib/explain'
  import { live } from '../lib/live.svelte'
  import { Paging } from '../lib/paging.svelte'
  import Trouble from '../shell/Trouble.svelte'
  import DayHeading from '../ui/DayHeading.svelte'
  import Empty from '../ui/Empty.svelte'
  import Pager from '../ui/Pager.svelte'
  import OnEvents from './OnEvents.svelte'
  import SlotItem from './SlotItem.svelte'

  interface Props {
    /** With a stretch of time, it lists only that, under the given heading. The subtitle names the day, if it is one. */
    stretch?: { from: number; until: number; title: string; subtitle?: string }
    label?: string
    pageSize?: number
  }

  let { stretch, label = t('Selected times'), pageSize = 40 }: Props = $props()

  const paging = new Paging(
    untrack(() => pageSize),
    () => stretch?.until,
  )
  const upcoming = live('upcoming.list', () => ({ from: stretch?.from, until: stretch?.until, ...paging.range }), [
    'jobs',
    'runs',
  ])
  const slots = $derived(upcoming.value?.slots ?? [])
</script>

<div class="sections" aria-busy={upcoming.loading}>
  <Trouble problem={upcoming.problem} />
  {#if stretch}
    <section aria-label={label}>
      <div class="heading" aria-live="polite">
        <h2>{stretch.title}</h2>
        <span>{stretch.subtitle}</span>
      </div>
      <ul class="list">
        {#each slots as slot (slotKey(slot))}
          <SlotItem {slot} dated={!stretch.subtitle} />
        {:else}
          {#if upcoming.value}<li class="item muted">{t('Nothing is due.')}</li>{/if}
        {/each}
      </ul>
    </section>
  {:else}
    {#if paging.offset === 0}<OnEvents />{/if}
    {#each byDay(slots, (slot) => slot.due) as { day, items } (day)}
      <section>
        <DayHeading {day} />
        <ul class="list">
          {#each items as slot (slotKey(slot))}<SlotItem {slot} />{/each}
        </ul>
      </section>
    {:else}
      {#if upcoming.value}
        <Empty icon={CalendarDays} title={t('Nothing is scheduled')} message={t('Whatever has a time appears here.')} />
      {/if}
    {/each}
  {/if}
  <Pager {paging} shown={upcoming.loading ? undefined : slots.length} more={upcoming.value?.more} />
</div>
