<script lang="ts">
  import { actionKind } from '../../shared/action'
  import { durationMs } from '../../shared/duration'
  import { JOB_DEFAULTS } from '../../shared/job'
  import { t } from '../../shared/messages/say'
  import { duration } from '../../shared/messages/text'
  import Field from '../ui/Field.svelte'
  import Select from '../ui/Select.svelte'
  import Columns from './Columns.svelte'
  import { getForm } from './form.svelte'
  import Option from './Option.svelte'

  const ALERT_ON = [
    { value: 'failure', label: t('Fails') },
    { value: 'warning', label: t('Fails or warns') },
    { value: 'output', label: t('Fails, warns or prints anything') },
  ]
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
  <Option
    path="retry.times"
    label={t('Retries')}
    type="number"
    placeholder={t('None')}
    missing={t('Give the number of retries, or clear their waits.')}
  />
  <Option path="retry.delay" label={t('First retry after')} type="duration" fallback={JOB_DEFAULTS.retry.delay} />
  {#if job.retry}
    <Option path="retry.factor" label={t('Multiply each wait by')} type="number" fallback={JOB_DEFAULTS.retry.factor} />
    <Option path="retry.maxDelay" label={t('Longest wait')} type="duration" fallback={JOB_DEFAULTS.retry.maxDelay} />
  {/if}
  <Option path="timeout" label={t('Timeout')} type="duration" placeholder={t('None')} />
  <Option path="alertOn" label={t('Alert when a run')} options={ALERT_ON} fallback={JOB_DEFAULTS.alertOn} />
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
    <Option path="overdueAfter" label={t('Alert after')} type="duration" empty="" missing={t('Say how long.')} />
  {/if}
</Columns>
