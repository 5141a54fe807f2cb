<script lang="ts">
  import ArchiveRestore from '@lucide/svelte/icons/archive-restore'
  import FileDown from '@lucide/svelte/icons/file-down'
  import FileUp from '@lucide/svelte/icons/file-up'
  import Layers from '@lucide/svelte/icons/layers'
  import Plus from '@lucide/svelte/icons/plus'
  import { untrack } from 'svelte'
  import { SvelteSet } from 'svelte/reactivity'
  import type { Input } from '../../shared/api'
  import type { JobView } from '../../shared/views'
  import { counted } from '../../shared/words'
  import { openDialog } from '../lib/dialogs.svelte'
  import { idsOf } from '../lib/job-actions'
  import { live } from '../lib/live.svelte'
  import { Paging } from '../lib/paging.svelte'
  import Page from '../shell/Page.svelte'
  import Starters from '../today/Starters.svelte'
  import Button from '../ui/Button.svelte'
  import Empty from '../ui/Empty.svelte'
  import Menu from '../ui/Menu.svelte'
  import Pager from '../ui/Pager.svelte'
  import SearchInput from '../ui/SearchInput.svelte'
  import Select from '../ui/Select.svelte'
  import BulkBar from './BulkBar.svelte'
  import JobItem from './JobItem.svelte'
  import { keyedRows } from './row-keys'

  const SORTS = [
    { value: 'name', label: 'By name' },
    { value: 'next', label: 'By next run' },
    { value: 'created', label: 'By date added' },
  ] as const

  let search = $state('')
  let tag = $state<string>()
  let sort = $state<Input<'jobs.list'>['sort']>('name')
  const filter = $derived({ search: search.trim() || undefined, tag })
  const paging = new Paging(25, () => [filter, sort])
  const list = live('jobs.list', () => ({ ...filter, sort, ...paging.range }), ['jobs', 'runs'])

  const jobs = $derived(list.value?.jobs ?? [])
  const withKeys = keyedRows<JobView>()
  const rows = $derived(
    withKeys(
      jobs,
      untrack(() => JSON.stringify([filter, sort, paging.offset])),
    ),
  )
  const total = $derived(list.value?.total ?? 0)
  const tags = $derived([...new Set([...(list.value?.tags ?? []), ...(tag ? [tag] : [])])])
  const firstRun = $derived(!list.loading && !list.problem && total === 0 && !filter.search && !tag)

  // A selection belongs to one page of one search, so that an action never reaches a job that is out of sight.
  const selection = $derived((void [filter, sort, paging.offset], new SvelteSet<string>()))
  const selected = $derived(jobs.filter((job) => selection.has(job.id)))
  let lastToggledId: string | undefined

  /** With Shift held, everything back to the last one that was toggled follows. */
  function toggle(id: string, range: boolean): void {
    const ids = idsOf(jobs)
    const [here, last] = [ids.indexOf(id), range && lastToggledId ? ids.indexOf(lastToggledId) : -1]
    const select = !selection.has(id)
    for (const each of last < 0 ? [id] : ids.slice(Math.min(here, last), Math.max(here, last) + 1))
      selection[select ? 'add' : 'delete'](each)
    lastToggledId = id
  }
</script>

<Page title="Jobs" subtitle={total ? counted(total, 'job') : undefined} busy={list.loading} problem={list.problem}>
  {#snippet actions()}
    <Menu
      variant="ghost"
      label="More"
      items={[
        { label: 'Import…', icon: FileDown, run: () => openDialog('import', {}) },
        { label: 'Export…', icon: FileUp, run: () => openDialog('export', { tag }) },
        { label: 'Restore from a backup…', icon: ArchiveRestore, run: () => openDialog('snapshots', {}) },
      ]}
    />
    <Button variant="primary" icon={Plus} onclick={() => openDialog('editor', {})}>New job</Button>
  {/snippet}

  {#if firstRun}
    <Starters />
  {:else}
    <div class="row wrap" role="search">
      <SearchInput label="Search jobs" bind:value={search} />
      {#if tags.length}
        <div class="tags">
          <Select
            aria-label="Tag"
            bind:value={tag}
            options={[{ value: undefined, label: 'All tags' }, ...tags.map((value) => ({ value, label: value }))]}
          />
        </div>
      {/if}
      <Select aria-label="Sort" options={SORTS} bind:value={sort} />
    </div>
    <ul class={['list', selected.length && 'selecting']} aria-label="Jobs">
      {#each rows as [key, job] (key)}
        <JobItem {job} selected={selection.has(job.id)} ontoggle={(range) => toggle(job.id, range)} />
      {/each}
    </ul>
    {#if list.value && total === 0}
      <Empty icon={Layers} title="No jobs match">
        <Button onclick={() => ([search, tag] = ['', undefined])}>Clear the search</Button>
      </Empty>
    {/if}
    <Pager {paging} shown={list.loading ? undefined : jobs.length} {total} />
    {#if selected.length}
      <BulkBar
        {selected}
        {filter}
        {total}
        onselectall={() => jobs.forEach((job) => selection.add(job.id))}
        onclear={() => selection.clear()}
      />
    {/if}
  {/if}
</Page>

<style>
  .tags {
    max-width: 12rem;
  }
</style>
