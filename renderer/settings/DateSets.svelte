<script lang="ts">
  import CalendarSync from '@lucide/svelte/icons/calendar-sync'
  import ListChecks from '@lucide/svelte/icons/list-checks'
  import Plus from '@lucide/svelte/icons/plus'
  import Trash from '@lucide/svelte/icons/trash'
  import { HOLIDAY_CALENDARS, ranOutText } from '../../shared/calendars'
  import { currentLanguage, say, t } from '../../shared/messages/say'
  import type { ExclusionSet } from '../../shared/schedule'
  import { shortened } from '../../shared/words'
  import CalendarActions from '../calendars/CalendarActions.svelte'
  import { offerToApply } from '../calendars/offer'
  import { detailOf as calendarDetail, errorOf } from '../calendars/words'
  import { call } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { live } from '../lib/live.svelte'
  import { announce, attempt, edit } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Menu from '../ui/Menu.svelte'
  import DateSetDialog from './DateSetDialog.svelte'
  import Group from './Group.svelte'
  import Line from './Line.svelte'

  const sets = live('exclusions.list', () => ({}), ['jobs', 'settings'])
  const calendars = live('calendars.list', () => ({}), ['jobs', 'calendars'])
  const subscriptions = $derived(calendars.value?.filter(({ holidays }) => holidays) ?? [])
  /** One that came in a job set may have no list yet. */
  const withoutList = $derived(subscriptions.filter(({ name }) => sets.value?.every((set) => set.name !== name)))
  const today = new Date().toLocaleDateString('sv')
  let editing = $state.raw<{ set?: ExclusionSet }>()

  async function addChinaDays(): Promise<void> {
    const { set, opened, note } = await call('schedule.chinaDays', {})
    announce({ ...(await call('exclusions.put', { set, replaces: opened?.name, opened })), notes: [note] })
    await offerToApply(set.name)
  }

  function detailOf({ dates, workdays = [] }: ExclusionSet): string {
    const off = shortened(dates.join(', '), 60) || t('No dates')
    return workdays.length > 0
      ? t('{off}; working on {workdays}', { off, workdays: shortened(workdays.join(', '), 36) })
      : off
  }
</script>

<Group title={t('Holidays and days off')} about={t('Days that a reminder or another job can leave out.')}>
  {#snippet action()}
    <Button size="small" icon={Plus} onclick={() => (editing = {})}>{t('New list')}</Button>
    <Menu
      size="small"
      variant="ghost"
      label={t('Ready-made holidays')}
      items={[
        { label: t('Subscribe to a holiday calendar…'), run: () => openDialog('calendar', { holidays: true }) },
        { label: t('Add China’s holidays and working days'), run: () => attempt(addChinaDays()) },
      ]}
    />
  {/snippet}
  {#each sets.value ?? [] as set (set.name)}
    {const { name } = $derived(set)}
    {const calendar = $derived(subscriptions.find((each) => each.name === name))}
    {const ranOut = $derived(ranOutText(set, today, calendar !== undefined))}
    {const suggestedUrl = $derived(set.country && HOLIDAY_CALENDARS[set.country])}
    {const subscribe = (): void => openDialog('calendar', { holidays: true, list: name, suggestedUrl })}
    <Line
      title={name}
      detail={calendar ? calendarDetail(calendar) : detailOf(set)}
      error={(calendar && errorOf(calendar)) ?? (ranOut && say(ranOut))}
    >
      {#if ranOut && !calendar}<Button size="small" onclick={subscribe}>{t('Subscribe…')}</Button>{/if}
      <Button size="small" aria-label={t('Edit {name}', { name })} onclick={() => (editing = { set })}>
        {t('Edit')}
      </Button>
      {const apply = { label: t('Apply to reminders…'), icon: ListChecks, run: () => offerToApply(name, true) }}
      {#if calendar}
        <CalendarActions {calendar} more={[apply]} />
      {:else}
        <Menu
          size="small"
          variant="ghost"
          label={t('Actions for {name}', { name })}
          items={[{ label: t('Subscribe to a holiday calendar…'), icon: CalendarSync, run: subscribe }, apply]}
        />
        <Button
          size="small"
          variant="ghost"
          icon={Trash}
          label={t('Delete {name}', { name })}
          onclick={() => edit(call('exclusions.remove', { name }))}
        />
      {/if}
    </Line>
  {:else}
    {#if withoutList.length === 0}<p class="muted">{t('None yet.')}</p>{/if}
  {/each}
  {#each withoutList as calendar (calendar.id)}
    <Line title={calendar.name} error={errorOf(calendar)}><CalendarActions {calendar} /></Line>
  {/each}
  {#if currentLanguage() === 'zh-CN' && sets.value?.every(({ country }) => !country)}
    <div>
      <Button size="small" onclick={() => attempt(addChinaDays())}>{t('Add China’s holidays and working days')}</Button>
    </div>
  {/if}
</Group>

{#if editing}<DateSetDialog set={editing.set} onclose={() => (editing = undefined)} />{/if}
