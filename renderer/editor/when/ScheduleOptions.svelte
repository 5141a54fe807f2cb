<script lang="ts">
  import { t } from '../../../shared/messages/say'
  import { hasTimes, isRepeating, WEEKDAYS, type Weekday } from '../../../shared/schedule'
  import { live } from '../../lib/live.svelte'
  import Columns from '../Columns.svelte'
  import { getForm } from '../form.svelte'
  import Toggles from '../inputs/Toggles.svelte'
  import Option from '../Option.svelte'
  import { addToSummary } from '../summary.svelte'
  import { triggerEditor } from '../triggers/table'
  import { extrasOf } from './picks'
  import { weekdayOptions } from './weekdays'
  import type { When } from './when.svelte'

  let { when }: { when: When } = $props()

  const ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone').filter((zone) => zone !== 'UTC')]
  const ON_EXCLUDED = [
    { value: 'skip', label: t('Skip it') },
    { value: 'before', label: t('Move it to the allowed day before') },
    { value: 'after', label: t('Move it to the allowed day after') },
  ]

  const form = getForm()
  const { schedule } = $derived(form.job)
  const { Fields } = $derived(triggerEditor(schedule))
  const sets = live('exclusions.list', () => ({}), ['jobs', 'settings'])
  const allowedDays = $derived(form.get<Weekday[]>('schedule.allowedDays'))
  const excluded = $derived(form.get<string[]>('schedule.exclude') ?? [])
  const setNames = $derived([...new Set([...excluded, ...(sets.value ?? []).map(({ name }) => name)])].sort())

  addToSummary(() => allowedDays !== undefined && t('Allowed days'))
  addToSummary(() => excluded.length > 0 && t('Dates left out'))
</script>

{#if Fields}
  <Columns title={t('Schedule')}>
    {#if hasTimes(schedule)}
      <Option
        path="schedule.timeZone"
        label={t('Time zone')}
        type="word"
        placeholder={t('This computer’s')}
        suggestions={ZONES}
      />
    {/if}
    {#if isRepeating(schedule)}
      {const bothEnds = t('Give both times, or neither.')}
      <Option path="schedule.randomDelay" label={t('Random delay, up to')} type="duration" placeholder={t('None')} />
      <Option path="schedule.startAt" label={t('Starts')} type="date" />
      <Option path="schedule.endAt" label={t('Ends')} type="date" />
      <Option path="schedule.count" label={t('Number of times')} type="number" placeholder={t('No limit')} />
      <div class="hours">
        <Option path="schedule.allowedHours.from" label={t('Only from')} type="time" missing={bothEnds} />
        <Option path="schedule.allowedHours.to" label={t('Only until')} type="time" missing={bothEnds} />
      </div>
    {/if}
    {#if !when.usesPicks || extrasOf(schedule, [])}<Fields part="options" />{/if}
  </Columns>
{/if}
{#if isRepeating(schedule)}
  <Toggles
    label={t('Allowed days')}
    options={weekdayOptions()}
    columns={7}
    error={form.errorAt('schedule.allowedDays')}
    bind:value={
      () => allowedDays ?? [...WEEKDAYS],
      (days) =>
        form.set(
          'schedule.allowedDays',
          days.length === WEEKDAYS.length ? undefined : WEEKDAYS.filter((day) => days.includes(day)),
        )
    }
  />
  {#if setNames.length > 0}
    <Toggles
      label={t('Leave out these days off')}
      options={setNames.map((name) => ({ value: name, label: name }))}
      error={form.errorAt('schedule.exclude')}
      bind:value={() => excluded, (names) => form.set('schedule.exclude', names.length > 0 ? names : undefined)}
    />
  {:else}
    <p class="muted small">{t('To leave out holidays, add them in Settings.')}</p>
  {/if}
  {#if allowedDays || excluded.length > 0 || schedule.onExcluded}
    <Columns>
      <Option
        path="schedule.onExcluded"
        label={t('When it falls on a day that is left out')}
        options={ON_EXCLUDED}
        fallback="skip"
      />
    </Columns>
  {/if}
{/if}

<style>
  .hours {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 0.375rem;
  }
</style>
