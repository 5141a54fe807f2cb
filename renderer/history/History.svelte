<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import HistoryIcon from '@lucide/svelte/icons/history'
  import LoaderCircle from '@lucide/svelte/icons/loader-circle'
  import { t } from '../../shared/messages/say'
  import { isOpen } from '../../shared/run'
  import { byDay } from '../lib/calendar'
  import { navigate, route } from '../lib/route.svelte'
  import Page from '../shell/Page.svelte'
  import Button from '../ui/Button.svelte'
  import DayHeading from '../ui/DayHeading.svelte'
  import Empty from '../ui/Empty.svelte'
  import CsvButton from './CsvButton.svelte'
  import { filterOf } from './filter'
  import Filters from './Filters.svelte'
  import JobStats from './JobStats.svelte'
  import RunItem, { shownAt } from './RunItem.svelte'
  import { HistoryScan } from './scan.svelte'

  const filter = $derived(filterOf(route.params))
  const filtered = $derived(Object.values(filter).some((value) => value !== undefined))
  const scan = new HistoryScan(() => filter)

  const open = $derived(scan.runs.filter((run) => isOpen(run.outcome)))
  const ended = $derived(scan.runs.filter((run) => !isOpen(run.outcome)).sort((a, b) => shownAt(b) - shownAt(a)))

  function turn(to: 'older' | 'newer'): void {
    scan[to]()
    document.querySelector('main')?.scrollTo(0, 0)
  }
</script>

<Page title={t('History')} busy={scan.phase === 'scanning'} problem={scan.problem}>
  {#snippet actions()}<CsvButton {filter} />{/snippet}
  <Filters />
  {#if filter.job}{#key filter.job}<JobStats jobId={filter.job} />{/key}{/if}

  <div class="sections">
    {#if open.length}
      <section>
        <h2 class="heading">{t('Now')}</h2>
        <ul class="list">
          {#each open as run (run.id)}<RunItem {run} sought={filter.search} />{/each}
        </ul>
      </section>
    {/if}
    {#each byDay(ended, shownAt) as { day, items } (day)}
      <section>
        <DayHeading {day} />
        <ul class="list">
          {#each items as run (run.id)}<RunItem {run} sought={filter.search} />{/each}
        </ul>
      </section>
    {/each}
  </div>

  {#if scan.phase === 'scanning'}
    <div class="searching row muted">
      <LoaderCircle size={15} class="spin" />{t('Searching older runs…')}
      <Button size="small" onclick={() => scan.stop()}>{t('Stop')}</Button>
    </div>
  {:else if scan.phase === 'stopped'}
    <div class="row muted">
      {t('The search was stopped.')}<Button size="small" onclick={() => scan.resume()}>{t('Keep searching')}</Button>
    </div>
  {:else if !scan.runs.length && !scan.problem}
    {#if scan.hasNewer}
      <Empty icon={HistoryIcon} title={t('No older runs')} />
    {:else if filtered}
      <Empty icon={HistoryIcon} title={t('No runs match')}>
        <Button onclick={() => navigate('#/history')}>{t('Clear the filters')}</Button>
      </Empty>
    {:else}
      <Empty
        icon={HistoryIcon}
        title={t('Nothing has happened yet')}
        message={t('Whatever comes due appears here, with what became of it and why.')}
      />
    {/if}
  {/if}

  {#if scan.hasNewer || (scan.cursor && scan.phase === 'done')}
    <div class="pages row" data-repeats>
      <Button size="small" icon={ChevronLeft} disabled={!scan.hasNewer} onclick={() => turn('newer')}>
        {t('Newer')}
      </Button>
      <Button size="small" disabled={!scan.cursor || scan.phase !== 'done'} onclick={() => turn('older')}>
        {t('Older')}<ChevronRight size={14} />
      </Button>
    </div>
  {/if}
</Page>

<style>
  /* Most scans end at once, and should not flash this. */
  .searching {
    animation: wait 300ms step-end;
  }

  @keyframes wait {
    from {
      visibility: hidden;
    }
  }

  .pages {
    justify-content: flex-end;
  }
</style>
