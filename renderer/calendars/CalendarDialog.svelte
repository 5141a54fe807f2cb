<script lang="ts">
  import { untrack } from 'svelte'
  import { DEFAULT_WARN_BEFORE, type CalendarView } from '../../shared/calendars'
  import { durationMs } from '../../shared/duration'
  import { say, t } from '../../shared/messages/say'
  import { duration } from '../../shared/messages/text'
  import { problemOf, type Problem } from '../../shared/problem'
  import { call } from '../lib/api'
  import { live } from '../lib/live.svelte'
  import { announce } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'
  import Notice from '../ui/Notice.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Select from '../ui/Select.svelte'
  import CalendarPreview from './CalendarPreview.svelte'
  import { offerToApply } from './offer'

  interface Props {
    /** The subscription to change. Without it, the dialog makes a new one. */
    calendar?: CalendarView
    url?: string
    holidays?: boolean
    /** The list of days off that is to be filled. */
    list?: string
    /** Fills the field, and is fetched only when the user asks. */
    suggestedUrl?: string
    onclose: () => void
  }

  const props: Props = $props()
  const { calendar, url = '', holidays, list, suggestedUrl } = untrack(() => props)

  const USES = [
    { value: 'reminders', label: t('Reminders') },
    { value: 'holidays', label: t('Days off') },
  ] as const
  const openedLead = calendar?.warnBefore ?? DEFAULT_WARN_BEFORE
  const LEADS = [...new Set(['0s', '5m', '10m', '15m', '30m', '1h', '2h', '1d', openedLead])].map((value) => ({
    value,
    label: durationMs(value) === 0 ? t('At the start') : t('{time} before', { time: duration(durationMs(value)) }),
  }))

  let typedUrl = $state(suggestedUrl ?? url.trim())
  /** Only a finished address is fetched: half of one may name another server. */
  let askedUrl = $state(url.trim())
  let typedName = $state(calendar?.name ?? list)
  let warnBefore = $state(openedLead)
  let chosenHolidays = $state(calendar ? calendar.holidays === true : holidays)
  let refusal = $state.raw<Problem>()
  let isSaving = $state(false)

  const asked = live('calendars.preview', () =>
    askedUrl ? { url: askedUrl, warnBefore, holidays: chosenHolidays } : undefined,
  )
  const isAsked = $derived(askedUrl !== '' && askedUrl === typedUrl.trim())
  const preview = $derived(isAsked && !asked.problem ? asked.value : undefined)
  const isHolidays = $derived(chosenHolidays ?? preview?.holidays ?? false)
  const name = $derived(typedName ?? preview?.name ?? (isHolidays ? t('Holidays') : t('Calendar')))
  const isReady = $derived((preview !== undefined && !asked.loading) || (calendar !== undefined && !typedUrl.trim()))
  const urlProblem = $derived(refusal?.field === 'url' ? refusal : isAsked && !asked.loading && asked.problem)

  function ask(): void {
    refusal = undefined
    if (isAsked && asked.problem) asked.refresh()
    askedUrl = typedUrl.trim()
  }

  async function save(overwrite?: true): Promise<void> {
    if (isSaving) return
    isSaving = true
    refusal = undefined
    const address = typedUrl.trim()
    const fields = { name: name.trim(), warnBefore: isHolidays ? undefined : warnBefore }
    try {
      announce(
        calendar
          ? await call('calendars.update', { ...fields, calendar: calendar.id, url: address || undefined, overwrite })
          : await call('calendars.add', { ...fields, url: address, holidays: isHolidays }),
      )
      if (isHolidays && !calendar) void offerToApply(fields.name)
      props.onclose()
    } catch (error) {
      refusal = problemOf(error)
    }
    isSaving = false
  }
</script>

<Dialog
  title={calendar ? t('Edit {name}', { name: calendar.name }) : t('Subscribe to a calendar')}
  description={t('It is checked every hour, and follows new, moved and cancelled events.')}
  onclose={props.onclose}
  onsubmit={() => (isReady ? save() : ask())}
>
  <Field
    label={t('Address')}
    hint={preview
      ? undefined
      : t('In your calendar’s settings, look for its iCal, ICS or subscription address. It is kept secret.')}
    error={urlProblem ? say(urlProblem.message) : undefined}
  >
    {#snippet children(control)}
      <input
        {...control}
        inputmode="url"
        autocomplete="off"
        spellcheck="false"
        placeholder={calendar && !calendar.needsAddress ? t('Unchanged') : 'https://…/calendar.ics'}
        data-autofocus
        bind:value={typedUrl}
        oninput={(event) => {
          if (event instanceof InputEvent && event.inputType === 'insertFromPaste') ask()
        }}
      />
    {/snippet}
  </Field>

  {#if preview || calendar}
    <div class="fields">
      <Field label={t('Name')} error={refusal?.field === 'name' ? say(refusal.message) : undefined}>
        {#snippet children(control)}
          <input
            {...control}
            readonly={calendar?.holidays === true || list !== undefined}
            bind:value={() => name, (value) => (typedName = value)}
          />
        {/snippet}
      </Field>
      {#if !isHolidays}
        <Field label={t('Events with no alarm remind')}>
          {#snippet children(control)}<Select {...control} options={LEADS} bind:value={warnBefore} />{/snippet}
        </Field>
      {/if}
    </div>
  {/if}
  {#if !calendar && holidays === undefined && (preview || chosenHolidays !== undefined)}
    <div class="row">
      <Segmented
        label={t('Use its events as')}
        options={USES}
        bind:value={() => (isHolidays ? 'holidays' : 'reminders'), (use) => (chosenHolidays = use === 'holidays')}
      />
    </div>
  {/if}
  {#if preview}<CalendarPreview {preview} />{/if}
  {#if refusal && refusal.kind !== 'conflict' && refusal.field !== 'name' && refusal.field !== 'url'}
    <Notice tone="danger">{say(refusal.message)}</Notice>
  {/if}

  {#snippet footer()}
    <Button onclick={props.onclose}>{t('Cancel')}</Button>
    <Button
      variant="primary"
      type="submit"
      busy={isSaving || (isAsked && asked.loading)}
      disabled={!isReady && !typedUrl.trim()}
    >
      {!isReady ? t('Preview') : calendar ? t('Save') : t('Subscribe')}
    </Button>
  {/snippet}
</Dialog>

{#if refusal?.kind === 'conflict'}
  <Confirm
    title={t('The calendar {name} is empty', { name })}
    message={say(refusal.message)}
    confirmLabel={t('Remove them')}
    danger
    onconfirm={() => save(true)}
    oncancel={() => (refusal = undefined)}
  />
{/if}

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(13rem, 100%), 1fr));
    gap: 0.875rem 1rem;
  }
</style>
