<script lang="ts">
  import { onMount } from 'svelte'
  import { problemOf, type Problem } from '../../shared/problem'
  import type { ImportChoice, ImportFormat, ImportReport } from '../../shared/transfer'
  import { counted } from '../../shared/words'
  import { call } from '../lib/api'
  import { announce, toast } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Notice from '../ui/Notice.svelte'
  import ImportPreview from './ImportPreview.svelte'
  import { sourceOf, type Source } from './source'
  import SourcePicker from './SourcePicker.svelte'

  let { file, text, onclose }: { file?: File; text?: string; onclose: () => void } = $props()

  let typed = $state('')
  let source = $state.raw<Source>()
  let report = $state.raw<ImportReport>()
  let problem = $state.raw<Problem>()
  let busy = $state(false)
  let dragging = $state(false)
  let choices = $state<Record<number, ImportChoice>>({})
  let approve = $state(false)
  let catchUp = $state(false)

  const chosen = $derived(
    (report?.items ?? []).filter(
      (item, index) =>
        choices[index] !== 'keep' && (item.status === 'new' || item.status === 'changed' || item.approval),
    ),
  )
  const toApprove = $derived(chosen.filter((item) => item.approval).length)
  const toImport = $derived(chosen.filter((item) => item.status !== 'same' || approve).length)
  const toRemove = $derived(report?.removed.length ?? 0)

  /** One thing at a time, so that what is imported is always what is shown. */
  async function work(task: () => Promise<void>): Promise<void> {
    if (busy) return
    ;[busy, problem] = [true, undefined]
    try {
      await task()
    } catch (error) {
      problem = problemOf(error)
    }
    busy = false
  }

  function preview(read: () => Source | Promise<Source>): Promise<void> {
    return work(async () => {
      ;[report, source, choices, approve] = [undefined, undefined, {}, false]
      source = await read()
      report = await call('transfer.preview', { base64: source.base64, format: source.format, catchUp })
    })
  }

  function open(content: File | string): void {
    if (typeof content === 'string') typed = content
    void preview(() => sourceOf(content))
  }

  function openCrontab(): void {
    void preview(async () => ({ ...(await call('transfer.readCrontab', {})), label: 'My crontab', format: 'crontab' }))
  }

  function readAs(format: ImportFormat): void {
    const known = source
    if (known) void preview(() => ({ ...known, format }))
  }

  function setCatchUp(on: boolean): void {
    catchUp = on
    void work(async () => {
      if (source) report = await call('transfer.preview', { base64: source.base64, format: source.format, catchUp })
    })
  }

  function apply(): void {
    void work(async () => {
      if (!source || !report) return
      const { base64, format } = source
      const done = await call('transfer.import', { base64, format, catchUp, choices, enable: approve })
      const waiting = done.items.filter((item, index) => item.approval === 'needed' && choices[index] !== 'keep').length
      const notes = done.notes.filter((note) => !report?.notes.includes(note))
      if (waiting > 0) notes.push(`${counted(waiting, 'job')} will stay disabled until approved in Jobs.`)
      if (done.written) announce({ summary: done.summary, notes })
      else toast(done.summary, { notes })
      onclose()
    })
  }

  /** A file or text that is dropped or pasted anywhere but in the text box is previewed at once. */
  function receive(event: Event, data: DataTransfer | null): void {
    dragging = false
    const content =
      data?.files[0] ?? (event.target instanceof HTMLTextAreaElement ? undefined : data?.getData('text/plain'))
    if (!content) return
    event.preventDefault()
    if (data && data.files.length > 1) problem = { kind: 'invalid', message: 'Import one file at a time.' }
    else open(content)
  }

  function hover(event: DragEvent): void {
    event.preventDefault()
    dragging = true
  }

  onMount(() => {
    const given = file ?? text
    if (given) open(given)
  })
</script>

<svelte:window
  ondragover={hover}
  ondragleave={() => (dragging = false)}
  ondrop={(event) => receive(event, event.dataTransfer)}
  onpaste={(event) => receive(event, event.clipboardData)}
/>

<Dialog
  title="Import"
  description="Nothing changes, and nothing runs, until you confirm."
  size={report ? 'large' : 'medium'}
  {onclose}
>
  {#if !report}
    <SourcePicker bind:text={typed} {dragging} {busy} onfile={open} oncrontab={openCrontab} />
  {:else if source}
    <ImportPreview
      {report}
      label={source.label}
      bind:choices
      {catchUp}
      {busy}
      onformat={readAs}
      oncatchup={setCatchUp}
    />
  {/if}

  {#snippet footer()}
    {#if problem}
      <div class="whole">
        <Notice tone="danger" actions={problem.field === 'format' ? formats : undefined}>{problem.message}</Notice>
      </div>
    {/if}
    {#if report}
      {#if toApprove > 0}
        <label class="approve row">
          <input type="checkbox" bind:checked={approve} />
          <span>
            Approve {counted(toApprove, 'job')} to run commands or write files
            <span class="muted small hint">
              Without approval {toApprove === 1 ? 'it stays' : 'they stay'} disabled.
            </span>
          </span>
        </label>
      {/if}
      <Button onclick={() => ([report, problem] = [undefined, undefined])} disabled={busy}>Back</Button>
      <Button variant="primary" {busy} disabled={toImport + toRemove === 0} onclick={apply}>
        {#if toImport > 0}Import {counted(toImport, 'job')}
        {:else if toRemove > 0}Remove {counted(toRemove, 'reminder')}
        {:else}Nothing to import{/if}
      </Button>
    {:else}
      <Button onclick={onclose}>Cancel</Button>
      <Button variant="primary" {busy} disabled={typed.trim() === ''} onclick={() => open(typed)}>Preview</Button>
    {/if}
  {/snippet}
</Dialog>

{#snippet formats()}
  <Button size="small" onclick={() => readAs('system-crontab')}>Read as a system crontab</Button>
  <Button size="small" onclick={() => readAs('crontab')}>Read as a user's crontab</Button>
{/snippet}

<style>
  .whole {
    flex-basis: 100%;
    min-width: 0;
  }

  .approve {
    flex: 1 1 16rem;
    gap: 0.625rem;
  }

  .hint {
    display: block;
  }
</style>
