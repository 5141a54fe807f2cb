<script lang="ts">
  import ArchiveRestore from '@lucide/svelte/icons/archive-restore'
  import FileDown from '@lucide/svelte/icons/file-down'
  import FileUp from '@lucide/svelte/icons/file-up'
  import Layers from '@lucide/svelte/icons/layers'
  import Plus from '@lucide/svelte/icons/plus'
  import type { Input } from '../../shared/api'
  import { currentLanguage, t } from '../../shared/messages/say'
  import { searchable } from '../../shared/words'
  import CalendarItem from '../calendars/CalendarItem.svelte'
  import { coalesced, onChange } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { formatCount } from '../lib/format'
  import { idsOf } from '../lib/job-actions'
  import { live } from '../lib/live.svelte'
  import { Paging } from '../lib/paging.svelte'
  import { getOnlyReminders, getStatus } from '../shell/engine.svelte'
  import Page from '../shell/Page.svelte'
  import Starters from '../today/Starters.svelte'
  import Button from '../ui/Button.svelte'
  import Empty from '../ui/Empty.svelte'
  import Menu from '../ui/Menu.svelte'
  import Pager from '../ui/Pager.svelte'
  import SearchInput from '../ui/SearchInput.svelte'
  import Select from '../ui/Select.svelte'
  import BulkBar from './BulkBar.svelte'
  import Finished from './Finished.svelte'
  import JobItem from './JobItem.svelte'
  import { JobSelection } from './selection.svelte'

  const SORTS = [
    { value: 'name', label: t('By name') },
    { value: 'next', label: t('By next time') },
    { value: 'created', label: t('By date added') },
  ] as const

  const status = getStatus()
  const onlyReminders = getOnlyReminders()
  const title = $derived(onlyReminders() ? t('Reminders') : t('Jobs'))

  let search = $state('')
  let tag = $state<string>()
  let sort = $state<Input<'jobs.list'>['sort']>('name')
  const filter = $derived({ search: search.trim() || undefined, tag })
  const paging = new Paging(25, () => [filter, sort])
  const list = live('jobs.list', () => ({ ...filter, sort, language: currentLanguage(), ...paging.range }), [
    'jobs',
    'runs',
    'inbox',
  ])

  const subscriptions = live('calendars.list', () => ({}), ['jobs', 'runs', 'calendars'])
  const calendars = $derived(
    (subscriptions.value ?? []).filter(
      ({ name, holidays }) => !holidays && !tag && searchable(name).includes(searchable(search.trim())),
    ),
  )

  const jobs = $derived(list.value?.jobs ?? [])
  const total = $derived(list.value?.total ?? 0)
  const tags = $derived([...new Set([...(list.value?.tags ?? []), ...(tag ? [tag] : [])])])
  const firstRun = $derived(status.value?.kinds.length === 0 && calendars.length === 0 && !filter.search && !tag)
  let finishedCount = $state(0)

  // A new search starts with nothing selected, so that an action never reaches a job that it does not list.
  const selection = $derived(new JobSelection(filter))
  const prune = coalesced(async () => void (selection.size && (await selection.load().catch(() => {}))))
  $effect(() => onChange(['jobs'], prune))
</script>

<Page
  {title}
  subtitle={total ? formatCount(total) : undefined}
  busy={list.loading || status.loading}
  problem={list.problem}
>
  {#snippet actions()}
    <Menu
      variant="ghost"
      label={t('More')}
      items={[
        { label: t('Import…'), icon: FileDown, run: () => openDialog('import', {}) },
        { label: t('Export…'), icon: FileUp, run: () => openDialog('export', { tag }) },
        { label: t('Restore from a backup…'), icon: ArchiveRestore, run: () => openDialog('snapshots', {}) },
      ]}
    />
    <Button variant="primary" icon={Plus} onclick={() => openDialog('editor', {})}>
      {onlyReminders() ? t('New reminder') : t('New job')}
    </Button>
  {/snippet}

  {#if firstRun}
    <Starters />
  {:else}
    <div class="row wrap" role="search">
      <SearchInput label={t('Search')} bind:value={search} />
      {#if tags.length}
        <div class="tags">
          <Select
            aria-label={t('Tag')}
            bind:value={tag}
            options={[{ value: undefined, label: t('All tags') }, ...tags.map((value) => ({ value, label: value }))]}
          />
        </div>
      {/if}
      <Select aria-label={t('Sort')} options={SORTS} bind:value={sort} />
    </div>
    <ul class={['list', selection.size && 'selecting']} aria-label={title}>
      {#if !paging.range.offset}
        {#each calendars as calendar (calendar.id)}<CalendarItem {calendar} />{/each}
      {/if}
      {#each jobs as job (job.id)}
        <JobItem
          {job}
          selected={selection.has(job.id)}
          ontoggle={(range) => selection.toggle(job.id, idsOf(jobs), range)}
        />
      {/each}
    </ul>
    {#if list.value && total + finishedCount + calendars.length === 0 && (filter.search || tag)}
      <Empty icon={Layers} title={t('Nothing matches')}>
        <Button onclick={() => ([search, tag] = ['', undefined])}>{t('Clear the search')}</Button>
      </Empty>
    {/if}
    <Pager {paging} shown={list.loading ? undefined : jobs.length} {total} />
    <Finished {filter} oncount={(count) => (finishedCount = count)} />
    {#if selection.size}<BulkBar {selection} {total} />{/if}
  {/if}
</Page>

<style>
  .tags {
    max-width: 12rem;
  }
</style>
