<script lang="ts" module>
  import type { RunView } from '../../shared/views'

  /** History is in the order in which outcomes were recorded, so that is the time that it shows. */
  export function shownAt(run: RunView): number {
    if (run.isAhead && run.answeredAt) return run.answeredAt
    return run.endedAt ?? run.startedAt ?? run.lastDue ?? run.due
  }
</script>

<script lang="ts">
  import { say, t } from '../../shared/messages/say'
  import { formatRelative, formatTime, formatWhen } from '../lib/format'
  import { answerOf, formatBeside, ranLate, runLength, runTitle, timesOf } from '../lib/explain'
  import { openRun } from '../lib/job-actions'
  import { OUTCOME_LOOKS } from '../lib/looks'
  import { now } from '../lib/now'
  import Badge from '../ui/Badge.svelte'
  import KindIcon from '../ui/KindIcon.svelte'
  import OutcomeIcon from '../ui/OutcomeIcon.svelte'

  /** `brief` is for a narrow list with no day headings. */
  let { run, brief, sought }: { run: RunView; brief?: boolean; sought?: string } = $props()

  const isSeries = $derived((run.count ?? 1) > 1)
  const answer = $derived(answerOf(run))
  /** A reminder has one cause for a warning, and a brief row has no room for its reason. */
  const isUnannounced = $derived(run.kind === 'reminder' && run.outcome === 'warning')
</script>

<li class={['item', { brief }]}>
  {#if !brief}<time class="item-time" title={formatWhen(shownAt(run), true)}>{formatTime(shownAt(run))}</time>{/if}
  <!-- A tick beside a reminder would say that it was done. -->
  {#if run.kind === 'reminder' && run.outcome === 'succeeded' && !run.answeredAt}
    <KindIcon kind={run.kind} plain />
  {:else}
    <OutcomeIcon outcome={run.outcome} size={15} />
  {/if}
  <div class="item-columns">
    <div class={['name row', (!brief || isSeries) && 'wrap']}>
      <button class="item-title truncate" onclick={() => openRun(run, sought)}>
        {runTitle(run)}
      </button>
      {#if brief && run.outcome !== 'succeeded' && !isSeries}<span class="muted small outcome" aria-hidden="true">
          {isUnannounced ? t('No notification') : say(OUTCOME_LOOKS[run.outcome].label)}
        </span>{/if}
      {#if brief && run.answeredAt}<span class="muted small outcome" title={answer}>{t('Done|state')}</span>{/if}
      {#if ranLate(run) && !brief}<Badge>{t('Due {when}', { when: formatBeside(run.due, shownAt(run)) })}</Badge>{/if}
      {#if isSeries}<Badge>{timesOf(run)}</Badge>{/if}
      {#if run.attempt > 1 && !brief}<Badge>{t('Attempt {number}', { number: run.attempt })}</Badge>{/if}
    </div>
    {#if !brief}
      <div class="row">
        {#if answer}<Badge tone={run.answeredAt ? 'success' : 'warning'}>{answer}</Badge>{/if}
        <span class="muted small truncate">{say(run.reason) || t('Running.')}</span>
      </div>
    {/if}
  </div>
  <span class="item-time end">{brief ? formatRelative(Math.min(shownAt(run), now() - 1)) : runLength(run)}</span>
</li>

<style>
  @container page (width > 36rem) {
    li:not(.brief) .item-columns {
      grid-template-columns: minmax(0, 4fr) minmax(0, 5fr);
    }
  }

  /* The badges go to a second line before the name is cut. */
  .name {
    row-gap: 0.125rem;
  }

  .outcome {
    flex: none;
  }

  .end {
    min-width: 3.25rem;
    text-align: right;
  }

  li:not(.brief) .end {
    min-width: 4.25rem;
  }

  @container page (width < 24rem) {
    li:not(.brief) .end {
      display: none;
    }
  }
</style>
