<!-- What a backup needs the user for, each with its answer. -->
<script lang="ts">
  import type { BackupStatus, DriveStatus } from '../../shared/backups'
  import { holdText, isAtHand, predecessorText, problemText, vanishedText } from '../../shared/backups/reports'
  import { roomQuestionText } from '../../shared/backups/room'
  import { driveNotices } from '../../shared/backups/verdict'
  import { say, t } from '../../shared/messages/say'
  import type { Text } from '../../shared/messages/text'
  import { Conflict } from '../../shared/problem'
  import type { JobView } from '../../shared/views'
  import { call } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { openRun } from '../lib/job-actions'
  import { live } from '../lib/live.svelte'
  import { edit } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Notice from '../ui/Notice.svelte'
  import FirstBackup from './FirstBackup.svelte'
  import ReleaseButton from './ReleaseButton.svelte'

  let { status, job }: { status: BackupStatus; job: JobView } = $props()

  const NAMED = 3

  const { jobId, holds, unread, unreadCount, drives } = $derived(status)
  const isConnected = $derived(drives.some(isAtHand))
  const isIdle = $derived(job.enabled && !job.state.failing && !['running', 'waiting'].includes(job.state.status))
  const isNew = $derived(drives.some(({ connected }) => connected) && drives.every(({ snapshots }) => snapshots === 0))
  const predecessors = live('backups.predecessors', () => (isConnected ? { job: jobId } : undefined), ['inbox'])
  const failures = live(
    'history.list',
    () => (job.state.failing ? { job: jobId, outcomes: ['failed', 'timed-out'], limit: 1 } : undefined),
    ['runs'],
  )

  let makingRoom = $state.raw<DriveStatus>()

  let continuing = $state.raw<{ from: string; loss: Text }>()

  function makeRoom(): void {
    void edit(call('backups.makeRoom', { job: jobId, drive: makingRoom?.id }))
    makingRoom = undefined
  }

  async function continueFrom(from: string, agreed: boolean = false): Promise<void> {
    continuing = undefined
    const change = call('backups.continue', { job: jobId, from, agreed })
    const refusal = await change.catch((error: unknown) => error)
    if (refusal instanceof Conflict) continuing = { from, loss: refusal.text }
    else await edit(change)
    predecessors.refresh()
  }
</script>

{#each holds as hold (hold.snapshot)}
  {const { snapshot } = $derived(hold)}
  <Notice tone="danger">
    {say(holdText(hold))}
    {#snippet actions()}
      <Button size="small" onclick={() => openDialog('snapshots', { target: jobId, snapshot })}>
        {t('Show the snapshot')}
      </Button>
      <ReleaseButton job={jobId} {snapshot} isRewrite={hold.loss.rewritten !== undefined} />
    {/snippet}
  </Notice>
{/each}
{#each failures.value?.runs ?? [] as run (run.id)}
  <Notice tone="danger">
    {say(run.reason)}
    {#snippet actions()}<Button size="small" onclick={() => openRun(run)}>{t('Show the log')}</Button>{/snippet}
  </Notice>
{/each}
{#each drives as drive (drive.id)}
  {#if drive.vanished}
    <Notice tone="danger">
      {say(vanishedText(drive.vanished, drive.label))}
      {#snippet actions()}
        <Button size="small" onclick={() => edit(call('backups.release', { job: jobId, drive: drive.id }))}>
          {t('I know')}
        </Button>
      {/snippet}
    </Notice>
  {/if}
  {#if drive.roomQuestion}
    <Notice tone="danger">
      {say(roomQuestionText(drive.roomQuestion))}
      {#snippet actions()}
        <Button size="small" onclick={() => (makingRoom = drive)}>{t('Make room…')}</Button>
      {/snippet}
    </Notice>
  {/if}
  {#each driveNotices(drive) as { isGrave, text }, index (index)}
    <Notice tone={isGrave ? 'danger' : 'warning'}>{say(text)}</Notice>
  {/each}
{/each}
{#if unreadCount > 0}
  <Notice tone="warning">
    <ul>
      {#each unread.slice(0, NAMED) as problem (problem.path)}<li>{say(problemText(problem, 200))}</li>{/each}
      {#if unreadCount > NAMED}<li>{t('and {more, number} more', { more: unreadCount - NAMED })}</li>{/if}
    </ul>
    {#snippet actions()}
      <Button size="small" onclick={() => edit(call('backups.leaveOut', { job: jobId }))}>{t('Leave them out')}</Button>
    {/snippet}
  </Notice>
{/if}
{#if job.state.status === 'waiting' && job.state.detail}<Notice>{say(job.state.detail)}</Notice>{/if}
{#each predecessors.value ?? [] as predecessor (predecessor.id)}
  <Notice tone="accent">
    {say(predecessorText(predecessor))}
    {#snippet actions()}<Button size="small" onclick={() => continueFrom(predecessor.id)}>
        {t('Continue them')}
      </Button>{/snippet}
  </Notice>
{/each}
<!-- Its files are counted anew only when the job takes in others. -->
{#if isNew && isIdle}{#key JSON.stringify(job.action)}<FirstBackup job={jobId} />{/key}{/if}
{#if continuing}
  {const { from, loss } = $derived(continuing)}
  <Confirm
    title={t('{job}: continue the earlier snapshots?', { job: job.name })}
    message={say(loss)}
    confirmLabel={t('Continue them')}
    danger
    onconfirm={() => continueFrom(from, true)}
    oncancel={() => (continuing = undefined)}
  />
{/if}
{#if makingRoom?.roomQuestion}
  <Confirm
    title={t('{job}: make room on {drive}?', { job: job.name, drive: makingRoom.label })}
    message={say(roomQuestionText(makingRoom.roomQuestion))}
    confirmLabel={t('Remove them and back up')}
    danger
    onconfirm={makeRoom}
    oncancel={() => (makingRoom = undefined)}
  />
{/if}
