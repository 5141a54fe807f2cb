<script lang="ts">
  import ArchiveRestore from '@lucide/svelte/icons/archive-restore'
  import ShieldAlert from '@lucide/svelte/icons/shield-alert'
  import ShieldCheck from '@lucide/svelte/icons/shield-check'
  import ShieldX from '@lucide/svelte/icons/shield-x'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { actionKind } from '../../shared/action'
  import { schemeOf } from '../../shared/actions/backup'
  import type { BackupStatus } from '../../shared/backups'
  import { verdictOf } from '../../shared/backups/verdict'
  import { schedulesOf } from '../../shared/job'
  import { say, t } from '../../shared/messages/say'
  import { hasTimes } from '../../shared/schedule'
  import type { JobView } from '../../shared/views'
  import RunProgress from '../history/RunProgress.svelte'
  import { call } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { capitalised, formatRelative, formatWhen } from '../lib/format'
  import { editJob, runNow, stopRun } from '../lib/job-actions'
  import { live } from '../lib/live.svelte'
  import { now } from '../lib/now'
  import { navigate, routeTo } from '../lib/route.svelte'
  import { edit } from '../lib/toasts.svelte'
  import { getStatus } from '../shell/engine.svelte'
  import Badge from '../ui/Badge.svelte'
  import Button from '../ui/Button.svelte'
  import Menu from '../ui/Menu.svelte'
  import AddDriveDialog from './AddDriveDialog.svelte'
  import Concerns from './Concerns.svelte'
  import Drive from './Drive.svelte'

  let { status }: { status: BackupStatus } = $props()

  const LOOKS = {
    safe: { tone: 'success', icon: ShieldCheck },
    attention: { tone: 'warning', icon: ShieldAlert },
    'at-risk': { tone: 'danger', icon: ShieldX },
  } as const

  const { jobId, jobName, lastCompleteAt, verifiedAt, drives } = $derived(status)
  const engine = getStatus()
  const asked = live('jobs.get', () => ({ job: jobId }), ['jobs', 'runs'])
  const job = $derived(asked.value)
  const run = $derived(engine.value?.open.find((each) => each.jobId === jobId))
  const hasDrives = $derived(drives.some(({ path }) => !schemeOf(path)))
  let isAddingDrive = $state(false)

  function forget(label: string): void {
    void edit(call('jobs.adoptDrives', { job: jobId, forget: label }))
  }

  /** An open run hides the status "on demand", but the job will still start again in the same way. */
  function awaitsEvent(job: JobView): boolean {
    return ['on-demand', 'running', 'waiting'].includes(job.state.status) && !schedulesOf(job).every(hasTimes)
  }
</script>

{#snippet fact(label: string, ms: number | undefined, otherwise: string)}
  <div>
    <dt class="muted small">{label}</dt>
    <dd>
      <strong>{ms === undefined ? otherwise : capitalised(formatRelative(ms))}</strong>
      {#if ms !== undefined}<span class="muted small">{formatWhen(ms)}</span>{/if}
    </dd>
  </div>
{/snippet}

{#if job}
  {const verdict = $derived(verdictOf(status, job, now()))}
  <section class="card stack" aria-label={jobName}>
    <div class="row wrap">
      <div class="item-text">
        <div class="row wrap">
          <h2>{jobName}</h2>
          <Badge {...LOOKS[verdict.isOnSameDisk ? 'attention' : verdict.level]}>{say(verdict.text)}</Badge>
        </div>
        <p class="muted small truncate">{say(actionKind(job.action).summary(job.action) ?? '')}</p>
      </div>
      <div class="row wrap">
        {#if drives.some(({ snapshots }) => snapshots > 0)}
          <Button icon={Trash} onclick={() => openDialog('snapshots', { target: jobId, view: 'deleted' })}>
            {t('Recently deleted')}
          </Button>
        {/if}
        <Button icon={ArchiveRestore} onclick={() => openDialog('snapshots', { target: jobId })}>
          {t('Restore files…')}
        </Button>
        {#if run?.outcome === 'running'}
          <Button onclick={() => stopRun(run)}>{t('Stop')}</Button>
        {:else}
          <Button onclick={() => runNow(jobId)}>{t('Back up now')}</Button>
        {/if}
        <Menu
          variant="ghost"
          label={t('More for {name}', { name: jobName })}
          items={[
            { label: t('Edit'), run: () => editJob(jobId) },
            { label: t('History'), run: () => navigate(routeTo('history', { job: jobId })) },
            hasDrives && { label: t('Add another drive…'), separated: true, run: () => (isAddingDrive = true) },
            hasDrives && { label: t('Use a new drive…'), run: () => openDialog('adopt', { job }) },
          ]}
        />
      </div>
    </div>

    {#if run?.outcome === 'running'}<RunProgress {run} />{/if}
    <Concerns {status} {job} />

    <dl>
      {@render fact(t('Last complete backup'), lastCompleteAt, t('None yet'))}
      {@render fact(t('All data last verified'), verifiedAt, t('Not yet'))}
      {@render fact(t('Next backup'), job.state.next, awaitsEvent(job) ? say(job.state.description) : t('None'))}
    </dl>

    {#if drives.length > 0}
      <ul aria-label={t('Drives')}>
        {#each drives as drive (drive.id)}<Drive
            {drive}
            onforget={drives.length > 1 ? () => forget(drive.label) : undefined}
          />{/each}
      </ul>
    {/if}
  </section>
  {#if isAddingDrive}<AddDriveDialog {status} onclose={() => (isAddingDrive = false)} />{/if}
{/if}

<style>
  section {
    padding: 1rem 1rem 0.25rem;
  }

  .item-text {
    flex-basis: 14rem;
  }

  h2 {
    font-size: var(--text-lg);
  }

  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(11rem, 100%), 1fr));
    gap: 0.625rem 1rem;
  }

  dl:last-child {
    margin-bottom: 0.75rem;
  }
</style>
