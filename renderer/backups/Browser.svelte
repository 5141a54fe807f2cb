<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open'
  import ShieldCheck from '@lucide/svelte/icons/shield-check'
  import { untrack } from 'svelte'
  import type { Input } from '../../shared/api'
  import type { Snapshot } from '../../shared/backups'
  import { restoreText, usageText, verifyText } from '../../shared/backups/reports'
  import { say, t } from '../../shared/messages/say'
  import { call, isDesktop } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { formatWhen } from '../lib/format'
  import { live } from '../lib/live.svelte'
  import { attempt, toast } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'
  import Notice from '../ui/Notice.svelte'
  import PathInput from '../ui/PathInput.svelte'
  import ProgressBar from '../ui/ProgressBar.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Switch from '../ui/Switch.svelte'
  import Deleted from './Deleted.svelte'
  import Files from './Files.svelte'
  import Outcome, { type Report } from './Outcome.svelte'
  import { Selection } from './selection'
  import SnapshotList from './SnapshotList.svelte'
  import type { Target } from './target'
  import { Task } from './task.svelte'
  import Ticks from './Ticks.svelte'

  interface Props {
    target: Target
    /** Whether `target` is a job. A drive alone may come from a computer whose folders this one lacks. */
    hasJob: boolean
    snapshots: Snapshot[]
    /** The name of the snapshot to show first, in place of the newest. */
    first?: string
    firstView?: 'deleted'
    onclose: () => void
  }

  let { target, hasJob, snapshots, first, firstView, onclose }: Props = $props()

  let snapshot = $state.raw(untrack(() => snapshots.find(({ name }) => name === first) ?? snapshots[0]!))
  /** Empty for the original places. */
  let to = $state(untrack(() => (hasJob ? '' : '~/Restored')))
  let keepBoth = $state(true)
  let view = $state<'snapshots' | 'deleted'>(untrack(() => firstView ?? 'snapshots'))
  let reports = $state.raw<Report[]>([])
  let asking = $state<'everything' | 'close'>()
  const selection = new Selection()
  const task = new Task()
  const usage = live('backups.usage', () => (view === 'snapshots' ? target : undefined))
  const isHeld = $derived(view === 'snapshots' && snapshot.held)
  const isAway = $derived(first !== undefined && !snapshots.some(({ name }) => name === first))
  const running = $derived(task.progress !== undefined)
  const parts = $derived(selection.size > 0 ? selection.bySnapshot() : [{ snapshot: snapshot.path, paths: [] }])
  const dates = $derived(snapshots.filter(({ path }) => parts.some((part) => part.snapshot === path)))

  $effect(() => () => task.stop())

  function choose(chosen: Snapshot): void {
    snapshot = chosen
    selection.moveTo(chosen.path)
    reports = []
    task.failure = undefined
  }

  async function verify(): Promise<void> {
    reports = []
    await task.run(t('Verifying'), async (taskId) => {
      const result = await call('backups.verify', { ...target, snapshot: snapshot.path, taskId })
      reports = [
        { tone: result.damagedCount > 0 ? 'danger' : 'success', text: verifyText(result), problems: result.damaged },
      ]
    })
  }

  /** Each snapshot that something was ticked in has a request and a report of its own. */
  async function restore(requests: Input<'backups.restore'>[], kept: Report[] = []): Promise<void> {
    ;[reports, asking] = [kept, undefined]
    await task.run(t('Restoring'), async (taskId) => {
      for (const request of requests) {
        const result = await call('backups.restore', { ...request, taskId })
        const problems = [...result.skipped, ...result.remarks]
        const blocked = result.replaceable.length > 0 ? { ...request, replace: result.replaceable } : undefined
        const isClean = result.skippedCount + result.remarkCount <= result.keptBoth
        const tone = !isClean ? 'warning' : result.files > 0 ? 'success' : 'neutral'
        reports = [...reports, { tone, text: restoreText(result), problems, folder: result.to, blocked }]
      }
    })
  }

  function restoreChosen(): void {
    void restore(parts.map(requestFor))
  }

  function requestFor(part: Omit<Input<'backups.restore'>, keyof Target>): Input<'backups.restore'> {
    return { ...part, ...target, to: to || undefined, keepBoth }
  }

  async function restoreDeleted(part: Parameters<typeof requestFor>[0]): Promise<boolean> {
    await restore([requestFor(part)])
    return reports.length > 0 && reports.every(({ tone }) => tone !== 'warning')
  }

  async function makeJob(): Promise<void> {
    const draft = await attempt(call('backups.draft', { ...target, snapshot: snapshot.path }))
    if (!draft) return
    onclose()
    openDialog('editor', { draft: draft.job })
    const [first, ...notes] = draft.notes
    if (first) toast(first, { notes })
  }
</script>

<Dialog title={t('Restore files')} size="large" onclose={() => (running ? (asking = 'close') : onclose())}>
  <div class="row" inert={running}>
    <Segmented
      label={t('Show')}
      options={[
        { value: 'snapshots', label: t('All files') },
        { value: 'deleted', label: t('Recently deleted') },
      ]}
      bind:value={() => view, (chosen) => ((view = chosen), (reports = []))}
    />
    <span class="grow"></span>
    {#if !hasJob}<Button size="small" onclick={makeJob}>{t('Go on with this backup…')}</Button>{/if}
  </div>
  <div
    class={['panes', view, { short: reports.length > 0 || running || task.failure || isHeld || isAway }]}
    inert={running}
  >
    {#if view === 'deleted'}
      <Deleted {target} onrestore={restoreDeleted} />
    {:else}
      <SnapshotList {snapshots} usage={usage.value} chosen={snapshot} onchoose={choose} />
      <Files
        {target}
        {snapshots}
        {snapshot}
        {selection}
        onjump={(to) => (snapshot = snapshots.find(({ path }) => path === to) ?? snapshot)}
      />
      <p class="usage muted small">{usage.value ? say(usageText(usage.value)) : ''}</p>
    {/if}
  </div>

  <div class="status stack" role="status">
    {#each reports as report (report)}
      <div inert={running}>
        <Outcome
          {report}
          onreplace={(request) =>
            restore(
              [request],
              reports.filter((other) => other !== report),
            )}
        />
      </div>
    {/each}
    {#if task.progress}
      <div class="row">
        <div class="grow" aria-live="off"><ProgressBar progress={task.progress} /></div>
        <Button onclick={() => task.stop()}>{t('Stop')}</Button>
      </div>
    {:else if task.failure}
      <Notice tone="danger">{task.failure}</Notice>
    {:else if isHeld && reports.length === 0}
      <Notice tone="warning">
        {t('Many files were deleted or rewritten after this snapshot. It is kept until you answer, under Backups.')}
      </Notice>
    {:else if isAway && reports.length === 0}
      <Notice tone="warning">{t('Snapshot {name} is on a drive that is not connected.', { name: first })}</Notice>
    {/if}
  </div>
  {#if view === 'snapshots' && selection.size > 0}<div inert={running}><Ticks {selection} /></div>{/if}

  <div class="where row wrap">
    <div class="grow">
      <Field label={t('Restore into')}>
        {#snippet children(control)}
          <PathInput
            {...control}
            placeholder={t('Their original places')}
            bind:value={() => to, (path) => (to = path ?? '')}
            disabled={running}
          />
        {/snippet}
      </Field>
    </div>
    <Switch label={t('Keep both if a different file is there')} bind:checked={keepBoth} disabled={running} />
  </div>
  <p class="hint muted small">
    {view === 'deleted' || dates.length < parts.length
      ? t('Nothing is replaced unless you say so.')
      : dates.length > 1
        ? t('From {count} snapshots. Nothing is replaced unless you say so.', { count: dates.length })
        : t('From the snapshot of {when}. Nothing is replaced unless you say so.', {
            when: formatWhen((dates[0] ?? snapshot).createdAt),
          })}
  </p>

  {#snippet footer()}
    {#if view === 'deleted'}
      <Button disabled={running} onclick={onclose}>{t('Done')}</Button>
    {:else}
      <Button icon={ShieldCheck} disabled={running} onclick={verify}>{t('Verify')}</Button>
      {#if isDesktop && snapshot.form !== 'repository'}
        <Button icon={FolderOpen} onclick={() => attempt(call('desktop.reveal', { path: snapshot.path }))}>
          {t('Show on the drive')}
        </Button>
      {/if}
      <span class="grow"></span>
      {#if selection.size > 0}<Button variant="ghost" disabled={running} onclick={() => selection.clear()}>
          {t('Clear')}
        </Button>{/if}
      <Button
        variant="primary"
        disabled={running}
        onclick={() => (selection.size > 0 || to ? restoreChosen() : (asking = 'everything'))}
      >
        {t('{count, plural, =0 {Restore everything} one {Restore # item} other {Restore # items}}', {
          count: selection.size,
        })}
      </Button>
    {/if}
  {/snippet}
</Dialog>

{#if asking === 'everything'}
  <Confirm
    title={t('Put everything back?')}
    message={t(
      'Every file that you have deleted, moved or renamed since {when} comes back to where it was. No file is replaced.',
      { when: formatWhen(snapshot.createdAt) },
    )}
    confirmLabel={t('Put everything back')}
    onconfirm={restoreChosen}
    oncancel={() => (asking = undefined)}
  />
{:else if asking === 'close'}
  <Confirm
    title={t('Stop and close?')}
    message={t('Files that were already restored stay where they are.')}
    confirmLabel={t('Stop and close')}
    cancelLabel={t('Go on')}
    onconfirm={onclose}
    oncancel={() => (asking = undefined)}
  />
{/if}

<style>
  .panes {
    display: grid;
    grid-template: minmax(0, 1fr) auto / minmax(9rem, 25%) minmax(0, 1fr);
    height: clamp(13rem, 100dvh - 27rem, 30rem);
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
  }

  /* Makes room for the outcome, so that it is never below the fold. */
  .short {
    height: clamp(10rem, 100dvh - 33rem, 24rem);
  }

  /* One height throughout, or the row that was just restored would leave the view. */
  .deleted {
    height: clamp(10rem, 100dvh - 28rem, 30rem);
  }

  .usage {
    grid-column: 1 / -1;
    min-height: 1.75rem;
    padding: 0.25rem 1rem;
    border-top: 1px solid var(--line);
    background: var(--sunken);
  }

  .status:not(:has(*)) {
    position: absolute;
  }

  .where {
    align-items: end;
    gap: 0.25rem 1rem;
  }

  .where > .grow {
    flex-basis: 14rem;
  }

  .where > :global(label) {
    min-height: var(--control-height);
  }

  .hint {
    margin-top: -0.5rem;
  }

  @media (width < 36rem) {
    .panes {
      grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
      min-height: 22rem;
    }
  }
</style>
