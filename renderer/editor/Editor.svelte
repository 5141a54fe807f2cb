<script lang="ts">
  import { tick, untrack } from 'svelte'
  import type { Action } from '../../shared/action'
  import type { JobInput } from '../../shared/job'
  import { problemOf } from '../../shared/problem'
  import type { JobView } from '../../shared/views'
  import { call } from '../lib/api'
  import { withModifier } from '../lib/host'
  import { KIND_LOOKS } from '../lib/looks'
  import { announce } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Notice from '../ui/Notice.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Switch from '../ui/Switch.svelte'
  import ActionFields from './ActionFields.svelte'
  import Folds from './Folds.svelte'
  import { JobForm, setForm } from './form.svelte'
  import Option from './Option.svelte'
  import Preview from './Preview.svelte'
  import ScheduleFields from './ScheduleFields.svelte'
  import { DAILY, When } from './when.svelte'

  interface Props {
    job?: JobView
    /** What a new job starts from. */
    draft?: Partial<JobInput>
    /** The job whose secret values a duplicate takes. */
    copyOf?: string
    onclose: () => void
  }

  let { job, draft, copyOf, onclose }: Props = $props()

  const KINDS = Object.entries(KIND_LOOKS).map(([value, look]) => ({ value: value as Action['kind'], ...look }))

  const opened = untrack(() => ({
    name: '',
    schedule: DAILY,
    action: { kind: 'reminder' },
    ...(job ?? draft),
    state: undefined,
  }))
  const form = setForm(new JobForm(JSON.parse(JSON.stringify(opened)) as JobInput))
  const when = new When(form)
  // Random delays follow from the id, so a new job has its own before it is previewed.
  const jobId = form.job.id ?? crypto.randomUUID().replace('-', '').slice(0, 10)

  let body = $state<HTMLElement>()
  let saving = $state(false)
  let isLeaving = $state(false)
  /** Whether the refusal names no field that the editor has. */
  let isUnplaced = $state(false)
  const isChanged = $derived(form.isChanged || when.problem !== undefined)

  /** Unfolds the first field that has an error and goes to it. */
  async function goToError(): Promise<boolean> {
    await tick()
    const field =
      body?.querySelector<HTMLElement>('[aria-invalid=true], [data-invalid=field]') ??
      body?.querySelector<HTMLElement>('[data-invalid=summary]')
    field?.closest('details')?.setAttribute('open', '')
    field?.focus()
    field?.scrollIntoView({ block: 'center' })
    return Boolean(field)
  }

  async function save(): Promise<void> {
    if (saving) return
    ;[saving, form.refusal] = [true, undefined]
    try {
      await when.settle()
      if (await goToError()) return
      announce(await call('jobs.save', { job: { ...form.result, id: jobId }, copyOf }))
      onclose()
    } catch (error) {
      ;[form.refusal, isUnplaced] = [problemOf(error), false]
      isUnplaced = !(await goToError())
    } finally {
      saving = false
    }
  }

  function leave(): void {
    if (isChanged) isLeaving = true
    else onclose()
  }

  function onkeydown(event: KeyboardEvent): void {
    if (
      event.key !== 'Enter' ||
      !(event.ctrlKey || event.metaKey) ||
      !body?.closest('form')?.contains(event.target as Node)
    )
      return
    event.preventDefault()
    void save()
  }
</script>

<svelte:window {onkeydown} onbeforeunload={(event) => isChanged && event.preventDefault()} />

<Dialog title={job ? 'Edit job' : 'New job'} size="large" onclose={leave} onsubmit={save}>
  <div class="editor" bind:this={body}>
    <div class="stack">
      <Segmented
        label="Kind of job"
        options={KINDS}
        bind:value={() => form.job.action.kind, (kind) => form.setKind(kind)}
      />
      {#key form.revision}
        <Option path="name" label="Name" empty="" autofocus />
        <ActionFields secretsOf={job?.id ?? copyOf} />
      {/key}
      <ScheduleFields {when} />
    </div>
    <div class="beside"><Preview {when} {jobId} /></div>
    {#key form.revision}<Folds {when} />{/key}
  </div>

  {#snippet footer()}
    {#if form.refusal && isUnplaced}<div class="refusal">
        <Notice tone="danger">{form.refusal.message}</Notice>
      </div>{/if}
    <div class="grow">
      <Switch
        label={job?.state.status === 'needs-approval' ? 'Approve and enable' : 'Enabled'}
        bind:checked={() => form.job.enabled ?? true, (enabled) => form.set('enabled', enabled)}
      />
    </div>
    <Button onclick={leave}>Cancel</Button>
    <Button variant="primary" type="submit" title={withModifier('Enter')} busy={saving}>Save</Button>
  {/snippet}
</Dialog>

{#if isLeaving}
  <Confirm
    title="Discard your changes?"
    message="They have not been saved."
    confirmLabel="Discard"
    cancelLabel="Keep editing"
    danger
    onconfirm={onclose}
    oncancel={() => (isLeaving = false)}
  />
{/if}

<style>
  .editor {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1.125rem 1.5rem;
  }

  /* The preview stays in sight, since options far down the page change it too. */
  @media (width >= 44rem) {
    .editor {
      grid-template-columns: minmax(0, 1fr) clamp(11.5rem, 28%, 15rem);
    }

    .beside {
      position: sticky;
      top: 0;
      grid-area: 1 / 2 / span 2;
      align-self: start;
    }
  }

  .refusal {
    width: 100%;
  }
</style>
