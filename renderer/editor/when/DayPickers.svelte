<!-- Which days of the week, month or year are meant. -->
<script lang="ts">
  import { currentLanguage, t } from '../../../shared/messages/say'
  import { formatDate } from '../../lib/format'
  import Segmented from '../../ui/Segmented.svelte'
  import Select from '../../ui/Select.svelte'
  import Toggles from '../inputs/Toggles.svelte'
  import { meetsShortMonth, type Days, type Picks } from './picks'
  import { weekdayOptions } from './weekdays'

  let { picks, onpick }: { picks: Picks; onpick: (days: Partial<Days>) => void } = $props()

  const LEAP_YEAR = 2024
  const LAST = { value: -1, label: t('Last') }
  const WEEKDAYS = weekdayOptions()
  const MONTHS = Array.from({ length: 12 }, (_, index) => ({
    value: index + 1,
    label: formatDate(new Date(LEAP_YEAR, index).getTime(), { month: 'long' }),
  }))
  const SAMPLE_DATE = formatDate(new Date(LEAP_YEAR, 0, 25).getTime(), { day: 'numeric', month: 'long' })
  const PLACES = [1, 2, 3, 4, 5].map((place) => ({
    value: place,
    label: t('{place, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}', { place }),
  }))
  const BY = [
    { value: 'date', label: t('By date') },
    { value: 'weekday', label: t('By weekday') },
    { value: 'lunar', label: t('Lunar') },
  ]

  const { unit, weekdays, month, monthDays, nth, isLunar } = $derived(picks)
  const isYearly = $derived(unit === 'year' && !isLunar)
  const firstDate = $derived(monthDays[0] ?? 1)
  // "The second Sunday of May" keeps its order in English, also where dates are written May 9.
  const isMonthFirst = $derived(nth ? currentLanguage() === 'zh-CN' : !SAMPLE_DATE.startsWith('25'))
  const lengthOf = (month: number): number => new Date(LEAP_YEAR, month, 0).getDate()
  const dates = $derived([
    ...Array.from({ length: unit === 'year' ? lengthOf(month) : 31 }, (_, index) => ({
      value: index + 1,
      label:
        unit === 'year' ? formatDate(new Date(LEAP_YEAR, 0, index + 1).getTime(), { day: 'numeric' }) : `${index + 1}`,
    })),
    LAST,
  ])
</script>

{#snippet monthPicker()}
  <Select
    aria-label={t('Month')}
    options={MONTHS}
    bind:value={() => month, (month) => onpick({ month, monthDays: [Math.min(firstDate, lengthOf(month))] })}
  />
{/snippet}

{#if unit === 'week'}
  <Toggles
    label={t('On')}
    options={WEEKDAYS}
    columns={7}
    bind:value={() => weekdays, (weekdays) => onpick({ weekdays })}
  />
{:else if unit !== 'day'}
  <div class="row wrap">
    <Segmented
      label={t('Day of the month')}
      options={BY}
      bind:value={
        () => (isLunar ? 'lunar' : nth ? 'weekday' : 'date'),
        (by) => onpick({ nth: by === 'weekday' ? { place: 1, weekday: 'mon' } : undefined, isLunar: by === 'lunar' })
      }
    />
    {#if isYearly && isMonthFirst}{@render monthPicker()}{/if}
    {#if nth}
      <Select
        aria-label={t('Which week')}
        options={[...PLACES, LAST]}
        bind:value={() => nth.place, (place) => onpick({ nth: { ...nth, place } })}
      />
      <Select
        aria-label={t('Weekday')}
        options={WEEKDAYS.map(({ value, name }) => ({ value, label: name }))}
        bind:value={() => nth.weekday, (weekday) => onpick({ nth: { ...nth, weekday } })}
      />
    {:else if isYearly}
      <Select
        aria-label={t('Day')}
        options={dates}
        bind:value={() => firstDate, (day) => onpick({ monthDays: [day] })}
      />
    {/if}
    {#if isYearly && !isMonthFirst}{@render monthPicker()}{/if}
  </div>
  {#if isLunar}
    <p class="muted small">{t('It repeats on the day of the Chinese calendar that “From” falls on.')}</p>
  {:else if unit === 'month' && !nth}
    <Toggles
      label={t('On')}
      options={dates}
      columns={11}
      bind:value={() => monthDays, (monthDays) => onpick({ monthDays })}
    />
  {/if}
  {#if meetsShortMonth(picks)}
    <p class="muted small">
      {picks.skipsShortMonths
        ? t('A month without that day is left out. Pick the day again to have its last day instead.')
        : t('In a month without that day, it is due on the last day.')}
    </p>
  {/if}
{/if}
