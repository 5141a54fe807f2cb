<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import Layers from '@lucide/svelte/icons/layers'
  import { live } from '../lib/live.svelte'
  import { KIND_LOOKS } from '../lib/looks'
  import { navigate, route, routeTo } from '../lib/route.svelte'
  import Button from '../ui/Button.svelte'
  import Chooser from '../ui/Chooser.svelte'
  import SearchInput from '../ui/SearchInput.svelte'
  import Select from '../ui/Select.svelte'
  import { OUTCOME_CHOICES } from './filter'

  const get = (name: string): string => route.params.get(name) ?? ''

  function set(name: string, value: string): void {
    navigate(routeTo('history', { ...Object.fromEntries(route.params), [name]: value }), true)
  }

  let choosing = $state(false)
  let jobSearch = $state('')
  const job = live('jobs.get', () => (get('job') ? { job: get('job') } : undefined), ['jobs'])
  const found = live('jobs.list', () =>
    choosing ? { search: jobSearch, sort: 'name' as const, limit: 30 } : undefined,
  )
  const choices = $derived([
    ...(jobSearch ? [] : [{ id: '', label: 'All jobs', icon: Layers, run: () => set('job', '') }]),
    ...(found.value?.jobs ?? []).map(({ id, name, action }) => ({
      id,
      label: name,
      icon: KIND_LOOKS[action.kind].icon,
      run: () => set('job', id),
    })),
  ])
  const jobName = $derived(get('job') ? (job.problem ? 'A deleted job' : (job.value?.name ?? '')) : 'All jobs')
</script>

<div class="row wrap" role="search">
  <SearchInput label="Search history" bind:value={() => get('search'), (value) => set('search', value)} />
  <Button aria-label="Job: {jobName}" onclick={() => ([choosing, jobSearch] = [true, ''])}>
    <span class="job truncate">{jobName}</span><ChevronDown size={14} color="var(--text-muted)" />
  </Button>
  <Select
    aria-label="Outcome"
    options={OUTCOME_CHOICES}
    bind:value={() => get('show'), (value) => set('show', value)}
  />
  <div class="dates row muted">
    <input
      type="date"
      aria-label="From"
      max="9999-12-30"
      bind:value={() => get('from'), (value) => set('from', value)}
    />
    to
    <input type="date" aria-label="To" max="9999-12-30" bind:value={() => get('to'), (value) => set('to', value)} />
  </div>
</div>

{#if choosing}
  <Chooser
    title="Choose a job"
    bind:search={jobSearch}
    {choices}
    loading={found.loading}
    onclose={() => (choosing = false)}
  />
{/if}

<style>
  .job {
    max-width: 9rem;
    font-weight: 400;
  }

  .dates {
    flex-wrap: wrap;
    gap: 0.375rem;
  }

  input {
    width: auto;
    padding-right: 0.375rem;
  }
</style>
