<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import { tick } from 'svelte'
  import { asReminder } from '../../../shared/actions/reminder'
  import { say, t } from '../../../shared/messages/say'
  import Button from '../../ui/Button.svelte'
  import Field from '../../ui/Field.svelte'
  import Select from '../../ui/Select.svelte'
  import Columns from '../Columns.svelte'
  import { getForm } from '../form.svelte'
  import { TRIGGER_EDITORS, triggerEditor } from '../triggers/table'
  import Pickers from './Pickers.svelte'
  import type { Mode, When } from './when.svelte'

  /** `isOther` is set for a job's further triggers. */
  let { when, isOther }: { when: When; isOther?: boolean } = $props()

  const OTHERS = Object.entries(TRIGGER_EDITORS)
    .filter(([kind]) => kind !== 'once')
    .map(([kind, { label }]) => ({ value: kind as Mode, label: say(label) }))
  const UNDATED = { value: 'undated' as Mode, label: t('No time yet') }
  const EVERYDAY: { value: Mode; label: string }[] = [
    { value: 'once', label: say(TRIGGER_EDITORS.once.label) },
    { value: 'day', label: t('Daily') },
    { value: 'week', label: t('Weekly') },
    { value: 'month', label: t('Monthly') },
    { value: 'year', label: t('Yearly') },
  ]

  const form = getForm()
  const { Fields } = $derived(triggerEditor(form.job.schedule))
  const isReminder = $derived(asReminder(form.job.action) !== undefined)
  let wantsMore = $state(false)
  let section = $state<HTMLElement>()
  const offersAll = $derived(wantsMore || !isReminder || isOther || OTHERS.some(({ value }) => value === when.mode))
  const modes = $derived([
    ...EVERYDAY,
    ...((isReminder && !isOther) || when.mode === 'undated' ? [UNDATED] : []),
    ...(offersAll ? OTHERS : []),
  ])

  async function offerMore(): Promise<void> {
    wantsMore = true
    await tick()
    const select = section?.querySelector('select')
    select?.focus()
    select?.showPicker()
  }
</script>

<section class="stack" aria-label={t('Schedule')} bind:this={section}>
  <Columns>
    <Field label={isOther ? t('Also') : t('When')}>
      {#snippet children(control)}
        <span class="row kind">
          <Select {...control} options={modes} bind:value={() => when.mode, (mode) => when.setMode(mode)} />
          {#if !offersAll}<Button
              variant="ghost"
              icon={Ellipsis}
              label={t('More schedules')}
              onclick={offerMore}
            />{/if}
        </span>
      {/snippet}
    </Field>
    <Field label={t('Or in words')} error={when.hasWords && when.problem ? say(when.problem) : undefined}>
      {#snippet children(control)}
        <input
          {...control}
          autocomplete="off"
          placeholder={t('Every other Friday at 4pm')}
          bind:value={() => when.words, (words) => when.type(words)}
        />
      {/snippet}
    </Field>
  </Columns>

  {#if when.asked}
    <span class="row answers">
      {#each when.asked.readings as { label, line }, place (place)}
        <Button size="small" onclick={() => when.type(line.text, line.answers)}>{say(label)}</Button>
      {/each}
    </span>
  {/if}

  {#if when.usesPicks}
    <Pickers {when} />
  {:else if Fields}
    <div oninput={() => when.forgetWords()}><Columns><Fields part="fields" /></Columns></div>
  {/if}
</section>

<style>
  section {
    padding-top: 1rem;
    border-top: 1px solid var(--line);
  }

  .answers {
    justify-content: flex-end;
  }

  .kind > :global(:first-child) {
    flex: 1;
  }

  div:not(:has(:global(input))) {
    display: none;
  }
</style>
