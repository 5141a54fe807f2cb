<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import { capitalised } from '../lib/format'
  import Button from '../ui/Button.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Select from '../ui/Select.svelte'
  import Toggles from './inputs/Toggles.svelte'
  import { placeName } from './picks'
  import { weekdayOptions } from './weekdays'
  import type { When } from './when.svelte'

  let { when }: { when: When } = $props()

  const WEEKDAYS = weekdayOptions()
  const MONTH_DAYS = [
    ...Array.from({ length: 31 }, (_, index) => ({ value: index + 1, label: `${index + 1}` })),
    { value: -1, label: 'Last' },
  ]
  const PLACES = [1, 2, 3, 4, 5, -1].map((value) => ({ value, label: capitalised(placeName(value)) }))
  const MONTHLY_BY = [
    { value: 'date', label: 'By date' },
    { value: 'weekday', label: 'By weekday' },
  ]

  const { unit, every, from, times, weekdays, monthDays, nth } = $derived(when.picks)

  function addTime(): void {
    const hour = (Number(times.at(-1)?.slice(0, 2)) + 4) % 24
    when.pick({ times: [...times, `${String(hour).padStart(2, '0')}:00`] })
  }
</script>

{#if unit === 'week'}
  <Toggles
    label="On"
    options={WEEKDAYS}
    columns={7}
    bind:value={() => weekdays, (weekdays) => when.pick({ weekdays })}
  />
{:else if unit === 'month'}
  <div class="row wrap">
    <Segmented
      label="Day of the month"
      options={MONTHLY_BY}
      bind:value={
        () => (nth ? 'weekday' : 'date'),
        (by) => when.pick({ nth: by === 'weekday' ? { place: 1, weekday: 'mon' } : undefined })
      }
    />
    {#if nth}
      <Select
        aria-label="Which week"
        options={PLACES}
        bind:value={() => nth.place, (place) => when.pick({ nth: { ...nth, place } })}
      />
      <Select
        aria-label="Weekday"
        options={WEEKDAYS.map(({ value, name }) => ({ value, label: name }))}
        bind:value={() => nth.weekday, (weekday) => when.pick({ nth: { ...nth, weekday } })}
      />
    {/if}
  </div>
  {#if !nth}
    <Toggles
      label="On"
      options={MONTH_DAYS}
      columns={11}
      bind:value={() => monthDays, (monthDays) => when.pick({ monthDays })}
    />
  {/if}
{/if}

<div class="row wrap sentence">
  <label class="row">
    Every
    <input class="count" type="number" min="1" bind:value={() => every, (every) => when.pick({ every })} />
    {unit}{every === 1 ? '' : 's'}
  </label>
  {#if every > 1}
    <label class="row">
      from <input type="date" max="9999-12-31" bind:value={() => from, (from) => when.pick({ from })} />
    </label>
  {/if}
  <span>at</span>
  {#each times as time, index (index)}
    <span class="row time">
      <input
        type="time"
        aria-label={index === 0 ? 'Time' : `Time ${index + 1}`}
        bind:value={() => time, (changed) => when.pick({ times: times.with(index, changed) })}
      />
      {#if times.length > 1}
        <Button
          variant="ghost"
          size="small"
          icon={X}
          label="Remove {time}"
          onclick={() => when.pick({ times: times.toSpliced(index, 1) })}
        />
      {/if}
    </span>
  {/each}
  <Button variant="ghost" size="small" icon={Plus} label="Add a time" onclick={addTime} />
</div>

<style>
  .sentence {
    row-gap: 0.375rem;
  }

  input {
    width: auto;
  }

  .count {
    width: 3.75rem;
  }

  .time {
    gap: 0;
  }
</style>
