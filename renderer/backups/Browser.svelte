<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open'
  import ShieldCheck from '@lucide/svelte/icons/shield-check'
  import { SvelteSet } from 'svelte/reactivity'
  import type { Input } from '../../shared/api'
  import { restoreWords, verifyWords, type FileProblem, type Snapshot } from '../../shared/backups'
  import { counted } from '../../shared/words'
  import { call, isDesktop } from '../lib/api'
  import type { Tone } from '../lib/looks'
  import { attempt } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'
  import Notice from '../ui/Notice.svelte'
  import PathInput from '../ui/PathInput.svelte'
  import ProgressBar from '../ui/ProgressBar.svelte'
  import Files from './Files.svelte'
  import SnapshotList from './SnapshotList.svelte'
  import { Task } from './task.svelte'

  let { target, snapshots, onclose }: { target: string; snapshots: Snapshot[]; onclose: () => void } = $props()

  interface Report {
    tone: Tone
    text: string
    problems: FileProblem[]
    folder?: string
    /** The restore that met other files in its way, and how many. */
    blocked?: { input: Input<'backups.restore'>; conflicts: number }
  }

  let index = $state(0)
  let to = $state('~/Restored')
  let report = $state.raw<Report>()
  let asking = $state<'replace' | 'close'>()
  const picked = new SvelteSet<string>()
  const task = new Task()
  const snapshot = $derived(snapshots[index] as Snapshot)
  const running = $derived(task.progress !== undefined)

  $effect(() => () => task.stop())

  function choose(next: number): void {
    index = next
    picked.clear()
    report = task.failure = undefined
  }

  async function verify(): Promise<void> {
    report = undefined
    const input = { target, snapshot: snapshot.path }
    const result = await task.run('Verifying', (taskId) => call('backups.verify', { ...input, taskId }))
    if (!result) return
    report = {
      tone: result.damagedCount > 0 ? 'danger' : 'success',
      text: verifyWords(result),
      problems: result.damaged,
    }
  }

  async function restore(input: Input<'backups.restore'>): Promise<void> {
    report = asking = undefined
    const result = await task.run('Restoring', (taskId) => call('backups.restore', { ...input, taskId }))
    if (!result) return
    const { skipped, conflicts } = result
    report = {
      tone: skipped.length > 0 ? 'warning' : 'success',
      text: restoreWords(result),
      problems: skipped,
      folder: result.to,
      blocked: conflicts > 0 ? { input, conflicts } : undefined,
    }
  }

  function reveal(path: string): void {
    void attempt(call('desktop.reveal', { path }))
  }
</script>

<Dialog title="Restore files" size="large" onclose={() => (running ? (asking = 'close') : onclose())}>
  <div class={['panes', { short: report || running || task.failure }]} inert={running}>
    <SnapshotList {snapshots} {index} onchoose={choose} />
    <Files {target} {snapshot} {picked} />
  </div>

  <div class="status" role="status">
    {#if task.progress}
      <div class="row">
        <div class="grow" aria-live="off"><ProgressBar progress={task.progress} /></div>
        <Button onclick={() => task.stop()}>Stop</Button>
      </div>
    {:else if task.failure}
      <Notice tone="danger">{task.failure}</Notice>
    {:else if report}
      {const { tone, text, problems, folder, blocked } = $derived(report)}
      <Notice {tone}>
        {text}
        {#if problems.length > 0}
          <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
          <ul class="problems small" tabindex="0" aria-label="Files with problems">
            {#each problems as { path, reason }, row (row)}<li><strong>{path}</strong> {reason}</li>{/each}
          </ul>
        {/if}
        {#snippet actions()}
          {#if blocked}<Button size="small" onclick={() => (asking = 'replace')}>Replace…</Button>{/if}
          {#if folder && isDesktop}<Button size="small" onclick={() => reveal(folder)}>Open folder</Button>{/if}
        {/snippet}
      </Notice>
    {/if}
  </div>

  <Field label="Restore into" hint="Files keep their folders inside it. Nothing there is replaced unless you say so.">
    {#snippet children(control)}<PathInput {...control} bind:value={to} disabled={running} />{/snippet}
  </Field>

  {#snippet footer()}
    <Button icon={ShieldCheck} disabled={running} onclick={verify}>Verify</Button>
    {#if isDesktop}<Button icon={FolderOpen} onclick={() => reveal(snapshot.path)}>Show on the drive</Button>{/if}
    <span class="grow"></span>
    {#if picked.size > 0}<Button variant="ghost" disabled={running} onclick={() => picked.clear()}>Clear</Button>{/if}
    <Button
      variant="primary"
      disabled={running}
      onclick={() => restore({ target, snapshot: snapshot.path, to: to.trim(), paths: [...picked] })}
    >
      Restore {picked.size > 0 ? counted(picked.size, 'item') : 'everything'}
    </Button>
  {/snippet}
</Dialog>

{#if asking === 'replace' && report?.blocked}
  {const { input, conflicts } = $derived(report.blocked)}
  <Confirm
    title="Replace {counted(conflicts, 'file')}?"
    message="What is now in {report.folder} gives way to the snapshot's version. This cannot be undone."
    confirmLabel="Replace"
    danger
    onconfirm={() => restore({ ...input, overwrite: true })}
    oncancel={() => (asking = undefined)}
  />
{:else if asking === 'close'}
  <Confirm
    title="Stop and close?"
    message="Files that were already restored stay where they are."
    confirmLabel="Stop and close"
    cancelLabel="Go on"
    onconfirm={onclose}
    oncancel={() => (asking = undefined)}
  />
{/if}

<style>
  .panes {
    display: grid;
    grid-template-columns: minmax(9rem, 27%) minmax(0, 1fr);
    height: clamp(11rem, 100dvh - 25rem, 28rem);
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
  }

  /* Makes room for the outcome, so that it is never below the fold. */
  .short {
    height: clamp(9rem, 100dvh - 31rem, 22rem);
  }

  .status:not(:has(*)) {
    position: absolute;
  }

  .problems {
    max-height: 4.5rem;
    margin-top: 0.25rem;
    overflow-y: auto;
  }
</style>
