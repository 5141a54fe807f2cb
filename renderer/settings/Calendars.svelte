<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import { t } from '../../shared/messages/say'
  import CalendarActions from '../calendars/CalendarActions.svelte'
  import { detailOf, errorOf } from '../calendars/words'
  import { openDialog } from '../lib/dialogs.svelte'
  import { live } from '../lib/live.svelte'
  import Button from '../ui/Button.svelte'
  import Group from './Group.svelte'
  import Line from './Line.svelte'

  const calendars = live('calendars.list', () => ({}), ['jobs', 'calendars'])
</script>

<Group title={t('Calendars')} about={t('Be reminded of the events in your calendar, also when they change.')}>
  {#snippet action()}
    <Button size="small" icon={Plus} onclick={() => openDialog('calendar', {})}>{t('Subscribe…')}</Button>
  {/snippet}
  {#each calendars.value?.filter(({ holidays }) => !holidays) ?? [] as calendar (calendar.id)}
    <Line title={calendar.name} detail={detailOf(calendar)} error={errorOf(calendar)}>
      <CalendarActions {calendar} />
    </Line>
  {:else}
    <p class="muted">{t('No calendars yet.')}</p>
  {/each}
</Group>
