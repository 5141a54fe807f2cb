<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import { tick, untrack } from 'svelte'
  import { actionKind, ACTIONS, type Action } from '../../shared/action'
  import type { JobInput } from '../../shared/job'
  import { say, t } from '../../shared/messages/say'
  import { problemOf } from '../../shared/problem'
  import type { JobView } from '../../shared/views'
  import { call, onEvent } from '../lib/api'
  import { withModifier } from '../lib/host'
  import { KIND_LOOKS } from '../lib/looks'
  import { getSettings } from '../lib/settings'
  import { announce } from '../lib/toasts.svelte'
  import { getOnlyReminders } from '../shell/engine.svelte'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Notice from '../ui/Notice.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Switch from '../ui/Switch.svelte'
  import { ACTION_EDITORS } from './actions/table'
  import Columns from './Columns.svelte'
  import Conditions from './Conditions.svelte'
  import DiscardConfirm from './DiscardConfirm.svelte'
  import FailureOptions from './FailureOptions.svelte'
  import Fold from './Fold.svelte'
  import { JobForm, setForm, type Question } from './form.svelte'
  import Option from './Option.svelte'
  import Options from './Options.svelte'
  import Preview from './Preview.svelte'
  import { TRIGGER_EDITORS } from './triggers/table'
  import { OtherTriggers } from './when/other-triggers.svelte'
  import OtherTrigger from './when/OtherTrigger.svelte'
  import ScheduleFields from './when/ScheduleFields.svelte'
  import ScheduleOptions from './when/ScheduleOptions.svelte'
  import { When } from './when/when.svelte'

  interface Props {
    job?: JobView
    /** What a new job starts from. */
    draft?: Partial<JobInput>
    /** The job whose secret values a duplicate takes. */
    copyOf?: string
    onsaved?: () => void
    onclose: () => void
  }

  /** What the user has agreed to during one press of Save. */
  interface Consent {
    /** The questions of the job's kind of action, which are worked out once, and how many of them. */
    asked?: Question[]
    answered?: number
    overwrite?: true
  }

  let { job, draft, copyOf, onsaved, onclose }: Props = $props()

  const KINDS = (Object.keys(ACTIONS) as Action['kind'][]).map((value) => ({
    value,
    label: say(ACTIONS[value].label),
    icon: KIND_LOOKS[value].icon,
  }))

  const settings = getSettings()
  const onlyReminders = getOnlyReminders()
  /** Someone who has only reminders seldom turns one into a script, so that choice is folded away. */
  const isKindFolded = untrack(() => job !== undefined && onlyReminders())

  const form = untrack(() => {
    const blank = {
      name: '',
      schedule: TRIGGER_EDITORS.cron.blank(),
      action: ACTION_EDITORS.reminder.blank(settings()),
    }
    const opened = JSON.parse(JSON.stringify({ ...blank, ...(job ?? draft), state: undefined })) as JobInput
    return new JobForm(opened, job?.id ?? copyOf)
  })
  setForm(form)
  const when = new When(form)
  const others = new OtherTriggers(form)
  // Random delays follow from the id, so a new job has its own before it is previewed.
  const jobId = form.job.id ?? crypto.randomUUID().replace('-', '').slice(0, 10)

  let body = $state<HTMLElement>()
  let saving = $state(false)
  let isLeaving = $state(false)
  let question = $state.raw<Question & { consent: Consent }>()
  /** Whether the refusal names no field that the editor has. */
  let isUnplaced = $state(false)
  const isChanged = $derived(form.isChanged || when.problem !== undefined)
  /** Nobody adds a reminder in order to leave it off, though a script may wait to be tried. */
  const hasSwitch = $derived(job !== undefined || actionKind(form.job.action).needsApproval || 'enabled' in form.job)
  const { Fields, titles, questions, afterAdding } = $derived(ACTION_EDITORS[form.job.action.kind])

  // That the engine was out of reach is old news once it is back.
  $effect(() =>
    onEvent(
      'connection',
      ({ connected }) => connected && form.refusal?.kind === 'failed' && (form.refusal = undefined),
    ),
  )

  /** Unfolds the first field that has an error and goes to it. */
  async function goToError(): Promise<boolean> {
    await tick()
    // A half-typed date or time has no value, so the form would take it for an empty field.
    const halfTyped = [...(body?.querySelectorAll('input') ?? [])].find((input) => input.validity.badInput)
    const field =
      halfTyped ??
      body?.querySelector<HTMLElement>('[aria-invalid=true], [data-invalid=field]') ??
      body?.querySelector<HTMLElement>('[data-invalid=summary]')
    field?.closest('details')?.setAttribute('open', '')
    field?.focus()
    field?.scrollIntoView({ block: 'center' })
    halfTyped?.reportValidity()
    return Boolean(field)
  }

  async function save(consent: Consent = {}): Promise<void> {
    if (saving) return
    ;[saving, question, form.refusal] = [true, undefined, undefined]
    try {
      for (const each of [{ when }, ...others.list]) await each.when.settle()
      if (await goToError()) return
      const request = {
        job: { ...form.result, id: jobId },
        opened: job && form.opened,
        openedSecrets: job && { ...job.state.secretVersions },
        copyOf,
        overwrite: consent.overwrite,
      }
      const { answered = 0 } = consent
      const asked = consent.asked ?? (await questions?.(request.job, request.opened, copyOf)) ?? []
      const next = asked[answered]
      if (next) {
        question = { ...next, consent: { asked, answered: answered + 1 } }
        return
      }
      // The engine takes one consent for all. So that these answers overwrite no newer change, a dry run looks for one.
      if (answered > 0) await call('jobs.save', { ...request, dryRun: true })
      announce(await call('jobs.save', { ...request, overwrite: consent.overwrite ?? answered > 0 }))
      if (!job) afterAdding?.()
      onsaved?.()
      onclose()
    } catch (error) {
      const problem = problemOf(error)
      if (problem.kind === 'conflict') {
        question = {
          title: t('It was changed while you edited it'),
          message: say(problem.message),
          confirmLabel: t('Save mine anyway'),
          consent: { ...consent, overwrite: true },
        }
        return
      }
      ;[form.refusal, isUnplaced] = [problem, false]
      isUnplaced = !(await goToError())
    } finally {
      saving = false
    }
  }

  async function addTrigger(): Promise<void> {
    others.add(TRIGGER_EDITORS.startup.blank())
    await tick()
    ;[...(body?.querySelectorAll('section') ?? [])].at(-1)?.querySelector('select')?.focus()
  }

  function leave(): void {
    if (isChanged) isLeaving = true
    else onclose()
  }

  function onkeydown(event: KeyboardEvent): void {
    const isInside = body?.closest('form')?.contains(event.target as Node)
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || !isInside) return
    event.preventDefault()
    void save()
  }
</script>

<svelte:window {onkeydown} onbeforeunload={(event) => isChanged && event.preventDefault()} />

{#snippet kinds()}
  <Segmented
    label={t('Kind of job')}
    options={KINDS}
    bind:value={() => form.job.action.kind, (kind) => form.setKind(ACTION_EDITORS[kind].blank(settings()))}
  />
{/snippet}

<Dialog title={say(job ? titles.editing : titles.adding)} size="large" onclose={leave} onsubmit={() => save()}>
  <div class="editor" bind:this={body}>
    <div class="stack">
      {#if !isKindFolded}{@render kinds()}{/if}
      <Option path="name" label={t('Name')} type="word" empty="" autofocus />
      <Fields part="fields" />
      <ScheduleFields {when} />
      {#each others.list as trigger (trigger)}
        <OtherTrigger {trigger} {jobId} onremove={() => others.remove(trigger)} />
      {/each}
      {#if form.hasEventOptions}
        <Columns><Options of="events" /></Columns>
      {/if}
    </div>
    <div class="beside"><Preview {when} {jobId} /></div>
    <div class="folds">
      <Fields part="folds" />
      {#if actionKind(form.job.action).takesWorker}<Conditions />{/if}
      <Fold title={t('More options')}>
        <Options of="general" />
        <ScheduleOptions {when} />
        <div><Button size="small" icon={Plus} onclick={addTrigger}>{t('Add another trigger')}</Button></div>
        {#if form.hasRunOptions}
          <Columns title={t('Before and after')}><Options of="steps" /></Columns>
          <FailureOptions />
        {/if}
      </Fold>
      <Fold title={t('Advanced')}>
        {#if isKindFolded}{@render kinds()}{/if}
        <Columns title={t('Missed times')}><Options of="missed" /></Columns>
        {#if form.hasRunOptions}
          <Columns title={t('Running|group of options')}><Options of="running" /></Columns>
        {/if}
        <Fields part="options" />
        {#if !onlyReminders() || form.hasRunOptions || form.opened.onlyOn}
          <Columns title={t('Computers')}><Options of="computer" /></Columns>
        {/if}
      </Fold>
    </div>
  </div>

  {#snippet footer()}
    {#if form.refusal && isUnplaced}
      <div class="refusal"><Notice tone="danger">{say(form.refusal.message)}</Notice></div>
    {/if}
    <div class="grow">
      {#if hasSwitch}<Switch
          label={job?.state.status === 'needs-approval' ? t('Approve and enable') : t('Enabled')}
          bind:checked={() => form.job.enabled ?? true, (enabled) => form.set('enabled', enabled)}
        />{/if}
    </div>
    <Button onclick={leave}>{t('Cancel')}</Button>
    <Button variant="primary" type="submit" title={withModifier('Enter')} busy={saving}>{t('Save')}</Button>
  {/snippet}
</Dialog>

{#if question}
  {const { consent, ...texts } = $derived(question)}
  <Confirm
    {...texts}
    cancelLabel={t('Keep editing')}
    danger
    onconfirm={() => save(consent)}
    oncancel={() => (question = undefined)}
  />
{/if}
{#if isLeaving}<DiscardConfirm ondiscard={onclose} oncancel={() => (isLeaving = false)} />{/if}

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

  .folds {
    margin-bottom: -1.25rem;
  }

  .refusal {
    width: 100%;
  }
</style>
