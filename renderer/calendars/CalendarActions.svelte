<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil'
  import RefreshCw from '@lucide/svelte/icons/refresh-cw'
  import Trash from '@lucide/svelte/icons/trash'
  import type { CalendarView } from '../../shared/calendars'
  import { say, t } from '../../shared/messages/say'
  import type { Text } from '../../shared/messages/text'
  import { Conflict, textOf } from '../../shared/problem'
  import { call } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { edit, toast } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Menu, { type MenuItem } from '../ui/Menu.svelte'

  let { calendar, more = [] }: { calendar: CalendarView; more?: MenuItem[] } = $props()

  const { id, name } = $derived(calendar)
  let isRefreshing = $state(false)
  let isRemoving = $state(false)
  /** What following an emptied calendar would remove. */
  let loss = $state.raw<Text>()

  async function refresh(overwrite?: true): Promise<void> {
    loss = undefined
    isRefreshing = true
    try {
      const { summary, notes } = await call('calendars.refresh', { calendar: id, overwrite })
      toast(summary, { notes })
    } catch (error) {
      if (error instanceof Conflict) loss = error.text
      else toast(textOf(error), { failed: true })
    }
    isRefreshing = false
  }

  function remove(): void {
    isRemoving = false
    void edit(call('calendars.remove', { calendar: id }))
  }
</script>

{#if calendar.needsAddress}
  <Button size="small" onclick={() => openDialog('calendar', { calendar })}>{t('Give its address…')}</Button>
{:else}
  <Button
    size="small"
    variant="ghost"
    icon={RefreshCw}
    label={t('Refresh {name}', { name })}
    busy={isRefreshing}
    onclick={() => refresh()}
  />
{/if}
<Menu
  size="small"
  variant="ghost"
  label={t('Actions for {name}', { name })}
  items={[
    ...more,
    { label: t('Edit the subscription…'), icon: Pencil, run: () => openDialog('calendar', { calendar }) },
    { label: t('Unsubscribe…'), icon: Trash, danger: true, run: () => (isRemoving = true) },
  ]}
/>

{#if isRemoving}
  <Confirm
    title={t('Unsubscribe from {name}?', { name })}
    message={calendar.holidays
      ? t('Its days stay, and are no longer kept up to date. Its address is deleted.')
      : t('Its reminders and its address are deleted, and this cannot be undone. The calendar itself is not changed.')}
    confirmLabel={t('Unsubscribe')}
    danger
    onconfirm={remove}
    oncancel={() => (isRemoving = false)}
  />
{/if}
{#if loss}
  <Confirm
    title={t('The calendar {name} is empty', { name })}
    message={say(loss)}
    confirmLabel={t('Remove them')}
    cancelLabel={t('Keep them')}
    danger
    onconfirm={() => refresh(true)}
    oncancel={() => (loss = undefined)}
  />
{/if}
