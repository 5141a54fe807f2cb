<script lang="ts">
  import { daysBetween } from '../lib/calendar'
  import { capitalised, formatDate, formatDay } from '../lib/format'
  import { now } from '../lib/now'

  let { day }: { day: number } = $props()

  const near = $derived(Math.abs(daysBetween(now(), day)) <= 1)
  const year = $derived(new Date(day).getFullYear() === new Date(now()).getFullYear() ? undefined : 'numeric')
</script>

<div class="heading">
  <h2>{capitalised(near ? formatDay(day) : formatDate(day, { weekday: 'long' }))}</h2>
  <span>{formatDate(day, { weekday: near ? 'long' : undefined, day: 'numeric', month: 'long', year })}</span>
</div>
