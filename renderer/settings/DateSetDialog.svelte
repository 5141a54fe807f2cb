<script lang="ts">
  import CalendarPlus from '@lucide/svelte/icons/calendar-plus'
  import { untrack } from 'svelte'
  import { say, t } from '../../shared/messages/say'
  import { msg, type Text } from '../../shared/messages/text'
  import { problemOf, type Problem } from '../../shared/problem'
  import type { ExclusionSet } from '../../shared/schedule'
  import { offerToApply } from '../calendars/offer'
  import DiscardConfirm from '../editor/DiscardConfirm.svelte'
  import { call } from '../lib/api'
  import { announce } from '../lib/toasts.svelte'
  import { sourceOf } from '../transfer/source'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'
  import Notice from '../ui/Notice.svelte'

  /** Without `set`, it makes a new one. */
  let { set, onclose }: { set?: ExclusionSet; onclose: () => void } = $props()

  const opened = untrack(() => ({
    name: set?.name ?? '',
    dates: set?.dates.join('\n') ?? '',
    workdays: set?.workdays?.join('\n') ?? '',
    knownUntil: set?.knownUntil ?? '',
  }))
  type Part = keyof typeof opened

  const typed = $state({ ...opened })
  let problem = $state.raw<Problem>()
  let notes = $state.raw<Text[]>([])
  let isLeaving = $state(false)
  let isBusy = $state(false)
  let picker = $state<HTMLInputElement>()

  const parts = Object.keys(opened) as Part[]
  const conflict = $derived(problem?.kind === 'conflict' ? problem : undefined)
  const wrongPart = $derived(parts.find((part) => !conflict && problem?.field?.split('.').includes(part)))
  const errorAt = (part: Part): string | undefined => (problem && part === wrongPart ? say(problem.message) : undefined)
  const datesIn = (text: string): string[] =>
    text
      .replace(/\s*\.\.\s*/g, '..')
      .split(/[\s,;，、；]+/)
      .filter(Boolean)

  async function work(task: () => Promise<void>): Promise<void> {
    if (isBusy) return
    isBusy = true
    problem = undefined
    await task().catch((error: unknown) => (problem = problemOf(error)))
    isBusy = false
  }

  async function save(overwrite?: true): Promise<void> {
    const workdays = datesIn(typed.workdays)
    const edited = {
      ...set,
      knownUntil: typed.knownUntil || undefined,
      name: typed.name.trim(),
      dates: datesIn(typed.dates),
      workdays: workdays.length > 0 ? workdays : undefined,
    }
    announce(await call('exclusions.put', { set: edited, replaces: set?.name, opened: set, overwrite }))
    const hasNewWorkdays = workdays.length > 0 && !set?.workdays?.length
    if (!set || hasNewWorkdays) void offerToApply(edited.name)
    onclose()
  }

  /** Adds the calendar's dates to those that are listed, for the user to look over before saving. */
  async function fill(file: File): Promise<void> {
    notes = []
    const read = await call('transfer.readHolidays', { base64: (await sourceOf(file)).base64 })
    let count = 0
    for (const part of ['dates', 'workdays'] as const) {
      const listed = new Set(datesIn(typed[part]))
      const added = read[part].filter((date) => !listed.has(date))
      typed[part] = [...listed, ...added].join('\n')
      count += added.length
    }
    typed.name ||= read.name ?? ''
    notes = [
      msg(
        '{count, plural, =0 {Every date of {file} was already listed.} one {Added # line from {file}.} other {Added # lines from {file}.}}',
        { count, file: file.name },
      ),
      ...read.notes,
    ]
  }

  function onpick({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const file = currentTarget.files?.[0]
    // Otherwise choosing the same file again would be no change.
    currentTarget.value = ''
    if (file) void work(() => fill(file))
  }

  function leave(): void {
    isLeaving = parts.some((part) => typed[part] !== opened[part])
    if (!isLeaving) onclose()
  }
</script>

<Dialog
  title={set ? t('Edit list of days off') : t('New list of days off')}
  onclose={leave}
  onsubmit={() => work(save)}
>
  <Field label={t('Name')} error={errorAt('name')}>
    {#snippet children(control)}<input
        {...control}
        placeholder={t('Holidays')}
        data-autofocus
        bind:value={typed.name}
      />{/snippet}
  </Field>
  <div class="lists">
    <Field
      label={t('Dates to leave out')}
      hint={t('One on each line: a date (2027-12-25), a yearly date (12-25) or a range (2027-12-24..2027-12-31).')}
      error={errorAt('dates')}
    >
      {#snippet children(control)}<textarea {...control} class="mono" rows="6" bind:value={typed.dates}
        ></textarea>{/snippet}
    </Field>
    <Field
      label={t('Extra working days')}
      hint={t('Optional. Weekend days that are worked: a job for working days runs on these too.')}
      error={errorAt('workdays')}
    >
      {#snippet children(control)}<textarea {...control} class="mono" rows="6" bind:value={typed.workdays}
        ></textarea>{/snippet}
    </Field>
  </div>
  {#if opened.knownUntil}
    <Field
      label={t('Known until')}
      hint={t('The last day that these lists cover. You are told when it has passed.')}
      error={errorAt('knownUntil')}
    >
      {#snippet children(control)}<input
          {...control}
          type="date"
          max="9999-12-31"
          bind:value={typed.knownUntil}
        />{/snippet}
    </Field>
  {/if}
  <div>
    <input type="file" accept=".ics,.ical,text/calendar" hidden bind:this={picker} onchange={onpick} />
    <Button size="small" icon={CalendarPlus} onclick={() => picker?.click()}>{t('Add from a calendar file…')}</Button>
  </div>
  {#if problem && !wrongPart && !conflict}<Notice tone="danger">{say(problem.message)}</Notice>{/if}
  <div role="status">
    {#if notes.length > 0}<Notice>
        {#each notes as note, index (index)}<p>{say(note)}</p>{/each}
      </Notice>{/if}
  </div>
  {#snippet footer()}
    <Button onclick={leave}>{t('Cancel')}</Button>
    <Button variant="primary" type="submit" busy={isBusy}>{t('Save')}</Button>
  {/snippet}
</Dialog>

{#if conflict}
  <Confirm
    title={t('This list of days off changed while you edited it')}
    message={say(conflict.message)}
    confirmLabel={t('Save mine anyway')}
    cancelLabel={t('Keep editing')}
    danger
    onconfirm={() => work(() => save(true))}
    oncancel={() => (problem = undefined)}
  />
{/if}

{#if isLeaving}<DiscardConfirm ondiscard={onclose} oncancel={() => (isLeaving = false)} />{/if}

<style>
  .lists {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(14rem, 100%), 1fr));
    gap: 0.875rem 1rem;
  }
</style>
