<script lang="ts">
  import ChartNoAxesGantt from '@lucide/svelte/icons/chart-no-axes-gantt'
  import ChevronLeft from '@lucide/svelte/icons/chevron-left'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import { DAY_MS, HOUR_MS } from '../../shared/duration'
  import { t } from '../../shared/messages/say'
  import { live } from '../lib/live.svelte'
  import { thisMinute } from '../lib/now'
  import { Paging } from '../lib/paging.svelte'
  import Page from '../shell/Page.svelte'
  import Button from '../ui/Button.svelte'
  import Empty from '../ui/Empty.svelte'
  import Pager from '../ui/Pager.svelte'
  import SearchInput from '../ui/SearchInput.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Answer from './Answer.svelte'
  import Chart from './Chart.svelte'
  import { gapMarks, laneMarks, withOlder, type Mark } from './marks'

  const ZOOMS = [
    { value: 'hours', label: t('6 hours'), ms: 6 * HOUR_MS },
    { value: 'days', label: t('2 days'), ms: 2 * DAY_MS },
    { value: 'week', label: t('Week'), ms: 7 * DAY_MS },
    { value: 'month', label: t('Month'), ms: 30 * DAY_MS },
  ]
  /** The share of the width that is past. */
  const PAST = 2 / 3

  let zoom = $state('days')
  /** What stands where "now" would, once the user has moved away from it. */
  let anchorMs = $state<number>()
  let search = $state('')
  let chosen = $state.raw<Mark>()

  const lengthMs = $derived(ZOOMS.find(({ value }) => value === zoom)?.ms ?? DAY_MS)
  const from = $derived((anchorMs ?? thisMinute()) - Math.round(lengthMs * PAST))
  const span = $derived({ from, until: from + lengthMs })
  const paging = new Paging(25, () => search)
  const timeline = live(
    'timeline',
    () => ({ ...span, search: search || undefined, ...paging.range }),
    ['jobs', 'runs'],
    withOlder,
  )

  const lanes = $derived((timeline.value?.lanes ?? []).map((lane) => ({ ...lane, marks: laneMarks(lane) })))
  const gaps = $derived((timeline.value?.gaps ?? []).flatMap(gapMarks))
  const selected = $derived(lanes.flatMap((lane) => lane.marks).find((mark) => mark.key === chosen?.key) ?? chosen)

  function move(halves: number): void {
    anchorMs = (anchorMs ?? thisMinute()) + (halves * lengthMs) / 2
  }
</script>

<Page title={t('Timeline')} width="full" busy={timeline.loading} problem={timeline.problem}>
  {#snippet actions()}
    <Segmented label={t('Span')} options={ZOOMS} bind:value={zoom} />
  {/snippet}
  <div class="row wrap">
    <SearchInput label={t('Search')} bind:value={search} />
    <div class="moves row" data-repeats>
      <Button icon={ChevronLeft} label={t('Earlier')} onclick={() => move(-1)} />
      <Button onclick={() => (anchorMs = undefined)}>{t('Now')}</Button>
      <Button icon={ChevronRight} label={t('Later')} onclick={() => move(1)} />
    </div>
  </div>
  {#if lanes.length}
    <Chart {lanes} {gaps} {span} selectedKey={selected?.key} onselect={(mark) => (chosen = mark)} />
  {:else if timeline.value}
    <Empty
      icon={ChartNoAxesGantt}
      title={search ? t('No jobs match') : t('No jobs yet')}
      message={t('Each job gets a lane, with what it did and what it will do.')}
    />
  {/if}
  <Pager {paging} shown={timeline.loading ? undefined : lanes.length} total={timeline.value?.total} />
  {#if lanes.length}<Answer mark={selected} onclear={() => (chosen = undefined)} />{/if}
</Page>

<style>
  .moves {
    gap: 0.25rem;
    margin-left: auto;
  }
</style>
