<!-- The reminder window. The desktop app opens it while a reminder wants an answer, and closes it after the last. -->
<script lang="ts">
  import { wantsAnswer } from '../../shared/inbox'
  import { t } from '../../shared/messages/say'
  import { messageOf } from '../../shared/problem'
  import { call, isDesktop, onEvent } from '../lib/api'
  import { live } from '../lib/live.svelte'
  import { navigate } from '../lib/route.svelte'
  import { liveInbox } from '../reminders/inbox.svelte'
  import Button from '../ui/Button.svelte'
  import { chime } from './chime'
  import Popup from './Popup.svelte'
  import Reminder from './Reminder.svelte'

  const MOST_SHOWN = 3
  /** This window appears and grows over other programs, so a click this soon afterwards was meant for one of them. */
  const SETTLE_MS = 400

  const inbox = liveInbox(() => ({}))
  const timers = live('timers.list', () => ({}), ['inbox'])
  const due = $derived(inbox.value?.items.filter(wantsAnswer) ?? [])
  const shown = $derived(due.slice(0, MOST_SHOWN))
  const arrangement = $derived(shown.map((item) => item.id).join())
  let failure = $state<string>()
  let settled = $state(false)

  $effect(() => {
    settled = false
    if (!arrangement) return
    const timer = setTimeout(() => (settled = true), SETTLE_MS)
    return () => clearTimeout(timer)
  })

  // The event of the reminder that opened this window came before the page did.
  let hasOpened = false
  $effect(() => {
    if (hasOpened || due.length === 0) return
    hasOpened = true
    if (due.some((item) => item.sound)) chime()
  })
  $effect(() => onEvent('reminder', ({ sound }) => sound && chime()))

  function attempt(work: Promise<unknown>): void {
    failure = undefined
    work.catch((error: unknown) => (failure = messageOf(error)))
  }

  function showInbox(): void {
    if (isDesktop) attempt(call('desktop.show', { route: '#/today' }))
    else navigate('#/today')
  }
</script>

{#if due.length > 0}
  <Popup label={t('Reminders')}>
    <div class={{ unsettled: !settled }}>
      {#if due.length > 1}
        <header class="row small">
          <h1 class="grow muted">{t('{count, number} reminders', { count: due.length })}</h1>
          {#if due.length > shown.length}<Button size="small" variant="ghost" onclick={showInbox}>
              {t('Show all')}
            </Button>{/if}
          <Button
            size="small"
            variant="ghost"
            onclick={() => attempt(call('inbox.done', { items: due.map(({ id }) => id) }))}
          >
            {t('All done')}
          </Button>
        </header>
      {/if}
      {#if failure}<p class="failure small" role="alert">{failure}</p>{/if}
      <ul aria-live="polite">
        {#each shown as item (item.id)}<li>
            <Reminder {item} {attempt} timer={timers.value?.find(({ jobId }) => jobId === item.jobId)} />
          </li>{/each}
      </ul>
    </div>
  </Popup>
{/if}

<style>
  .unsettled {
    pointer-events: none;
  }

  header {
    gap: 0.125rem;
    padding: 0.25rem 0.375rem 0.25rem 0.875rem;
    border-bottom: 1px solid var(--line);
    background: var(--sunken);
  }

  h1 {
    font-weight: 500;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  .failure {
    padding: 0.5rem 0.875rem;
    background: var(--danger-soft);
    color: var(--danger);
  }
</style>
