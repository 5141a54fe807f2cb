<script lang="ts">
  import { HOUR_MS } from '../../shared/duration'
  import { t } from '../../shared/messages/say'
  import { messageOf } from '../../shared/problem'
  import { call } from '../lib/api'
  import { inputValue, nextMorning } from '../lib/calendar'
  import { formatWhen } from '../lib/format'
  import { getSettings } from '../lib/settings'
  import { announce } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'
  import Notice from '../ui/Notice.svelte'

  /** With no `jobs` it pauses all scripts and backups. */
  let { jobs, onclose }: { jobs?: string[]; onclose: () => void } = $props()

  const settings = getSettings()
  const { morning } = settings()
  let custom = $state(inputValue(nextMorning(morning)))
  const CHOICES: { label: string; until: () => number | undefined }[] = [
    { label: t('For 1 hour'), until: () => Date.now() + HOUR_MS },
    { label: t('For 2 hours'), until: () => Date.now() + 2 * HOUR_MS },
    { label: t('Until {when}', { when: formatWhen(nextMorning(morning)) }), until: () => nextMorning(morning) },
    { label: t('Until I resume'), until: () => undefined },
    { label: t('Until a date and time'), until: () => new Date(custom).getTime() },
  ]
  let chosen = $state(0)
  let problem = $state<string>()
  const isCustom = $derived(chosen === CHOICES.length - 1)

  async function pause(): Promise<void> {
    const until = CHOICES[chosen]?.until()
    if (until !== undefined && !(until > Date.now())) {
      problem = t('Give a date and time in the future.')
      return
    }
    try {
      announce(await call('jobs.pause', { jobs, until }))
      onclose()
    } catch (error) {
      problem = messageOf(error)
    }
  }
</script>

<Dialog
  title={jobs
    ? t('Pause {count, plural, one {# job} other {# jobs}}', { count: jobs.length })
    : t('Pause scripts and backups')}
  description={jobs
    ? t('What comes due meanwhile is skipped. Run now still works.')
    : t('What comes due meanwhile is skipped. Reminders still appear. Run now still works.')}
  size="small"
  {onclose}
  onsubmit={pause}
>
  <fieldset aria-label={t('How long')} onchange={() => (problem = undefined)}>
    {#each CHOICES as { label }, index (label)}
      <label class="row">
        <input type="radio" name="length" value={index} bind:group={chosen} data-autofocus={index ? undefined : ''} />
        {label}
      </label>
    {/each}
  </fieldset>
  {#if isCustom}
    <Field label={t('Resume at')} error={problem}>
      {#snippet children(control)}<input {...control} type="datetime-local" bind:value={custom} />{/snippet}
    </Field>
  {:else if problem}
    <Notice tone="danger">{problem}</Notice>
  {/if}
  {#snippet footer()}
    <Button onclick={onclose}>{t('Cancel')}</Button>
    <Button variant="primary" type="submit">{t('Pause')}</Button>
  {/snippet}
</Dialog>

<style>
  label {
    min-height: 1.875rem;
    cursor: pointer;
  }
</style>
