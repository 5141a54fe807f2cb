<script lang="ts">
  import { InvalidInput, problemOf, type Problem } from '../../shared/problem'
  import type { ExclusionSet } from '../../shared/schedule'
  import { call } from '../lib/api'
  import { announce } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'

  /** `set` is one of `sets`, or has no name yet. */
  let { set, sets, onclose }: { set: ExclusionSet; sets: ExclusionSet[]; onclose: () => void } = $props()

  let name = $derived(set.name)
  let text = $derived(set.dates.join('\n'))
  let problem = $state<Problem>()
  let leaving = $state(false)
  const atName = $derived(problem?.field?.endsWith('name'))

  async function save(): Promise<void> {
    const dates = text.replace(/\s*\.\.\s*/g, '..').split(/[\s,;]+/)
    const edited = { name: name.trim(), dates: dates.filter(Boolean) }
    const index = sets.findIndex((each) => each.name === set.name)
    try {
      if (edited.name !== set.name && sets.some((each) => each.name === edited.name))
        throw new InvalidInput('Another set has this name.', 'name')
      announce(await call('exclusions.save', { sets: index < 0 ? [...sets, edited] : sets.with(index, edited) }))
      onclose()
    } catch (error) {
      problem = problemOf(error)
    }
  }

  function leave(): void {
    leaving = name !== set.name || text !== set.dates.join('\n')
    if (!leaving) onclose()
  }
</script>

<Dialog title={set.name ? 'Edit exclusion set' : 'New exclusion set'} size="small" onclose={leave} onsubmit={save}>
  <Field label="Name" error={atName ? problem?.message : undefined}>
    {#snippet children(control)}<input {...control} placeholder="Holidays" data-autofocus bind:value={name} />{/snippet}
  </Field>
  <Field
    label="Dates"
    hint="One on each line: a date (2027-12-25), a yearly date (12-25) or a range (2027-12-24..2027-12-31)."
    error={atName ? undefined : problem?.message}
  >
    {#snippet children(control)}<textarea {...control} class="mono" rows="6" bind:value={text}></textarea>{/snippet}
  </Field>
  {#snippet footer()}
    <Button onclick={leave}>Cancel</Button>
    <Button variant="primary" type="submit">Save</Button>
  {/snippet}
</Dialog>

{#if leaving}
  <Confirm
    title="Discard your changes?"
    confirmLabel="Discard"
    cancelLabel="Keep editing"
    danger
    onconfirm={onclose}
    oncancel={() => (leaving = false)}
  />
{/if}
