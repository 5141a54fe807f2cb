<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import { changesOf, factsOf } from '../../shared/import-words'
  import { say, t } from '../../shared/messages/say'
  import { list } from '../../shared/messages/text'
  import type { ImportChoice, ImportItem } from '../../shared/transfer'
  import { formatWhen } from '../lib/format'
  import Badge from '../ui/Badge.svelte'
  import KindIcon from '../ui/KindIcon.svelte'
  import Segmented from '../ui/Segmented.svelte'

  let { item, choice = $bindable() }: { item: ImportItem; choice: ImportChoice } = $props()

  const looks = {
    new: { label: t('New'), tone: 'success' },
    changed: { label: t('Changed'), tone: 'accent' },
    same: { label: t('Unchanged'), tone: 'neutral' },
    invalid: { label: t('Invalid'), tone: 'danger' },
  } as const
  const choices = [
    { value: 'keep', label: t('Keep mine') },
    { value: 'replace', label: t('Replace') },
    { value: 'both', label: t('Keep both') },
  ] as const

  /** An unchanged job is shown in full too while it waits for approval, since this import can give it. */
  const isOffered = $derived(item.status === 'new' || (item.status === 'same' && item.approval !== undefined))
  const facts = $derived(item.job && (isOffered || item.status === 'changed') ? factsOf(item.job) : [])
  const times = $derived(
    say(
      list(
        item.next.map((ms) => formatWhen(ms)),
        'commas',
      ),
    ),
  )
</script>

<div class="entry">
  <div class="lead tick">
    {#if isOffered}
      <input
        type="checkbox"
        aria-label={t('Import {name}', { name: item.name })}
        bind:checked={() => choice !== 'keep', (on) => (choice = on ? 'replace' : 'keep')}
      />
    {/if}
  </div>
  <div class="lead">
    {#if item.job}<KindIcon kind={item.job.action.kind} />{:else}<CircleAlert size={16} />{/if}
  </div>
  <div class="content">
    <div class="row wrap">
      <p class="title">
        <strong>{say(item.name)}</strong>
        <span class="muted small">
          {item.file
            ? t('{file}, line {line}', { file: item.file, line: item.line })
            : t('line {line}', { line: item.line })}
        </span>
      </p>
      <Badge tone={looks[item.status].tone}>{looks[item.status].label}</Badge>
      {#if item.status === 'changed'}
        <Segmented label={t('What to do with {name}', { name: item.name })} options={choices} bind:value={choice} />
      {/if}
    </div>
    {#if item.description}
      <p class="muted">
        {say(item.description)}{#if times}&nbsp;· {t('Next: {times}', { times })}{/if}
      </p>
    {/if}

    {#if facts.length > 0 || item.changes}
      <dl class="small">
        {#each facts as { label, text, isCode }, index (index)}
          {#if label}<dt class="muted">{label}</dt>{/if}
          <dd class={{ mono: isCode }}>{text}</dd>
        {/each}
        {#each changesOf(item) as { field, before, after }, index (index)}
          {#if index === 0}<dt class="muted">{t('Changes')}</dt>{/if}
          <dd>
            {t('{field}:', { field })} <del>{say(before ?? t('(none)'))}</del> → <ins>{say(after ?? t('(none)'))}</ins>
          </dd>
        {/each}
      </dl>
    {/if}

    {#if item.similarTo !== undefined}
      <p class="note small">
        <TriangleAlert size={13} />{t('"{name}" here is similar, and stays.', { name: item.similarTo })}
      </p>
    {/if}
    {#each item.notes as note, index (index)}
      <p class={['note', item.job ? 'small' : 'cause']}>
        {#if item.job}<TriangleAlert size={13} />{/if}{say(note)}
      </p>
    {/each}
  </div>
</div>

<style>
  .entry {
    display: flex;
    gap: 0.625rem;
    padding: 0.625rem 0.75rem;
    overflow-wrap: anywhere;
  }

  .lead {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.625rem;
    height: 1.625rem;
    color: var(--danger);
  }

  .tick {
    width: 0.9375rem;
  }

  .content {
    display: grid;
    flex: 1;
    gap: 0.1875rem;
    grid-template-columns: minmax(0, 1fr);
  }

  .title {
    flex: 1 1 10rem;
    padding-block: 0.1875rem;
  }

  .title span {
    display: inline-block;
    margin-left: 0.25rem;
  }

  dl {
    display: grid;
    gap: 0.125rem 0.75rem;
    grid-template-columns: fit-content(40%) minmax(0, 1fr);
    align-items: baseline;
    margin-block: 0.125rem;
    padding: 0.4375rem 0.625rem;
    border-radius: var(--radius);
    background: var(--sunken);
  }

  dd {
    grid-column: 2;
    white-space: pre-wrap;
  }

  dd:has(del) {
    white-space: normal;
  }

  del {
    color: var(--text-muted);
  }

  ins {
    font-weight: 600;
    text-decoration: none;
  }

  .note {
    display: flex;
    gap: 0.375rem;
    color: var(--warning);
  }

  .note :global(svg) {
    margin-top: 0.125rem;
  }

  .cause {
    color: var(--danger);
  }
</style>
