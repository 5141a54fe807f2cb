<script lang="ts">
  import { onMount } from 'svelte'
  import { isCalendarAddress } from '../../shared/calendars'
  import { say, t } from '../../shared/messages/say'
  import { msg } from '../../shared/messages/text'
  import { problemOf, type Problem } from '../../shared/problem'
  import { withFiles, type ImportChoice, type ImportFormat, type ImportReport } from '../../shared/transfer'
  import { call } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { announce } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Notice from '../ui/Notice.svelte'
  import ImportPreview from './ImportPreview.svelte'
  import { sourceOfAll, type ReadingOptions, type Source } from './source'
  import SourcePicker from './SourcePicker.svelte'

  let { file, text, onclose }: { file?: File | File[]; text?: string; onclose: () => void } = $props()

  let typed = $state('')
  let source = $state.raw<Source>()
  let report = $state.raw<ImportReport>()
  let problem = $state.raw<Problem>()
  let busy = $state(false)
  let dragging = $state(false)
  let choices = $state<Record<number, ImportChoice>>({})
  let approve = $state(false)
  let options = $state.raw<ReadingOptions>({})
  /** The ids of the jobs that have left the file, and that the user has ticked. */
  let remove = $state<string[]>([])

  const chosen = $derived(
    (report?.items ?? []).filter(
      (item, index) =>
        choices[index] !== 'keep' && (item.status === 'new' || item.status === 'changed' || item.approval),
    ),
  )
  const toApprove = $derived(chosen.filter((item) => item.approval).length)
  const toImport = $derived(chosen.filter((item) => item.status !== 'same' || approve).length)
  const toRemove = $derived((report?.removed.length ?? 0) + remove.length)
  const setCount = $derived(report?.exclusionSets.length ?? 0)
  const removeLabel = $derived(
    report?.format === 'ical'
      ? t('Remove {count, plural, one {# reminder} other {# reminders}}', { count: toRemove })
      : t('Remove {count, plural, one {# job} other {# jobs}}', { count: toRemove }),
  )
  const calendarCount = $derived(report?.calendars.length ?? 0)
  const importLabel = $derived(
    toImport > 0
      ? t('Import {count, plural, one {# job} other {# jobs}}', { count: toImport })
      : toRemove > 0
        ? removeLabel
        : setCount > 0
          ? t('Import {count, plural, one {# list of days off} other {# lists of days off}}', { count: setCount })
          : calendarCount > 0
            ? t('Import {count, plural, one {# calendar} other {# calendars}}', { count: calendarCount })
            : t('Nothing to import'),
  )

  /** One thing at a time, so that what is imported is always what is shown. */
  async function work(task: () => Promise<void>): Promise<void> {
    if (busy) return
    busy = true
    problem = undefined
    try {
      await task()
    } catch (error) {
      problem = problemOf(error)
    }
    busy = false
  }

  function preview(read: () => Source | Promise<Source>): Promise<void> {
    return work(async () => {
      report = undefined
      source = undefined
      choices = {}
      remove = []
      approve = false
      options = { catchUp: options.catchUp }
      source = await read()
      report = await call('transfer.preview', { ...withFiles(source.files), ...options })
    })
  }

  function subscribe(url: string): void {
    onclose()
    openDialog('calendar', { url })
  }

  function open(content: File[] | string): void {
    if (typeof content === 'string' && isCalendarAddress(content)) return subscribe(content)
    if (typeof content === 'string') typed = content
    void preview(() => sourceOfAll(content))
  }

  function openCrontab(): void {
    void preview(async () => {
      const { base64 } = await call('transfer.readCrontab', {})
      return { label: t('My crontab'), files: [{ base64, format: 'crontab' }] }
    })
  }

  function find(): void {
    void preview(async () => ({ label: t('Jobs on this computer'), ...(await call('transfer.find', {})) }))
  }

  function readAs(format: ImportFormat): void {
    const known = source
    if (known) void preview(() => ({ ...known, files: known.files.map((each) => ({ ...each, format })) }))
  }

  function changeOptions(changed: ReadingOptions): void {
    void work(async () => {
      if (!source) return
      const next = { ...options, ...changed }
      report = await call('transfer.preview', { ...withFiles(source.files), ...next })
      options = next
    })
  }

  function apply(): void {
    void work(async () => {
      if (!source || !report) return
      const done = await call('transfer.import', {
        ...withFiles(source.files),
        ...options,
        choices,
        remove,
        enable: approve,
      })
      const waiting = done.items.filter((item, index) => item.approval === 'needed' && choices[index] !== 'keep').length
      const seen = new Set(report.notes.map((note) => JSON.stringify(note)))
      const notes = done.notes.filter((note) => !seen.has(JSON.stringify(note)))
      if (waiting > 0)
        notes.push(
          msg('{waiting, plural, one {# job} other {# jobs}} will stay disabled until approved in Jobs.', { waiting }),
        )
      announce({ ...done, notes })
      onclose()
    })
  }

  /** A file or text that is dropped or pasted anywhere but in the text box is previewed at once. */
  function receive(event: Event, data: DataTransfer | null): void {
    dragging = false
    const text = event.target instanceof HTMLTextAreaElement ? undefined : data?.getData('text/plain')
    const content = data?.files.length ? [...data.files] : text
    if (!content) return
    event.preventDefault()
    open(content)
  }

  function back(): void {
    report = undefined
    problem = undefined
  }

  function hover(event: DragEvent): void {
    event.preventDefault()
    dragging = true
  }

  onMount(() => {
    const given = file ?? text
    if (given) open(typeof given === 'string' ? given : [given].flat())
  })
</script>

<svelte:window
  ondragover={hover}
  ondragleave={() => (dragging = false)}
  ondrop={(event) => receive(event, event.dataTransfer)}
  onpaste={(event) => receive(event, event.clipboardData)}
/>

<Dialog
  title={t('Import')}
  description={t('Nothing changes, and nothing runs, until you confirm.')}
  size={report ? 'large' : 'medium'}
  {onclose}
>
  {#if !report}
    <SourcePicker bind:text={typed} {dragging} {busy} onfiles={open} oncrontab={openCrontab} onfind={find} />
  {:else if source}
    <ImportPreview
      {report}
      {source}
      bind:choices
      bind:remove
      {options}
      {busy}
      onformat={readAs}
      onoptions={changeOptions}
    />
  {/if}

  {#snippet footer()}
    {#if problem}
      <div class="whole">
        <Notice tone="danger" actions={problem.field === 'format' ? formats : undefined}>{say(problem.message)}</Notice>
      </div>
    {/if}
    {#if report}
      {#if toApprove > 0}
        <label class="approve row">
          <input type="checkbox" bind:checked={approve} />
          <span>
            {t('Approve {count, plural, one {# job} other {# jobs}} to run commands or write files', {
              count: toApprove,
            })}
            <span class="muted small hint">
              {t('Without approval {count, plural, one {it stays} other {they stay}} disabled.', { count: toApprove })}
            </span>
          </span>
        </label>
      {/if}
      <Button onclick={back} disabled={busy}>{t('Back')}</Button>
      <Button variant="primary" {busy} disabled={toImport + toRemove + setCount + calendarCount === 0} onclick={apply}>
        {importLabel}
      </Button>
    {:else}
      <Button onclick={onclose}>{t('Cancel')}</Button>
      <Button variant="primary" {busy} disabled={typed.trim() === ''} onclick={() => open(typed)}>
        {t('Preview')}
      </Button>
    {/if}
  {/snippet}
</Dialog>

{#snippet formats()}
  <Button size="small" onclick={() => readAs('system-crontab')}>{t('Read as a system crontab')}</Button>
  <Button size="small" onclick={() => readAs('crontab')}>{t("Read as a user's crontab")}</Button>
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
