<script lang="ts">
  import { JOB_DEFAULTS } from '../../shared/job'
  import Field from '../ui/Field.svelte'
  import Select from '../ui/Select.svelte'
  import Columns from './Columns.svelte'
  import { getForm } from './form.svelte'
  import Option from './Option.svelte'

  const MISSED = [
    { value: 'once', label: 'Run once to catch up' },
    { value: 'skip', label: 'Skip them' },
    { value: 'all', label: 'Run each of them' },
  ]
  const OVERLAP = [
    { value: 'skip', label: 'Skip the new run' },
    { value: 'queue', label: 'Queue one run' },
    { value: 'replace', label: 'Stop it and start again' },
    { value: 'allow', label: 'Run both' },
  ]

  const form = getForm()
  const { job } = $derived(form)
  const isBackup = $derived(job.action.kind === 'backup')

  const OVERDUE = { default: undefined, never: false, after: JOB_DEFAULTS.backupOverdueAfter }
  type Overdue = keyof typeof OVERDUE
  let hasOwnLimit = $state(typeof form.job.overdueAfter === 'string')
  const overdue = $derived<Overdue>(
    hasOwnLimit ? 'after' : job.overdueAfter === false && isBackup ? 'never' : 'default',
  )
  const overdueOptions = $derived<{ value: Overdue; label: string }[]>([
    ...(isBackup ? [{ value: 'default' as const, label: 'After 3 days or 2 slots' }] : []),
    { value: isBackup ? 'never' : 'default', label: 'Never' },
    { value: 'after', label: 'After a time that I set' },
  ])

  function setOverdue(choice: Overdue): void {
    hasOwnLimit = choice === 'after'
    form.set('overdueAfter', OVERDUE[choice])
  }
</script>

<Columns title="Missed slots">
  <Option path="missed" label="When slots were missed" options={MISSED} fallback={JOB_DEFAULTS.missed} />
  <Option path="lateLimit" label="Skip when later than" type="duration" placeholder="No limit" />
  {#if job.missed === 'all' || job.maxCatchUp !== undefined}
    <Option path="maxCatchUp" label="Catch up at most" type="number" fallback={JOB_DEFAULTS.maxCatchUp} />
  {/if}
</Columns>

{#if form.hasRunOptions}
  <Columns title="Running">
    <Option path="overlap" label="If it is still running" options={OVERLAP} fallback={JOB_DEFAULTS.overlap} />
    <Option path="timeout" label="Timeout" type="duration" placeholder="None" />
    <Option
      path="priority"
      label="Priority"
      type="number"
      fallback={JOB_DEFAULTS.priority}
      hint="From -100 to 100. Higher gets a worker first."
    />
    <Option path="keepAwake" label="Keep the machine awake while it runs" type="switch" wide />
  </Columns>

  <Columns title="Failures">
    <Option path="retry.times" label="Retries" type="number" placeholder="None" />
    <Option path="retry.delay" label="First retry after" type="duration" fallback={JOB_DEFAULTS.retry.delay} />
    {#if job.retry}
      <Option path="retry.factor" label="Multiply each wait by" type="number" fallback={JOB_DEFAULTS.retry.factor} />
      <Option path="retry.maxDelay" label="Longest wait" type="duration" fallback={JOB_DEFAULTS.retry.maxDelay} />
    {/if}
    <Field label="Alert when it has not succeeded">
      {#snippet children(control)}
        <Select {...control} options={overdueOptions} bind:value={() => overdue, setOverdue} />
      {/snippet}
    </Field>
    {#if hasOwnLimit}<Option path="overdueAfter" label="Alert after" type="duration" empty="" />{/if}
  </Columns>
{/if}
