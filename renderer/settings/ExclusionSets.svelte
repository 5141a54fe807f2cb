<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import Trash from '@lucide/svelte/icons/trash'
  import type { ExclusionSet } from '../../shared/schedule'
  import { shortened } from '../../shared/words'
  import { call } from '../lib/api'
  import { live } from '../lib/live.svelte'
  import { edit } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import ExclusionDialog from './ExclusionDialog.svelte'
  import Group from './Group.svelte'
  import Line from './Line.svelte'

  const asked = live('exclusions.list', () => ({}), ['jobs', 'settings'])
  const sets = $derived(asked.value ?? [])
  let editing = $state.raw<ExclusionSet>()

  function remove(set: ExclusionSet): void {
    void edit(call('exclusions.save', { sets: sets.filter((each) => each !== set) }))
  }
</script>

<Group title="Exclusion sets" about="Dates, such as holidays, on which the jobs that use the set do not run.">
  {#snippet action()}
    <Button size="small" icon={Plus} disabled={!asked.value} onclick={() => (editing = { name: '', dates: [] })}>
      New set
    </Button>
  {/snippet}
  {#each sets as set (set.name)}
    <Line title={set.name} detail={shortened(set.dates.join(', '), 80) || 'No dates'}>
      <Button size="small" aria-label="Edit {set.name}" onclick={() => (editing = set)}>Edit</Button>
      <Button size="small" variant="ghost" icon={Trash} label="Delete {set.name}" onclick={() => remove(set)} />
    </Line>
  {:else}
    <p class="muted">None yet.</p>
  {/each}
</Group>

{#if editing}<ExclusionDialog set={editing} {sets} onclose={() => (editing = undefined)} />{/if}
