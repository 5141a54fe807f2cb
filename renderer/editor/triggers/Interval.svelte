<script lang="ts">
  import { actionKind } from '../../../shared/action'
  import { t } from '../../../shared/messages/say'
  import { getForm, type KindProps } from '../form.svelte'
  import Option from '../Option.svelte'

  let { part }: KindProps = $props()

  const form = getForm()
  const { takesWorker } = $derived(actionKind(form.job.action))
  const modes = $derived(
    [
      { value: 'rate', label: t('The last start (fixed rate)'), applies: true },
      { value: 'delay', label: t('The last end (fixed delay)'), applies: takesWorker },
      { value: 'done', label: t('When I last marked it done'), applies: form.job.action.kind === 'reminder' },
    ].filter(({ value, applies }) => applies || value === form.get('schedule.mode')),
  )
</script>

{#if part === 'fields'}
  <Option path="schedule.every" label={t('Every')} type="duration" empty="" missing={t('Say how often.')} />
  <Option path="schedule.mode" label={t('Counted from')} options={modes} fallback="rate" />
  {#if form.get('schedule.mode') === 'done' || form.get('schedule.timeAfterDone')}
    <Option
      path="schedule.timeAfterDone"
      label={t('At this time of day')}
      type="time"
      hint={t('Optional, for whole days. Otherwise it is due at the hour when it was done.')}
    />
  {/if}
{:else}
  <Option path="schedule.initialDelay" label={t('First time after')} type="duration" placeholder={t('One interval')} />
{/if}
