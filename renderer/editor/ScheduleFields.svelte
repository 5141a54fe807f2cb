<script lang="ts">
  import CalendarClock from '@lucide/svelte/icons/calendar-clock'
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import NextTimes from '../entry/NextTimes.svelte'
  import { live } from '../lib/live.svelte'
  import Field from '../ui/Field.svelte'
  import Select from '../ui/Select.svelte'
  import AfterJob from './AfterJob.svelte'
  import Columns from './Columns.svelte'
  import { getForm } from './form.svelte'
  import Option from './Option.svelte'
  import Pickers from './Pickers.svelte'
  import { isRepeating, type Mode, type When } from './when.svelte'

  /** `jobId` is the id that the job has or will have, which fixes its random delays. */
  let { when, jobId }: { when: When; jobId: string } = $props()

  const MODES: { value: Mode; label: string }[] = [
    { value: 'once', label: 'Once' },
    { value: 'day', label: 'Daily' },
    { value: 'week', label: 'Weekly' },
    { value: 'month', label: 'Monthly' },
    { value: 'interval', label: 'At an interval' },
    { value: 'cron', label: 'Cron expression' },
    { value: 'recurrence', label: 'Recurrence rule' },
    { value: 'startup', label: 'When Tickwheel starts' },
    { value: 'wake', label: 'On waking' },
    { value: 'after', label: 'After another job' },
    { value: 'manual', label: 'Only on demand' },
  ]
  const COUNTED_FROM = [
    { value: 'rate', label: 'The last start (fixed rate)' },
    { value: 'delay', label: 'The last end (fixed delay)' },
  ]
  const DIALECTS = [
    { value: undefined, label: 'Detect' },
    { value: 'unix', label: 'Unix (5 fields)' },
    { value: 'spring', label: 'Spring (6 fields)' },
    { value: 'quartz', label: 'Quartz (6 or 7 fields)' },
  ]
  /** Errors at these paths are shown by a field in plain view, and need no repeating in the preview. */
  const IN_VIEW = /^schedule\.(?:at|every|expression|dialect|start|rule|job)$/

  const form = getForm()
  const { schedule } = $derived(form.job)
  const preview = live('schedule.preview', () => ({ schedule, job: jobId, count: 5 }))
  const hasWords = $derived(when.words.trim() !== '')
  const isShownAbove = $derived(when.problem ? hasWords : !when.usesPicks && IN_VIEW.test(preview.problem?.field ?? ''))
  const problem = $derived(when.problem ?? preview.problem?.message)

  $effect(() => {
    form.scheduleProblem = preview.problem
  })
</script>

<section class="stack" aria-label="Schedule">
  <Columns>
    <Field label="When">
      {#snippet children(control)}
        <Select {...control} options={MODES} bind:value={() => when.mode, (mode) => when.setMode(mode)} />
      {/snippet}
    </Field>
    <Field label="Or in words" error={hasWords ? when.problem : undefined}>
      {#snippet children(control)}
        <input
          {...control}
          autocomplete="off"
          placeholder="Every other Friday at 4pm"
          bind:value={() => when.words, (words) => when.type(words)}
        />
      {/snippet}
    </Field>
  </Columns>

  {#key when.revision}
    {#if when.usesPicks}
      <Pickers {when} />
    {:else if schedule.kind === 'once' || schedule.kind === 'after' || isRepeating(schedule)}
      <div oninput={() => when.forgetWords()}>
        <Columns>
          {#if schedule.kind === 'once'}
            <Option path="schedule.at" label="Date" type="date" empty="" />
          {:else if schedule.kind === 'interval'}
            <Option path="schedule.every" label="Every" type="duration" empty="" />
            <Option path="schedule.mode" label="Counted from" options={COUNTED_FROM} fallback="rate" />
          {:else if schedule.kind === 'cron'}
            <Option path="schedule.expression" label="Expression" mono empty="" placeholder="30 2 * * 1-5" />
            <Option path="schedule.dialect" label="Dialect" options={DIALECTS} />
          {:else if schedule.kind === 'recurrence'}
            <Option path="schedule.start" label="First time" type="date" empty="" />
            <Option path="schedule.rule" label="Rule (RRULE)" mono placeholder="FREQ=MONTHLY;BYDAY=-1FR" />
          {:else}
            <AfterJob />
          {/if}
        </Columns>
      </div>
    {/if}
  {/key}

  <div class={['preview', { wrong: problem && !isShownAbove }]} role="status" aria-label="Schedule preview">
    {#if problem && !isShownAbove}
      <CircleAlert size={16} />
      <p class="grow" tabindex="-1" data-invalid>{problem}</p>
    {:else}
      <CalendarClock size={16} />
      <div class="grow">
        {#if problem}
          <p class="muted">The next times appear here once the schedule can be read.</p>
        {:else if preview.value}
          <p class="meaning">{preview.value.description}</p>
          {#if preview.value.slots.length > 0}
            <NextTimes slots={preview.value.slots} />
          {:else if schedule.kind === 'once' || isRepeating(schedule)}
            <p class="muted small">{schedule.kind === 'once' ? 'This time has passed.' : 'It has no times left.'}</p>
          {/if}
          {#each when.notes as note, index (index)}<p class="muted small">{note}</p>{/each}
        {/if}
      </div>
    {/if}
  </div>
</section>

<style>
  section {
    padding-top: 1rem;
    border-top: 1px solid var(--line);
  }

  .preview {
    display: flex;
    gap: 0.5625rem;
    min-height: 4.25rem;
    padding: 0.6875rem 0.75rem;
    border-radius: calc(var(--radius) + 2px);
    outline: none;
    background: var(--sunken);
    overflow-wrap: anywhere;
  }

  .preview > :global(svg) {
    margin-top: 0.125rem;
    color: var(--accent);
  }

  .preview .grow {
    display: grid;
    align-content: start;
    gap: 0.375rem;
    outline: none;
  }

  .meaning {
    font-weight: 500;
  }

  .wrong,
  .wrong > :global(svg) {
    background: var(--danger-soft);
    color: var(--danger);
  }
</style>
