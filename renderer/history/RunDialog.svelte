<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import Play from '@lucide/svelte/icons/play'
  import { actionKind } from '../../shared/action'
  import { say, t } from '../../shared/messages/say'
  import { msg, type Text } from '../../shared/messages/text'
  import { isOpen, type Trigger } from '../../shared/run'
  import { call } from '../lib/api'
  import { runLength } from '../lib/explain'
  import { capitalised, formatCount, formatWhen } from '../lib/format'
  import { editJob, runNow, stopRun } from '../lib/job-actions'
  import { live } from '../lib/live.svelte'
  import { OUTCOME_LOOKS } from '../lib/looks'
  import { navigate, routeTo } from '../lib/route.svelte'
  import { edit } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import LogView from '../ui/LogView.svelte'
  import Notice from '../ui/Notice.svelte'
  import OutcomeIcon from '../ui/OutcomeIcon.svelte'
  import RunProgress from './RunProgress.svelte'

  let { jobId, runId, sought, onclose }: { jobId: string; runId: string; sought?: string; onclose: () => void } =
    $props()

  const TRIGGERS: Record<Trigger, Text> = {
    schedule: msg('Its schedule'),
    manual: msg('Run now'),
    extra: msg('An extra run'),
    startup: msg('Start-up'),
    wake: msg('Waking'),
    network: msg('The network’s return'),
    unlock: msg('Unlocking the screen'),
    drive: msg('A drive’s arrival'),
    change: msg('A change in a folder'),
    after: msg('Another job'),
  }

  let settled = $state(false)
  const asked = live('runs.get', () => (settled ? undefined : { jobId, runId }), ['runs', 'inbox'])
  const job = live('jobs.get', () => ({ job: jobId }), ['jobs'])
  let run = $state.raw<typeof asked.value>()

  // Finding an old record is a scan. Once it is final only its answer can change, so no other is asked for again.
  $effect(() => {
    run = asked.value ?? run
    settled = run !== undefined && !isOpen(run.outcome) && run.kind !== 'reminder'
  })

  const when = (ms: number | undefined): string | undefined => (ms ? capitalised(formatWhen(ms, true)) : undefined)

  const facts = $derived(
    Object.entries(
      run
        ? {
            [t('Due')]: when(run.due),
            [t('Last due')]: when(run.lastDue),
            [t('Times')]: run.count && formatCount(run.count),
            [t('Started')]: when(run.startedAt),
            [t('Done')]: run.itemId ? t('Not yet') : when(run.answeredAt),
            [t('Not before')]: run.outcome === 'waiting' && when(run.retryAt),
            [t('Duration')]: runLength(run),
            [t('Attempt')]: actionKind(run).takesWorker && run.startedAt && run.attempt,
            [t('Exit status')]: run.exitCode?.toString(),
            [t('Shard')]: run.shard?.value,
            [t('Variables')]: run.envNames?.join(', '),
            [t('Started by')]: say(TRIGGERS[run.trigger]),
          }
        : {},
    ).filter(([, value]) => value),
  )
</script>

<Dialog title={run?.jobName ?? t('Run')} size={run && !actionKind(run).takesWorker ? 'medium' : 'large'} {onclose}>
  {#if run}
    <div class="outcome tone-{OUTCOME_LOOKS[run.outcome].tone}" role="status">
      <span aria-hidden="true"><OutcomeIcon outcome={run.outcome} /></span>
      <p><strong>{say(OUTCOME_LOOKS[run.outcome].label)}</strong> {say(run.reason)}</p>
    </div>
    {#if run.outcome === 'running'}<RunProgress {run} />{/if}
    <dl>
      {#each facts as [name, value] (name)}
        <div>
          <dt class="muted small">{name}</dt>
          <dd>{value}</dd>
        </div>
      {/each}
    </dl>
    {#if actionKind(run).takesWorker && run.startedAt}<LogView {jobId} {runId} {sought} />{/if}
  {/if}
  {#if asked.problem}<Notice tone="danger">{say(asked.problem.message)}</Notice>{/if}
  {#snippet footer()}
    <Button variant="ghost" onclick={() => (navigate(routeTo('history', { job: jobId })), onclose())}>
      {t('Its history')}
    </Button>
    {#if !job.problem}<Button variant="ghost" onclick={() => editJob(jobId)}>{t('Edit…')}</Button>{/if}
    <span class="grow"></span>
    {#if run?.itemId}
      {const items = $derived([run.itemId])}
      <Button icon={Check} onclick={() => edit(call('inbox.done', { items }))}>{t('Done')}</Button>
    {:else if run?.answeredAt}
      <Button onclick={() => edit(call('inbox.reopen', { jobId, runId }))}>{t('Mark as not done')}</Button>
    {/if}
    {#if run && isOpen(run.outcome)}
      <Button onclick={() => stopRun({ jobId, id: runId })}>
        {run.outcome === 'running' ? t('Stop') : t('Cancel run')}
      </Button>
    {:else if run && !job.problem && actionKind(run).takesWorker}
      <Button icon={Play} onclick={() => (runNow(jobId), onclose())}>{t('Run now')}</Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  .outcome {
    display: flex;
    gap: 0.5rem;
    padding: 0.625rem 0.75rem;
    border-radius: calc(var(--radius) + 2px);
    background: var(--tone-soft);
    overflow-wrap: anywhere;
  }

  .outcome span {
    margin-top: 0.125rem;
  }

  strong {
    margin-right: 0.375rem;
    color: var(--tone);
  }

  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0.625rem 2.25rem;
    padding: 0.125rem;
  }

  dd {
    font-weight: 500;
    font-variant-numeric: tabular-nums;
    overflow-wrap: anywhere;
  }
</style>
