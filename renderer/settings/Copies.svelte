<script lang="ts">
  import { counted } from '../../shared/words'
  import { call } from '../lib/api'
  import { formatDate } from '../lib/format'
  import { live } from '../lib/live.svelte'
  import { edit } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Group from './Group.svelte'
  import Line from './Line.svelte'

  const FIRST_SHOWN = 3

  const asked = live('copies.list', () => ({}), ['jobs'])
  const copies = $derived(asked.value ?? [])
  let all = $state(false)
  let chosen = $state.raw<(typeof copies)[number]>()

  const dayOf = (date: string): string => formatDate(new Date(`${date}T12:00`).getTime(), { dateStyle: 'full' })

  function restore(date: string): void {
    chosen = undefined
    void edit(call('copies.restore', { date }))
  }
</script>

<Group title="Earlier job lists" about="A copy of the job list is kept for each day on which you change it.">
  {#snippet action()}
    {#if copies.length > FIRST_SHOWN && !all}
      <Button size="small" onclick={() => (all = true)}>Show all {copies.length}</Button>
    {/if}
  {/snippet}
  {#each all ? copies : copies.slice(0, FIRST_SHOWN) as copy (copy.date)}
    <Line title={dayOf(copy.date)} detail={counted(copy.jobCount, 'job')}>
      <Button size="small" aria-label="Restore {dayOf(copy.date)}" onclick={() => (chosen = copy)}>Restore…</Button>
    </Line>
  {:else}
    <p class="muted">None yet.</p>
  {/each}
</Group>

{#if chosen}
  <Confirm
    title="Go back to {dayOf(chosen.date)}?"
    message="Your jobs are replaced by the {counted(chosen.jobCount, 'job')} of that day. You can undo this."
    confirmLabel="Restore"
    onconfirm={() => chosen && restore(chosen.date)}
    oncancel={() => (chosen = undefined)}
  />
{/if}
