<script lang="ts">
  import { actionKind } from '../../shared/action'
  import { durationMs } from '../../shared/duration'
  import { t } from '../../shared/messages/say'
  import { duration } from '../../shared/messages/text'
  import Field from '../ui/Field.svelte'
  import Select from '../ui/Select.svelte'
  import Columns from './Columns.svelte'
  import { getForm } from './form.svelte'
  import Options from './Options.svelte'

  /** What each choice writes as the job's `overdueAfter`. */
  const OVERDUE = { usual: undefined, never: false, own: '3d' }

  const form = getForm()
  const { job } = $derived(form)
  const { overdueAfter: usualLimit } = $derived(actionKind(job.action))
  const overdue = $derived<keyof typeof OVERDUE>(
    typeof job.overdueAfter === 'string' ? 'own' : job.overdueAfter === false && usualLimit ? 'never' : 'usual',
  )
  const overdueOptions = $derived<{ value: keyof typeof OVERDUE; label: string }[]>([
    ...(usualLimit
      ? [{ value: 'usual' as const, label: t('After {limit} or 2 runs', { limit: duration(durationMs(usualLimit)) }) }]
      : []),
    { value: usualLimit ? 'never' : 'usual', label: t('Never') },
    { value: 'own', label: t('After a time that I set') },
  ])
</script>

<Columns title={t('Failures')}>
  <Options of="failures" />
  <Field label={t('Alert when it has not succeeded')}>
    {#snippet children(control)}
      <Select
        {...control}
        options={overdueOptions}
        bind:value={() => overdue, (choice) => form.set('overdueAfter', OVERDUE[choice])}
      />
    {/snippet}
  </Field>
  {#if overdue === 'own'}
    <Options of="overdue" label={t('Alert after')} empty="" />
  {/if}
</Columns>
