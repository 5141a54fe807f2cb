<script lang="ts">
  import Field from '../ui/Field.svelte'
  import Select from '../ui/Select.svelte'
  import AfterJob from './AfterJob.svelte'
  import Columns from './Columns.svelte'
  import { getForm } from './form.svelte'
  import Option from './Option.svelte'
  import Pickers from './Pickers.svelte'
  import { isRepeating, type Mode, type When } from './when.svelte'

  let { when }: { when: When } = $props()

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

  const form = getForm()
  const { schedule } = $derived(form.job)
</script>

<section class="stack" aria-label="Schedule">
  <Columns>
    <Field label="When">
      {#snippet children(control)}
        <Select {...control} options={MODES} bind:value={() => when.mode, (mode) => when.setMode(mode)} />
      {/snippet}
    </Field>
    <Field label="Or in words" error={when.hasWords ? when.problem : undefined}>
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
            <Option path="schedule.rule" label="Rule (RRULE)" mono wide placeholder="FREQ=MONTHLY;BYDAY=-1FR" />
          {:else}
            <AfterJob />
          {/if}
        </Columns>
      </div>
    {/if}
  {/key}
</section>

<style>
  section {
    padding-top: 1rem;
    border-top: 1px solid var(--line);
  }
</style>
