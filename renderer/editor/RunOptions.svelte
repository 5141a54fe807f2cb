<script lang="ts">
  import { actionKind } from '../../shared/action'
  import { JOB_DEFAULTS } from '../../shared/job'
  import { t } from '../../shared/messages/say'
  import Columns from './Columns.svelte'
  import { getForm } from './form.svelte'
  import Option from './Option.svelte'

  let { hasRunOptions }: { hasRunOptions: boolean } = $props()

  const MISSED = [
    { value: 'once', label: t('Catch up once') },
    { value: 'skip', label: t('Skip them') },
    { value: 'all', label: t('Catch up on each') },
  ]
  const OVERLAP = [
    { value: 'skip', label: t('Skip the new run') },
    { value: 'queue', label: t('Queue one run') },
    { value: 'replace', label: t('Stop it and start again') },
    { value: 'allow', label: t('Run both') },
  ]

  const form = getForm()
  const { job } = $derived(form)
  const { allowsOverlap } = $derived(actionKind(job.action))
  const overlapOptions = $derived(
    OVERLAP.filter(({ value }) => value !== 'allow' || allowsOverlap || job.overlap === value),
  )
</script>

<Columns title={t('Missed times')}>
  <Option path="missed" label={t('When times were missed')} options={MISSED} fallback={JOB_DEFAULTS.missed} />
  <Option path="lateLimit" label={t('Skip when later than')} type="duration" placeholder={t('No limit')} />
  {#if job.missed === 'all' || job.maxCatchUp !== undefined}
    <Option path="maxCatchUp" label={t('Catch up at most')} type="number" fallback={JOB_DEFAULTS.maxCatchUp} />
  {/if}
</Columns>

{#if hasRunOptions}
  <Columns title={t('Running|group of options')}>
    <Option
      path="overlap"
      label={t('If it is still running')}
      options={overlapOptions}
      fallback={JOB_DEFAULTS.overlap}
    />
    <Option
      path="priority"
      label={t('Priority')}
      type="number"
      fallback={JOB_DEFAULTS.priority}
      hint={t('From -100 to 100. Higher starts first.')}
    />
    <Option path="keepAwake" label={t('Keep the computer awake while it runs')} type="switch" wide />
  </Columns>
{/if}
