<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import { LIMITS } from '../../shared/limits'
  import type { JobView } from '../../shared/views'
  import { call } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { formatCount } from '../lib/format'
  import { idsOf, setEnabled } from '../lib/job-actions'
  import { attempt, edit } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'

  interface Props {
    selected: JobView[]
    /** The search, and how many jobs it finds on all pages. */
    filter: { search?: string; tag?: string }
    total: number
    onselectall: () => void
    onclear: () => void
  }

  let { selected, filter, total, onselectall, onclear }: Props = $props()

  /** How many were ticked when the user asked for every page. Unticking one ends that. */
  let allAtCount = $state<number>()
  const all = $derived(allAtCount === selected.length)
  $effect(() => {
    if (!all) allAtCount = undefined
  })

  function selectAll(): void {
    onselectall()
    allAtCount = selected.length
  }

  const ACTIONS: Record<string, (jobs: JobView[]) => unknown> = {
    Enable: (jobs) => setEnabled(jobs, true),
    Disable: (jobs) => setEnabled(jobs, false),
    'Pause…': (jobs) => openDialog('pause', { jobs: idsOf(jobs) }),
    Resume: (jobs) => edit(call('jobs.resume', { jobs: idsOf(jobs) })),
    'Tag…': (jobs) => openDialog('tag', { jobs }),
    'Export…': (jobs) => openDialog('export', { jobs: idsOf(jobs) }),
    Delete: (jobs) => edit(call('jobs.remove', { jobs: idsOf(jobs) })),
  }

  async function apply(action: (jobs: JobView[]) => unknown): Promise<void> {
    const jobs = all ? (await attempt(call('jobs.list', { ...filter, limit: LIMITS.jobs })))?.jobs : selected
    if (!jobs) return
    action(jobs)
    onclear()
  }
</script>

<div class="floating-bar row wrap" role="group" aria-label="Selected jobs">
  <strong role="status">{formatCount(all ? total : selected.length)} selected</strong>
  {#if !all && selected.length < total}
    <button class="all small" onclick={selectAll}>Select all {formatCount(total)}</button>
  {/if}
  <span class="grow"></span>
  {#each Object.entries(ACTIONS) as [label, action] (label)}
    <Button size="small" variant="ghost" onclick={() => apply(action)}>{label}</Button>
  {/each}
  <Button size="small" variant="ghost" icon={X} label="Clear the selection" onclick={onclear} />
</div>

<style>
  .floating-bar {
    gap: 0.125rem;
    animation: rise var(--quick);
  }

  .all {
    margin-inline: 0.625rem;
    color: var(--accent);
    font-weight: 500;
  }
</style>
