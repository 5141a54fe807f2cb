<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import NextTimes from '../entry/NextTimes.svelte'
  import { withLocalTimes } from '../lib/format'
  import { live } from '../lib/live.svelte'
  import { getForm } from './form.svelte'
  import { isRepeating, type When } from './when.svelte'

  /** `jobId` is the id that the job has or will have, which fixes its random delays. */
  let { when, jobId }: { when: When; jobId: string } = $props()

  /** Errors at these paths are shown by a field in plain view, and need no repeating here. */
  const IN_VIEW = /^schedule\.(?:at|every|expression|dialect|start|rule|job)$/

  const form = getForm()
  const { schedule } = $derived(form.job)
  const preview = live('schedule.preview', () => ({ schedule, job: jobId, count: 5 }))
  const problem = $derived(when.problem ?? preview.problem?.message)
  const isAtField = $derived(
    when.problem ? when.hasWords : !when.usesPicks && IN_VIEW.test(preview.problem?.field ?? ''),
  )

  $effect(() => {
    form.scheduleProblem = preview.loading ? undefined : preview.problem
  })
</script>

<div class="preview" role="status" aria-label="Schedule preview">
  {#if problem && !isAtField}
    <p class="wrong" tabindex="-1" data-invalid="summary"><CircleAlert size={15} />{problem}</p>
  {:else if problem}
    <p class="muted">The next times appear here once the schedule can be read.</p>
  {:else if preview.value}
    <p class="meaning">{withLocalTimes(preview.value.description)}</p>
    {#if preview.value.slots.length > 0}
      <NextTimes slots={preview.value.slots} stacked />
    {:else if schedule.kind === 'once' || isRepeating(schedule)}
      <p class="muted small">{schedule.kind === 'once' ? 'This time has passed.' : 'It has no times left.'}</p>
    {/if}
    {#each when.notes as note, index (index)}<p class="muted small">{note}</p>{/each}
  {/if}
</div>

<style>
  .preview {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.625rem;
    padding: 0.875rem;
    border: 1px solid var(--line);
    border-radius: var(--radius-lg);
    background: var(--sunken);
    overflow-wrap: anywhere;
  }

  .meaning {
    font-weight: 600;
  }

  .wrong {
    display: flex;
    gap: 0.4375rem;
    outline: none;
    color: var(--danger);
  }

  .wrong :global(svg) {
    margin-top: 0.125rem;
  }
</style>
