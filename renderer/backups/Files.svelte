<!-- What a snapshot holds, what it changed, a search through all snapshots, or one file's versions. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import Diff from '@lucide/svelte/icons/diff'
  import type { Snapshot } from '../../shared/backups'
  import { changesText, printable } from '../../shared/backups/reports'
  import { LIMITS } from '../../shared/limits'
  import { say, t } from '../../shared/messages/say'
  import { live } from '../lib/live.svelte'
  import Button from '../ui/Button.svelte'
  import SearchInput from '../ui/SearchInput.svelte'
  import FileRow from './FileRow.svelte'
  import { changeRows, entryRow, foundRows, versionRow, type Row } from './rows'
  import type { Selection } from './selection'
  import type { Target } from './target'

  interface Props {
    target: Target
    snapshots: Snapshot[]
    snapshot: Snapshot
    selection: Selection
    /** Goes to another snapshot, where a folder that the search found is to be opened. */
    onjump: (snapshot: string) => void
  }

  let { target, snapshots, snapshot, selection, onjump }: Props = $props()

  const PAGE = 200
  const SEARCH_PAUSE_MS = 200

  // The folder stays when another snapshot is chosen, to follow it back in time. A search or a list of versions ends.
  let folder = $state('')
  let showsChanges = $state(false)
  let typed = $derived((void snapshot, ''))
  let search = $derived((void snapshot, ''))
  let versionsOf = $derived.by<string | undefined>(() => void [snapshot, search])
  let list = $state<HTMLElement>()

  const mode = $derived(versionsOf ? 'versions' : search ? 'search' : showsChanges ? 'changes' : 'folder')
  let shown = $derived((void [mode, folder, search], PAGE))
  const limit = $derived(shown + 1)
  const within = $derived({ ...target, snapshot: snapshot.path, limit })
  const asked = {
    folder: live('backups.browse', () => (mode === 'folder' ? { ...within, folder } : undefined)),
    changes: live('backups.changes', () => (mode === 'changes' ? within : undefined)),
    search: live('backups.search', () => (search ? { ...target, text: search, limit } : undefined)),
    versions: live('backups.versions', () => (versionsOf ? { ...target, path: versionsOf } : undefined)),
  }
  // Whoever searches from an earlier snapshot wants things as they were then.
  const here = live('backups.browse', () => (search && snapshot !== snapshots[0] ? { ...within, search } : undefined))
  const problem = $derived(asked[mode].problem)
  const loading = $derived(asked[mode].loading || (mode === 'search' && here.loading && snapshot !== snapshots[0]))
  const rows = $derived(
    {
      folder: () => asked.folder.value?.map((entry) => entryRow(entry, snapshot.path)),
      changes: () => asked.changes.value && changeRows(asked.changes.value, snapshot, snapshots),
      search: () => asked.search.value && foundRows(asked.search.value, here.value ?? [], snapshot),
      versions: () => asked.versions.value?.map(versionRow),
    }[mode](),
  )
  const parts = $derived(folder === '' ? [] : folder.split('/'))

  // A search reads the drive, so it waits for a pause in the typing.
  $effect(() => {
    const text = typed.trim()
    const timer = setTimeout(() => (search = text), SEARCH_PAUSE_MS)
    return () => clearTimeout(timer)
  })

  function enter(path: string): void {
    folder = path
    typed = search = ''
    list?.scrollTo(0, 0)
    list?.focus()
  }

  /** A folder that is kept only among the deleted files has no snapshot to be opened in, and is ticked whole. */
  function open(row: Row): void {
    if (row.type !== 'folder') versionsOf = row.path
    else if (!snapshots.some(({ path }) => path === row.snapshot)) selection.toggle(row.path, row.snapshot)
    else {
      showsChanges = false
      onjump(row.snapshot)
      enter(row.path)
    }
    list?.focus()
  }
</script>

<div class="files">
  <div class="bar row wrap">
    {#if versionsOf}
      <Button
        variant="ghost"
        size="small"
        icon={ArrowLeft}
        label={t('Back')}
        onclick={() => (versionsOf = undefined)}
      />
      <h3 class="place grow truncate">{t('Versions of {title}', { title: printable(versionsOf) })}</h3>
    {:else if mode === 'folder'}
      <nav class="place trail grow" aria-label={t('Folder')}>
        <button type="button" onclick={() => enter('')}>{snapshot.jobName}</button>
        {#each parts as part, depth (depth)}
          <ChevronRight size={13} />
          <button type="button" onclick={() => enter(parts.slice(0, depth + 1).join('/'))}>{printable(part)}</button>
        {/each}
      </nav>
    {:else}
      <h3 class="place grow">
        {search
          ? t('In every snapshot')
          : asked.changes.value && !loading
            ? say(changesText(asked.changes.value))
            : t('What changed')}
      </h3>
    {/if}
    {#if mode === 'folder' || mode === 'changes'}
      <Button
        size="small"
        variant="ghost"
        icon={Diff}
        aria-pressed={showsChanges}
        onclick={() => (showsChanges = !showsChanges)}
      >
        {t('What changed')}
      </Button>
    {/if}
    <div class="search"><SearchInput label={t('Search all snapshots')} bind:value={typed} data-autofocus /></div>
  </div>

  <div class="entries" bind:this={list} tabindex="-1" aria-busy={loading}>
    {#if problem && !loading}
      <p class="note muted">{say(problem.message)}</p>
    {:else if !rows}
      <p class="note muted">{t('Reading…')}</p>
    {:else if rows.length === 0}
      <p class="note muted">
        {search
          ? t('No snapshot has anything with that in its name.')
          : showsChanges
            ? t('No file changed')
            : t('This folder is empty.')}
      </p>
    {:else}
      <!-- While another snapshot is read, these rows are still the last one's, and must not be ticked. -->
      <ul aria-label={t('Files')} inert={loading}>
        {#each rows.slice(0, shown) as row (`${row.snapshot}/${row.path}`)}
          <FileRow {row} {selection} onopen={versionsOf ? undefined : () => open(row)} />
        {/each}
      </ul>
      {#if rows.length > shown}
        <div class="note muted">
          {#if shown * 3 < LIMITS.previewCount}
            <Button size="small" onclick={() => (shown *= 3)}>{t('Show more')}</Button>
          {:else}
            {t('There is more. Search to narrow the list.')}
          {/if}
        </div>
      {/if}
    {/if}
  </div>
</div>

<style>
  .files {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
  }

  .bar {
    gap: 0.25rem;
    padding: 0.375rem;
    border-bottom: 1px solid var(--line);
  }

  .bar :global([aria-pressed='true']) {
    background: var(--accent-soft);
    color: var(--accent);
  }

  .place {
    flex-basis: 9rem;
  }

  h3 {
    padding-left: 0.375rem;
    font-weight: 500;
  }

  .trail {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    color: var(--text-muted);
  }

  .trail button {
    max-width: 12rem;
    padding: 0.1875rem 0.375rem;
    overflow: hidden;
    border-radius: var(--radius-sm);
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .trail button:hover {
    background: var(--hover);
  }

  .trail button:last-child {
    color: var(--text);
    font-weight: 500;
  }

  .search {
    flex: 0 1 12.5rem;
  }

  .entries {
    padding: 0.25rem;
    overflow-y: auto;
    outline: none;
  }

  ul[inert] {
    opacity: 0.5;
    transition: opacity var(--quick) 200ms;
  }

  .note {
    padding: 1.25rem;
    text-align: center;
    overflow-wrap: anywhere;
  }
</style>
