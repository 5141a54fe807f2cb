<script lang="ts">
  import { WEEKDAYS, type Weekday } from '../../shared/schedule'
  import { live } from '../lib/live.svelte'
  import Columns from './Columns.svelte'
  import { getForm } from './form.svelte'
  import Toggles from './inputs/Toggles.svelte'
  import Option from './Option.svelte'
  import { weekdayOptions } from './weekdays'
  import { isRepeating, type When } from './when.svelte'

  let { when }: { when: When } = $props()

  const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone').filter((zone) => zone !== 'UTC')]

  const form = getForm()
  const { schedule } = $derived(form.job)
  const sets = live('exclusions.list', () => ({}), ['jobs', 'settings'])
  const excluded = $derived(form.get<string[]>('schedule.exclude') ?? [])
  const setNames = $derived([...new Set([...(sets.value ?? []).map(({ name }) => name), ...excluded])])
</script>

{#if schedule.kind === 'once' || isRepeating(schedule)}
  {#key `${when.revision}${schedule.kind}`}
    <Columns title="Schedule">
      <Option path="schedule.timeZone" label="Time zone" placeholder="This machine’s" suggestions={ZONES} />
      {#if isRepeating(schedule)}
        <Option path="schedule.randomDelay" label="Random delay, up to" type="duration" placeholder="None" />
        <Option path="schedule.startAt" label="Starts" type="date" />
        <Option path="schedule.endAt" label="Ends" type="date" />
        <Option path="schedule.count" label="Number of times" type="number" placeholder="No limit" />
        <div class="hours">
          <Option path="schedule.allowedHours.from" label="Only from" type="time" />
          <Option path="schedule.allowedHours.to" label="Only until" type="time" />
        </div>
        {#if schedule.kind === 'interval'}
          <Option path="schedule.initialDelay" label="First time after" type="duration" placeholder="One interval" />
        {:else if when.mode === 'recurrence'}
          <Option
            path="schedule.times"
            label="Times of day"
            type="words"
            placeholder="08:00, 20:30"
            hint="In place of the first time’s own."
          />
          <Option
            path="schedule.offsets"
            label="Offsets"
            type="words"
            placeholder="-15m, -1d"
            hint="Each gives a slot before or after."
          />
          <Option path="schedule.dates" label="Also at (RDATE)" type="lines" mono placeholder="2027-03-01T09:00" />
          <Option path="schedule.exceptDates" label="Not on (EXDATE)" type="lines" mono placeholder="2027-12-25" />
        {/if}
      {/if}
    </Columns>
  {/key}
  {#if isRepeating(schedule)}
    <Toggles
      label="Allowed days"
      options={weekdayOptions()}
      columns={7}
      error={form.errorAt('schedule.allowedDays')}
      bind:value={
        () => form.get<Weekday[]>('schedule.allowedDays') ?? [...WEEKDAYS],
        (days) => form.set('schedule.allowedDays', days.length === WEEKDAYS.length ? undefined : days)
      }
    />
    {#if setNames.length > 0}
      <Toggles
        label="Leave out these sets of dates"
        options={setNames.map((name) => ({ value: name, label: name }))}
        error={form.errorAt('schedule.exclude')}
        bind:value={() => excluded, (names) => form.set('schedule.exclude', names.length > 0 ? names : undefined)}
      />
    {:else}
      <p class="muted small">To leave out holidays, add a set of dates in Settings.</p>
    {/if}
  {/if}
{/if}

<style>
  .hours {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 0.375rem;
  }
</style>
