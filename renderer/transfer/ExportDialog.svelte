<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy'
  import { untrack } from 'svelte'
  import type { ExportFormat } from '../../shared/transfer'
  import { counted } from '../../shared/words'
  import { saveFile } from '../lib/host'
  import { live } from '../lib/live.svelte'
  import { attempt, toast } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Notice from '../ui/Notice.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Select from '../ui/Select.svelte'

  let { jobs, tag, onclose }: { jobs?: string[]; tag?: string; onclose: () => void } = $props()

  const FORMATS = [
    {
      value: 'tickwheel',
      label: 'Job set',
      file: 'jobs.json',
      about: 'Everything about each job, as JSON, for another computer or for git.',
    },
    { value: 'crontab', label: 'Crontab', file: 'crontab.txt', about: 'The scripts whose schedules cron can express.' },
    { value: 'ical', label: 'Calendar', file: 'reminders.ics', about: 'The reminders, as events for a calendar app.' },
  ] as const
  const SHOWN_CHARACTERS = 20_000
  const SHOWN_NOTES = 50

  let format = $state<ExportFormat>('tickwheel')
  let scope = $state(untrack(() => (jobs?.length ? 'chosen' : tag === undefined ? 'all' : `tag:${tag}`)))

  const listing = live('jobs.list', () => ({ limit: 0 }), ['jobs'])
  const scopes = $derived([
    ...(jobs?.length ? [{ value: 'chosen', label: counted(jobs.length, 'selected job') }] : []),
    { value: 'all', label: 'All jobs' },
    ...(listing.value?.tags ?? []).map((name) => ({ value: `tag:${name}`, label: `Tagged ${name}` })),
  ])
  const exported = live(
    'transfer.export',
    () => ({
      format,
      jobs: scope === 'chosen' ? jobs : undefined,
      tag: scope.startsWith('tag:') ? scope.slice(4) : undefined,
    }),
    ['jobs'],
  )
  const report = $derived(exported.problem ? undefined : exported.value)
  const isReady = $derived(!exported.loading && report !== undefined && report.count > 0)
  const { file, about } = $derived(FORMATS.find(({ value }) => value === format)!)

  async function deliver(how: (text: string) => Promise<boolean>, done: string): Promise<void> {
    if (!report) return
    const { text, count } = report
    if (!(await attempt(how(text)))) return
    toast(`${done} ${counted(count, 'job')}`)
    onclose()
  }

  const copy = (text: string): Promise<boolean> => navigator.clipboard.writeText(text).then(() => true)
</script>

<Dialog title="Export" description="History and secret values are left out." {onclose}>
  <div class="row wrap">
    <div class="grow options"><Segmented label="Format" options={FORMATS} bind:value={format} /></div>
    <div class="scope"><Select aria-label="Jobs to export" options={scopes} bind:value={scope} /></div>
  </div>
  <p class="muted">{about}</p>

  {#if exported.problem}
    <Notice tone="danger">{exported.problem.message}</Notice>
  {:else if report}
    <textarea
      class="mono"
      aria-label="The exported text"
      rows="12"
      readonly
      value={report.text.slice(0, SHOWN_CHARACTERS)}></textarea>
    {#if report.text.length > SHOWN_CHARACTERS}<p class="muted small">This is only the start of the file.</p>{/if}
    {#if report.notes.length > 0}
      <Notice tone="warning">
        <ul class="notes" aria-label="What the file leaves out">
          {#each report.notes.slice(0, SHOWN_NOTES) as note, index (index)}<li>{note}</li>{/each}
          {#if report.notes.length > SHOWN_NOTES}<li>
              And {counted(report.notes.length - SHOWN_NOTES, 'more note')}.
            </li>{/if}
        </ul>
      </Notice>
    {/if}
  {/if}

  {#snippet footer()}
    <p class="muted grow" role="status">
      {report && !exported.loading ? `${counted(report.count, 'job')} in ${file}` : ''}
    </p>
    <Button icon={Copy} disabled={!isReady} onclick={() => deliver(copy, 'Copied')}>Copy</Button>
    <Button variant="primary" disabled={!isReady} onclick={() => deliver((text) => saveFile(file, text), 'Exported')}>
      Save…
    </Button>
  {/snippet}
</Dialog>

<style>
  .options {
    display: flex;
    min-width: max-content;
  }

  .scope {
    max-width: 14rem;
  }

  textarea {
    background: var(--sunken);
    white-space: pre;
  }

  .notes {
    display: grid;
    gap: 0.25rem;
    overflow-wrap: anywhere;
  }
</style>
