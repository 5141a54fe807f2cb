<script lang="ts">
  import { COUNTING_RULES, keepOf, type Keep } from '../../../shared/actions/backup'
  import { t } from '../../../shared/messages/say'
  import Field from '../../ui/Field.svelte'
  import Switch from '../../ui/Switch.svelte'
  import { getForm } from '../form.svelte'
  import TextInput from '../inputs/TextInput.svelte'
  import Options from '../Options.svelte'
  import { addToSummary } from '../summary.svelte'

  const LABELS = {
    last: t('Newest'),
    hourly: t('Hourly'),
    daily: t('Daily'),
    weekly: t('Weekly'),
    monthly: t('Monthly'),
  }

  const form = getForm()
  const own = $derived(form.get<Keep>('action.keep') ?? {})
  const hasOwn = $derived(COUNTING_RULES.some((rule) => own[rule] !== undefined))
  // A job that gives one of the numbers keeps nothing by the other rules. So the first edit writes them all.
  const counts = $derived<Record<string, unknown>>({ ...keepOf({ keep: own }), deleted: own.deleted })

  addToSummary(() => hasOwn && t('Snapshots to keep'))
  addToSummary(() => own.deleted === false && t('Deleted files are not kept'))
</script>

<fieldset>
  <legend class="muted small">{t('Snapshots to keep')}</legend>
  {#each Object.entries(LABELS) as [rule, label] (rule)}
    <Field {label} error={form.errorAt(`action.keep.${rule}`)}>
      {#snippet children(control)}
        <!-- An emptied field is refused, since reading it as 0 would delete snapshots. -->
        <TextInput
          {...control}
          format="number"
          bind:value={
            () => counts[rule], (count) => form.set('action.keep', { ...(hasOwn ? own : counts), [rule]: count ?? '' })
          }
        />
      {/snippet}
    </Field>
  {/each}
</fieldset>
<div>
  <Switch
    label={t('Keep deleted files')}
    bind:checked={() => own.deleted !== false, (on) => form.set('action.keep.deleted', on ? undefined : false)}
  />
</div>
{#if own.deleted !== false}<Options of={['action.keep.deleted']} />{/if}

<style>
  fieldset {
    display: grid;
    grid-template-columns: repeat(5, minmax(0, 1fr));
    grid-column: 1 / -1;
    gap: 0.5rem;
  }

  legend {
    margin-bottom: 0.3125rem;
  }
</style>
