<script lang="ts">
  import { live } from '../lib/live.svelte'
  import Field from '../ui/Field.svelte'
  import { getForm } from './form.svelte'
  import Option from './Option.svelte'

  const SUGGESTED = 50
  const OUTCOMES = [
    { value: 'success', label: 'Succeeds' },
    { value: 'failure', label: 'Fails' },
    { value: 'end', label: 'Ends, either way' },
  ]

  const form = getForm()
  const id = $props.id()
  const storedId = form.get<string>('schedule.job')
  let typed = $state<string>()

  // The schedule holds an id, and is given a name only once the user types one.
  const stored = live('jobs.get', () => (storedId ? { job: storedId } : undefined))
  const matching = live('jobs.list', () => ({ search: typed || undefined, sort: 'name', limit: SUGGESTED }))

  function write(name: string): void {
    typed = name
    form.set('schedule.job', name)
  }
</script>

<Field
  label="After the job"
  error={form.errorAt('schedule.job') &&
    (form.get('schedule.job') ? form.errorAt('schedule.job') : 'Choose the job that this one follows.')}
>
  {#snippet children(control)}
    <input
      {...control}
      list={id}
      autocomplete="off"
      placeholder="Its name"
      bind:value={() => typed ?? stored.value?.name ?? storedId, (name) => write(name ?? '')}
    />
    <datalist {id}>
      {#each matching.value?.jobs.filter((job) => job.id !== form.job.id) ?? [] as job (job.id)}<option value={job.name}
        ></option>{/each}
    </datalist>
  {/snippet}
</Field>
<Option path="schedule.on" label="When it" options={OUTCOMES} fallback="success" />
