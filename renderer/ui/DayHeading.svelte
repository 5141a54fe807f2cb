<script lang="ts">
  import { daysBetween } from '../lib/calendar'
  import { capitalised, formatDate, formatDay } from '../lib/format'
  import { now } from '../lib/now'

  /** A `minor` heading divides a section that has a heading of its own. */
  let { day, minor }: { day: number; minor?: boolean } = $props()

  const near = $derived(Math.abs(daysBetween(now(), day)) <= 1)
  const year = $derived(new Date(day).getFullYear() === new Date(now()).getFullYear() ? undefined : 'numeric')
</script>

<div class={['heading', { minor }]}>
  <svelte:element this={minor ? 'h3' : 'h2'}>
    {capitalised(near ? formatDay(day) : formatDate(day, { weekday: 'long' }))}
  </svelte:element>
  <span>{formatDate(day, { weekday: near ? 'long' : undefined, day: 'numeric', month: 'long', year })}</span>
</div>

<style>
  .minor {
    margin: 0.75rem 0 0.125rem;
    padding: 0;
    border: 0;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }
</style>
