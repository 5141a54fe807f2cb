<script lang="ts">
  import { tallyOf } from '../../shared/import-words'
  import { say, t } from '../../shared/messages/say'
  import { FORMAT_TRAITS, IMPORT_FORMATS } from '../../shared/transfer'
  import type { ImportChoice, ImportFormat, ImportReport } from '../../shared/transfer'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import Select from '../ui/Select.svelte'
  import Switch from '../ui/Switch.svelte'
  import ImportRow from './ImportRow.svelte'
  import PagedList from './PagedList.svelte'
  import type { ReadingOptions, Source } from './source'

  interface Props {
    report: ImportReport
    source: Source
    choices: Record<number, ImportChoice>
    remove: string[]
    options: ReadingOptions
    busy: boolean
    onformat: (format: ImportFormat) => void
    onoptions: (changed: ReadingOptions) => void
  }

  let {
    report,
    source,
    choices = $bindable(),
    remove = $bindable(),
    options,
    busy,
    onformat,
    onoptions,
  }: Props = $props()

  const formats = IMPORT_FORMATS.map((value) => ({ value, label: say(FORMAT_TRAITS[value].label) }))
  const choicesForAll = [
    { value: undefined, label: t('For all changed jobs…') },
    { value: 'keep', label: t('Keep all mine') },
    { value: 'replace', label: t('Replace all') },
    { value: 'both', label: t('Keep both of each') },
  ] as const
  /** What needs a decision comes first. */
  const ORDER = ['invalid', 'changed', 'new', 'same']

  const rows = $derived(
    report.items
      .map((item, index) => ({ item, index }))
      .sort((a, b) => ORDER.indexOf(a.item.status) - ORDER.indexOf(b.item.status)),
  )
  const notes = $derived([...(source.notes ?? []), ...report.notes])
  const changed = $derived(rows.filter(({ item }) => item.status === 'changed'))
  const choiceOf = (index: number): ImportChoice => choices[index] ?? 'replace'
  const common = $derived(
    changed[0] && changed.every(({ index }) => choiceOf(index) === choiceOf(changed[0]!.index))
      ? choiceOf(changed[0].index)
      : undefined,
  )

  const isAllTicked = $derived(remove.length === report.left.length)

  function tick(id: string, isOn: boolean): void {
    remove = isOn ? [...remove, id] : remove.filter((each) => each !== id)
  }

  function chooseForAll(choice: ImportChoice | undefined): void {
    if (choice) choices = { ...choices, ...Object.fromEntries(changed.map(({ index }) => [index, choice])) }
  }

  // The control that led here has gone, so the keyboard starts from the top of the preview.
  const takeFocus = (heading: HTMLElement): void => heading.focus({ preventScroll: true })
</script>

<div class="row wrap">
  <div class="summary grow">
    <h3 class="truncate" tabindex="-1" {@attach takeFocus}>{source.label}</h3>
    <p class="muted" role="status">{say(tallyOf(report))}</p>
  </div>
  {#if changed.length > 1}
    <div>
      <Select aria-label={t('For all changed jobs')} options={choicesForAll} bind:value={() => common, chooseForAll} />
    </div>
  {/if}
  <div hidden={source.files.length > 1}>
    <Select aria-label={t('Read as')} options={formats} disabled={busy} bind:value={() => report.format, onformat} />
  </div>
</div>

{#if notes.length > 0}
  <Notice tone="warning">
    <ul class="notes">
      {#each notes as note, index (index)}<li>{say(note)}</li>{/each}
    </ul>
  </Notice>
{/if}

{#if FORMAT_TRAITS[report.format].offersCatchUp && report.items.some((item) => item.job)}
  <Switch
    label={t('Catch up: run once, as soon as possible')}
    disabled={busy}
    bind:checked={() => options.catchUp === true, (on) => onoptions({ catchUp: on })}
  />
{/if}

{#if options.onConflict || report.items.some((item) => item.similarTo !== undefined)}
  <Switch
    label={t('Replace the similar jobs that are here')}
    disabled={busy}
    bind:checked={() => options.onConflict !== undefined, (on) => onoptions({ onConflict: on ? 'replace' : undefined })}
  />
{/if}

{#if report.left.length > 0}
  <section>
    <div class="heading row">
      <h4 class="grow">{t('No longer in the file. Tick what you want removed')}</h4>
      {#if report.left.length > 1}
        <Button size="small" onclick={() => (remove = isAllTicked ? [] : report.left.map(({ id }) => id))}>
          {isAllTicked ? t('Tick none') : t('Tick all')}
        </Button>
      {/if}
    </div>
    <PagedList label={t('No longer in the file')} items={report.left}>
      {#snippet children({ id, name })}
        <label class="line row">
          <input type="checkbox" bind:checked={() => remove.includes(id), (on) => tick(id, on)} />
          {name}
        </label>
      {/snippet}
    </PagedList>
  </section>
{/if}

{#if report.removed.length > 0}
  <section>
    <h4>{t('No longer in the file, and will be removed')}</h4>
    <PagedList label={t('Reminders to remove')} items={report.removed}>
      {#snippet children({ name })}<p class="line">{name}</p>{/snippet}
    </PagedList>
  </section>
{/if}

{#if rows.length > 0}
  <PagedList label={t('Jobs in the file')} items={rows}>
    {#snippet children({ item, index })}
      <ImportRow {item} bind:choice={() => choiceOf(index), (choice) => (choices[index] = choice)} />
    {/snippet}
  </PagedList>
{/if}

{#if report.skipped.length > 0}
  <details open={rows.length === 0}>
    <summary>
      {t('{count, plural, one {# skipped item} other {# skipped items}}', { count: report.skipped.length })}
    </summary>
    <PagedList label={t('Skipped items')} items={report.skipped}>
      {#snippet children({ line, name, reason })}
        <p class="line">{say(name)} <span class="muted">· {t('line {line}', { line })} · {say(reason)}</span></p>
      {/snippet}
    </PagedList>
  </details>
{/if}

<style>
  .summary {
    flex-basis: 12rem;
  }

  h3 {
    outline: none;
  }

  .notes {
    display: grid;
    gap: 0.25rem;
  }

  .line {
    padding: 0.5rem 0.75rem;
    overflow-wrap: anywhere;
  }

  summary {
    color: var(--text-muted);
    cursor: pointer;
  }

  section > h4,
  .heading,
  [open] > summary {
    margin-bottom: 0.5rem;
  }
</style>
