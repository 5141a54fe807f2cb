<script lang="ts">
  import { CalendarDate, isSameMonth, startOfMonth, type DateValue } from '@internationalized/date'
  import ChevronLeft from '@lucide/svelte/icons/chevron-left'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import { Calendar } from 'bits-ui'
  import type { DayMarks } from '../../shared/api/calendars'
  import { currentLanguage, say, t } from '../../shared/messages/say'
  import { list } from '../../shared/messages/text'
  import { firstWeekday, startOfDay } from '../lib/calendar'
  import { formatDate, locale } from '../lib/format'
  import { live } from '../lib/live.svelte'
  import { thisMinute } from '../lib/now'
  import Button from '../ui/Button.svelte'
  import Agenda from './Agenda.svelte'
  import { weights } from './load'
  import Split from './Split.svelte'

  const msOf = (date: DateValue): number => new Date(date.year, date.month - 1, date.day).getTime()
  const compact = new Intl.NumberFormat(locale(), { notation: 'compact' })

  const todayMs = $derived(startOfDay(thisMinute()))
  const today = $derived.by(() => {
    const date = new Date(todayMs)
    return new CalendarDate(date.getFullYear(), date.getMonth() + 1, date.getDate())
  })
  let selected = $derived<DateValue>(today)
  let shown = $derived<DateValue>(today)

  const firstMs = $derived(msOf(startOfMonth(shown)))
  const edges = $derived(
    Array.from({ length: shown.calendar.getDaysInMonth(shown) + 1 }, (_, day) => startOfDay(firstMs, day)),
  )
  const load = live('upcoming.load', () => ({ edges }), ['jobs', 'runs'])
  const counts = $derived((!load.loading && load.value) || [])
  const shades = $derived(weights(counts))
  const from = $derived(msOf(selected))

  const lunar = currentLanguage() === 'zh-CN'
  const monthMarks = live('exclusions.month', () => ({ year: shown.year, month: shown.month, lunar }), ['jobs'])
  const marks = $derived((!monthMarks.loading && monthMarks.value) || [])

  /** Where the lists disagree, the day is off for the jobs that use both. */
  function markOf(day: DayMarks | undefined): { short: string; long: string; isOff: boolean } | undefined {
    if (day?.offIn.length)
      return {
        short: t('Off|a day in the month'),
        long: t('Day off in {names}', { names: say(list(day.offIn)) }),
        isOff: true,
      }
    if (!day?.workedIn.length) return undefined
    const long = t('Working day in {names}', { names: say(list(day.workedIn)) })
    return { short: t('Work|a day in the month'), long, isOff: false }
  }

  /** The selected day always lies in the month that is shown. */
  function show(date: DateValue): void {
    shown = date
    if (!isSameMonth(date, selected)) selected = isSameMonth(date, today) ? today : startOfMonth(date)
  }
</script>

<Split busy={load.loading} problem={load.problem}>
  <Calendar.Root
    type="single"
    bind:value={() => selected, (date) => (selected = date ?? selected)}
    bind:placeholder={() => shown, show}
    minValue={today}
    preventDeselect
    locale={locale()}
    weekStartsOn={firstWeekday() as Calendar.RootProps['weekStartsOn']}
    weekdayFormat="short"
    calendarLabel={t('Runs on each day')}
  >
    {#snippet children({ months, weekdays })}
      <div class="head row" data-repeats>
        <h2 class="grow">{formatDate(firstMs, { month: 'long', year: 'numeric' })}</h2>
        <Calendar.PrevButton>
          {#snippet child({ props })}
            <Button {...props} size="small" icon={ChevronLeft} aria-label={t('Previous month')} />
          {/snippet}
        </Calendar.PrevButton>
        <Calendar.NextButton>
          {#snippet child({ props })}
            <Button {...props} size="small" icon={ChevronRight} aria-label={t('Next month')} />
          {/snippet}
        </Calendar.NextButton>
      </div>
      {#each months as month (month.value.toString())}
        <Calendar.Grid class="month">
          <Calendar.GridHead>
            <Calendar.GridRow>
              {#each weekdays as weekday, index (index)}<Calendar.HeadCell>{weekday}</Calendar.HeadCell>{/each}
            </Calendar.GridRow>
          </Calendar.GridHead>
          <Calendar.GridBody>
            {#each month.weeks as week, index (index)}
              <Calendar.GridRow>
                {#each week as date (date.toString())}
                  {const inMonth = $derived(date.month === month.value.month)}
                  {const count = $derived((inMonth && counts[date.day - 1]) || 0)}
                  {const day = $derived(inMonth ? marks[date.day - 1] : undefined)}
                  {const mark = $derived(markOf(day))}
                  <Calendar.Cell {date} month={month.value}>
                    <Calendar.Day>
                      {#snippet child({ props })}
                        <div
                          {...props}
                          class="day"
                          aria-label={t('{when}: {count, plural, one {# run} other {# runs}}', {
                            when: [props['aria-label'], day?.lunar, mark?.long].filter(Boolean).join(', '),
                            count,
                          })}
                          style:--shade="{count && 3 + 21 * (shades[date.day - 1] ?? 0)}%"
                        >
                          <span class="number">{date.day}</span>
                          {#if mark}<span class={['mark', { off: mark.isOff, below: !lunar }]} title={mark.long}>
                              {mark.short}
                            </span>{/if}
                          {#if day?.lunar}<span class="lunar">{day.lunar}</span>{/if}
                          {#if count}<span class="count">{compact.format(count)}</span>{/if}
                        </div>
                      {/snippet}
                    </Calendar.Day>
                  </Calendar.Cell>
                {/each}
              </Calendar.GridRow>
            {/each}
          </Calendar.GridBody>
        </Calendar.Grid>
      {/each}
    {/snippet}
  </Calendar.Root>
  <p class="muted small">{t('Each day shows how many runs are due.')}</p>
  {#snippet side()}
    <Agenda
      stretch={{
        from,
        until: startOfDay(from, 1),
        title: formatDate(from, { weekday: 'long' }),
        subtitle: [formatDate(from, { day: 'numeric', month: 'long' }), markOf(marks[selected.day - 1])?.long]
          .filter(Boolean)
          .join(' · '),
      }}
    />
  {/snippet}
</Split>

<style>
  .head {
    margin-bottom: 0.5rem;
  }

  h2 {
    font-size: var(--text-lg);
    letter-spacing: -0.01em;
  }

  :global(.month) {
    width: calc(100% + 8px);
    margin: 0 -4px 0.5rem;
    border-spacing: 4px;
    table-layout: fixed;
  }

  :global(.month :is(td, th)) {
    padding: 0;
  }

  :global(.month th) {
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-weight: 500;
  }

  .day {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-content: space-between;
    align-items: baseline;
    min-height: clamp(3rem, 9vh, 4.5rem);
    padding: 0.3125rem;
    border-radius: 8px;
    background: color-mix(in srgb, var(--accent-solid) var(--shade), var(--sunken));
    cursor: pointer;
  }

  .day:hover {
    box-shadow: inset 0 0 0 1px var(--accent);
  }

  .day[data-selected] {
    box-shadow: inset 0 0 0 2px var(--accent);
  }

  .day[data-disabled] {
    box-shadow: none;
    color: var(--faint);
    cursor: default;
  }

  .day[data-outside-month] {
    visibility: hidden;
  }

  .number {
    width: 1.375rem;
    border-radius: 50%;
    font-size: var(--text-sm);
    font-weight: 600;
    line-height: 1.375rem;
    text-align: center;
  }

  [data-today] .number {
    background: var(--accent-solid);
    color: var(--on-accent);
  }

  .mark,
  .lunar,
  .count {
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  .mark {
    grid-area: 1 / 2;
    justify-self: end;
    color: var(--warning);
    font-weight: 600;
  }

  .off {
    color: var(--success);
  }

  .below {
    grid-area: 2 / 1;
    justify-self: start;
  }

  .lunar {
    grid-area: 2 / 1;
    opacity: 0.8;
  }

  .count {
    grid-area: 2 / 2;
    justify-self: end;
    margin-right: 0.125rem;
    opacity: 0.8;
  }

  /* A narrow day has no room for a lunar date and a count side by side. */
  @container page (width < 52rem) {
    .lunar + .count {
      grid-area: 3 / 1 / auto / 3;
    }
  }
</style>
