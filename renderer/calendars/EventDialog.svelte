<script lang="ts">
  import { asReminder } from '../../shared/actions/reminder'
  import { say, t } from '../../shared/messages/say'
  import type { JobView } from '../../shared/views'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'

  /** A subscribed calendar's event, which can only be changed there. */
  let { job, onclose }: { job: JobView; onclose: () => void } = $props()

  const reminder = $derived(asReminder(job.action))
</script>

<Dialog title={job.name} description={say(job.state.description)} {onclose}>
  {#if reminder?.message}<p class="message">{reminder.message}</p>{/if}
  {#if reminder?.link}<a class="truncate" href={reminder.link} target="_blank" rel="noreferrer">{reminder.link}</a>{/if}
  <p class="muted">
    {t('It comes from the calendar {calendar}. Change it there, and it follows here.', {
      calendar: job.state.calendar,
    })}
  </p>
  {#snippet footer()}<Button variant="primary" data-autofocus onclick={onclose}>{t('OK')}</Button>{/snippet}
</Dialog>

<style>
  .message {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
