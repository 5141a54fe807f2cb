<script lang="ts">
  import { HOUR_MS } from '../../shared/duration'
  import { messageOf } from '../../shared/problem'
  import { counted } from '../../shared/words'
  import { call } from '../lib/api'
  import { inputValue, tomorrowAt } from '../lib/calendar'
  import { formatTime } from '../lib/format'
  import { announce } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'
  import Notice from '../ui/Notice.svelte'

  /** With no `jobs` it pauses all scripts and backups. */
  let { jobs, onclose }: { jobs?: string[]; onclose: () => void } = $props()

  let custom = $state(inputValue(tomorrowAt(9)))
  const CHOICES: { label: string; until: () => number | undefined }[] = [
    { label: 'For 1 hour', until: () => Date.now() + HOUR_MS },
    { label: 'For 2 hours', until: () => Date.now() + 2 * HOUR_MS },
    { label: `Until tomorrow ${formatTime(tomorrowAt(9))}`, until: () => tomorrowAt(9) },
    { label: 'Until I resume', until: () => undefined },
    { label: 'Until a date and time', until: () => new Date(custom).getTime() },
  ]
  let chosen = $state(0)
  let problem = $state<string>()
  const isCustom = $derived(chosen === CHOICES.length - 1)

  async function pause(): Promise<void> {
    const until = CHOICES[chosen]?.until()
    if (until !== undefined && !(until > Date.now())) {
      problem = 'Give a date and time in the future.'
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
  title={jobs ? `Pause ${counted(jobs.length, 'job')}` : 'Pause scripts and backups'}
  description="Slots that come due are skipped. {jobs ? '' : 'Reminders still appear. '}Run now still works."
  size="small"
  {onclose}
  onsubmit={pause}
>
  <fieldset aria-label="How long" onchange={() => (problem = undefined)}>
    {#each CHOICES as { label }, index (label)}
      <label class="row">
        <input type="radio" name="length" value={index} bind:group={chosen} data-autofocus={index ? undefined : ''} />
        {label}
      </label>
    {/each}
  </fieldset>
  {#if isCustom}
    <Field label="Resume at" error={problem}>
      {#snippet children(control)}<input {...control} type="datetime-local" bind:value={custom} />{/snippet}
    </Field>
  {:else if problem}
    <Notice tone="danger">{problem}</Notice>
  {/if}
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" type="submit">Pause</Button>
  {/snippet}
</Dialog>

<style>
  label {
    min-height: 1.875rem;
    cursor: pointer;
  }
</style>
