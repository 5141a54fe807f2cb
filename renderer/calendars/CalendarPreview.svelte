<script lang="ts">
  import { contentOf, type CalendarPreview } from '../../shared/calendars'
  import { say, t } from '../../shared/messages/say'
  import { calendarDate } from '../../shared/messages/text'
  import { formatBeside } from '../lib/explain'
  import { formatWhen } from '../lib/format'
  import Notice from '../ui/Notice.svelte'

  let { preview }: { preview: CalendarPreview } = $props()

  const SHOWN_DAYS = 50

  /** A day, a yearly day or a range, as a date set writes them. */
  function daysText(entry: string): string {
    const dayText = (day: string): string =>
      day.length > 5
        ? say(calendarDate(Date.parse(day), { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' }))
        : say(calendarDate(Date.parse(`2000-${day}`), { day: 'numeric', month: 'long' }))
    return entry.split('..').map(dayText).join(' – ')
  }

  const days = $derived(
    [
      ...preview.dates.map((entry) => ({ entry, kind: t('Day off') })),
      ...preview.workdays.map((entry) => ({ entry, kind: t('Working day') })),
    ].sort((a, b) => a.entry.localeCompare(b.entry)),
  )
  const rows = $derived([
    ...preview.first.map(({ name, due, eventAt }) => ({
      title: name,
      detail:
        eventAt === undefined || eventAt === due
          ? formatWhen(due)
          : t('{event}, reminds {reminder}', { event: formatWhen(eventAt), reminder: formatBeside(due, eventAt) }),
    })),
    ...days.slice(0, SHOWN_DAYS).map(({ entry, kind }) => ({ title: daysText(entry), detail: kind })),
  ])
</script>

{#if preview.notes.length > 0}
  <Notice tone="warning">
    {#each preview.notes as note, index (index)}<p>{say(note)}</p>{/each}
  </Notice>
{/if}
<section>
  <p role="status"><strong>{say(contentOf(preview))}</strong></p>
  {#if rows.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <ul class="card" tabindex="0" aria-label={t('What comes first')}>
      {#each rows as { title, detail }, index (index)}
        <li class="row wrap"><span class="title grow">{title}</span><span class="muted small">{detail}</span></li>
      {/each}
    </ul>
  {/if}
</section>

<style>
  ul {
    max-height: 14rem;
    margin-top: 0.5rem;
    overflow-y: auto;
  }

  li {
    row-gap: 0;
    padding: 0.4375rem 0.75rem;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  .title {
    flex-basis: 10rem;
    overflow-wrap: anywhere;
  }
</style>
