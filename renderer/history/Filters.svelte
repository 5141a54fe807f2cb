<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import Layers from '@lucide/svelte/icons/layers'
  import { currentLanguage, say, t } from '../../shared/messages/say'
  import { live } from '../lib/live.svelte'
  import { KIND_LOOKS } from '../lib/looks'
  import { navigate, route, routeTo } from '../lib/route.svelte'
  import { getOnlyReminders } from '../shell/engine.svelte'
  import Button from '../ui/Button.svelte'
  import Chooser from '../ui/Chooser.svelte'
  import SearchInput from '../ui/SearchInput.svelte'
  import Select from '../ui/Select.svelte'
  import { OUTCOME_CHOICES } from './filter'

  const get = (name: string): string => route.params.get(name) ?? ''

  function set(name: string, value: string): void {
    navigate(routeTo('history', { ...Object.fromEntries(route.params), [name]: value }), true)
  }

  const onlyReminders = getOnlyReminders()
  const all = $derived(onlyReminders() ? t('All reminders') : t('All jobs'))

  let choosing = $state(false)
  let jobSearch = $state('')
  const job = live('jobs.get', () => (get('job') ? { job: get('job') } : undefined), ['jobs'])
  const found = live('jobs.list', () =>
    choosing ? { search: jobSearch, sort: 'name' as const, language: currentLanguage(), limit: 30 } : undefined,
  )
  const choices = $derived([
    ...(jobSearch ? [] : [{ id: '', label: all, icon: Layers, run: () => set('job', '') }]),
    ...(found.value?.jobs ?? []).map(({ id, name, action, state }) => ({
      id,
      label: name,
      hint: say(state.description),
      icon: KIND_LOOKS[action.kind].icon,
      run: () => set('job', id),
    })),
  ])
  const jobName = $derived(get('job') ? (job.problem ? t('A deleted job') : (job.value?.name ?? '')) : all)
</script>

<div class="row wrap" role="search">
  <SearchInput label={t('Search history')} bind:value={() => get('search'), (value) => set('search', value)} />
  <Button aria-label={t('Job: {name}', { name: jobName })} onclick={() => ([choosing, jobSearch] = [true, ''])}>
    <span class="job truncate">{jobName}</span><ChevronDown size={14} color="var(--text-muted)" />
  </Button>
  <Select
    aria-label={t('Outcome')}
    options={OUTCOME_CHOICES.map(({ value, label }) => ({ value, label: say(label) }))}
    bind:value={() => get('show'), (value) => set('show', value)}
  />
  <div class="dates row muted">
    <input
      type="date"
      aria-label={t('From')}
      max="9999-12-30"
      bind:value={() => get('from'), (value) => set('from', value)}
    />
    –
    <input
      type="date"
      aria-label={t('To')}
      max="9999-12-30"
      bind:value={() => get('to'), (value) => set('to', value)}
    />
  </div>
</div>

{#if choosing}
  <Chooser
    title={t('Choose a job')}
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
