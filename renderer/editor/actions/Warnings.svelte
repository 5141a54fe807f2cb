<!-- Early reminders: the job's `warnBefore`. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import { tick } from 'svelte'
  import { t } from '../../../shared/messages/say'
  import Button from '../../ui/Button.svelte'
  import Field from '../../ui/Field.svelte'
  import Columns from '../Columns.svelte'
  import { getForm } from '../form.svelte'
  import DurationInput from '../inputs/DurationInput.svelte'
  import { addToSummary } from '../summary.svelte'

  const PATH = 'action.warnBefore'
  const USUAL = ['1d', '1h', '7d', '15m']

  const form = getForm()
  const leads = $derived(form.get<string[]>(PATH) ?? [])
  let list = $state<HTMLElement>()

  addToSummary(
    () =>
      leads.length > 0 &&
      t('{count, plural, one {# early reminder} other {# early reminders}}', { count: leads.length }),
  )

  async function change(edited: string[]): Promise<void> {
    form.set(PATH, edited.length > 0 ? edited : undefined)
    await tick()
    ;[...(list?.querySelectorAll<HTMLElement>('input') ?? [])].at(-1)?.focus()
  }
</script>

<div bind:this={list}>
  <Columns>
    {#each leads as lead, index (index)}
      {const label = $derived(
        index === 0
          ? t('Early reminder, how long before')
          : t('Early reminder {place}, how long before', { place: index + 1 }),
      )}
      {const error = $derived(form.errorAt(`${PATH}.${index}`))}
      <Field {label} error={error && (lead ? error : t('Say how long before.'))}>
        {#snippet children(control)}
          <div class="row">
            <DurationInput
              {...control}
              {label}
              bind:value={() => lead, (edited) => form.set(PATH, leads.with(index, edited ?? ''))}
            />
            <Button
              variant="ghost"
              icon={X}
              label={t('Remove early reminder {place}', { place: index + 1 })}
              onclick={() => change(leads.toSpliced(index, 1))}
            />
          </div>
        {/snippet}
      </Field>
    {/each}
    <div class="add">
      <Button
        size="small"
        icon={Plus}
        onclick={() => change([...leads, USUAL.find((lead) => !leads.includes(lead)) ?? ''])}
      >
        {t('Add an early reminder')}
      </Button>
    </div>
  </Columns>
</div>

<style>
  .row {
    gap: 0.25rem;
  }

  .add {
    grid-column: 1 / -1;
  }
</style>
