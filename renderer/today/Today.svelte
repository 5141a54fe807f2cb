<script lang="ts">
  import { t } from '../../shared/messages/say'
  import { FINAL_OUTCOMES } from '../../shared/run'
  import OneLine from '../entry/OneLine.svelte'
  import RunItem from '../history/RunItem.svelte'
  import { formatDate } from '../lib/format'
  import { live } from '../lib/live.svelte'
  import { now } from '../lib/now'
  import { getStatus } from '../shell/engine.svelte'
  import Page from '../shell/Page.svelte'
  import Inbox from './Inbox.svelte'
  import NoTime from './NoTime.svelte'
  import OpenRuns from './OpenRuns.svelte'
  import Starters from './Starters.svelte'
  import UpNext from './UpNext.svelte'

  const NEXT_SHOWN = 8
  const RECENT_SHOWN = 6

  const status = getStatus()
  const next = live('upcoming.next', () => ({ limit: NEXT_SHOWN }), ['jobs', 'runs', 'inbox'])
  const timers = live('timers.list', () => ({}), ['jobs', 'inbox'])
  const recent = live(
    'history.list',
    () => ({ outcomes: [...FINAL_OUTCOMES], withoutRuledOut: true, limit: RECENT_SHOWN }),
    ['runs', 'inbox'],
  )
  /** Finished reminders count, so that the starters do not come back when the last one is ticked. */
  const hasJobs = $derived(Boolean(status.value?.kinds.length))
</script>

<Page
  title={t('Today')}
  subtitle={formatDate(now(), { weekday: 'long', day: 'numeric', month: 'long' })}
  busy={status.loading || next.loading || timers.loading || recent.loading}
  problem={status.problem ?? next.problem ?? recent.problem}
>
  <!-- Only while the window is fresh: on a later visit the field would swallow the one-key shortcuts. -->
  <OneLine autofocus={!navigator.userActivation.hasBeenActive} />
  <div class="today sections">
    <Inbox timers={timers.value} />
    {#if status.value}<OpenRuns status={status.value} />{/if}
    {#if status.value && !hasJobs}<Starters />{/if}
    <div class="pair">
      {#if hasJobs}
        <div class="ahead sections">
          <NoTime />
          {#if next.value && timers.value}<UpNext slots={next.value} timers={timers.value} />{/if}
        </div>
      {/if}
      {#if recent.value?.runs.length}
        <section aria-labelledby="recently">
          <div class="heading">
            <h2 id="recently">{t('Recently')}</h2>
            <a href="#/history">{t('All history')}</a>
          </div>
          <ul class="list">
            {#each recent.value.runs as run (run.id)}<RunItem {run} brief />{/each}
          </ul>
        </section>
      {/if}
    </div>
  </div>
</Page>

<style>
  .today {
    margin-top: 0.375rem;
  }

  .pair {
    display: flex;
    flex-wrap: wrap;
    gap: 1.625rem 2.5rem;
  }

  .pair > * {
    flex: 1 1 18rem;
    min-width: 0;
  }

  /* Its rows need room for their buttons. */
  .pair > .ahead {
    flex-basis: 28rem;
  }
</style>
