<script lang="ts">
  import CalendarSync from '@lucide/svelte/icons/calendar-sync'
  import type { CalendarView } from '../../shared/calendars'
  import { openDialog } from '../lib/dialogs.svelte'
  import { formatWhen } from '../lib/format'
  import CalendarActions from './CalendarActions.svelte'
  import { detailOf, errorOf } from './words'

  /** All of a subscription's reminders, as one row among the jobs. */
  let { calendar }: { calendar: CalendarView } = $props()

  const error = $derived(errorOf(calendar))
</script>

<li class="item">
  <span class="icon"><CalendarSync size={16} /></span>
  <div class="item-text">
    <button class="item-title truncate" onclick={() => openDialog('calendar', { calendar })}>{calendar.name}</button>
    <span class="muted small truncate">{detailOf(calendar)}</span>
    {#if error}<span class="error small">{error}</span>{/if}
  </div>
  {#if calendar.next}<span class="muted small">{formatWhen(calendar.next)}</span>{/if}
  <div class="item-actions"><CalendarActions {calendar} /></div>
</li>

<style>
  .icon {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.625rem;
    color: var(--accent);
  }

  .error {
    color: var(--danger);
  }
</style>
