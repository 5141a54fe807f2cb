<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte'
  import AlarmClock from '@lucide/svelte/icons/alarm-clock'
  import BellRing from '@lucide/svelte/icons/bell-ring'
  import Check from '@lucide/svelte/icons/check'
  import CircleX from '@lucide/svelte/icons/circle-x'
  import ClockAlert from '@lucide/svelte/icons/clock-alert'
  import ExternalLink from '@lucide/svelte/icons/external-link'
  import Hourglass from '@lucide/svelte/icons/hourglass'
  import Info from '@lucide/svelte/icons/info'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import { isReminder, type InboxItem, type Offer } from '../../shared/inbox'
  import { say, t } from '../../shared/messages/say'
  import { msg, sentences, type Text } from '../../shared/messages/text'
  import type { Change } from '../../shared/views'
  import { shortened } from '../../shared/words'
  import { call, type AnyCall } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { answerLabel, itemTime } from '../lib/explain'
  import { openLink } from '../lib/host'
  import { openRun } from '../lib/job-actions'
  import type { Tone } from '../lib/looks'
  import { navigate, routeTo } from '../lib/route.svelte'
  import { getSettings } from '../lib/settings'
  import { attempt, edit } from '../lib/toasts.svelte'
  import { snoozeChoices } from '../reminders/snooze'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Menu, { type MenuItem } from '../ui/Menu.svelte'

  let { item, isTimer }: { item: InboxItem; isTimer: boolean } = $props()

  const LOOKS: Record<InboxItem['kind'] | 'snoozed', { label: Text; icon: LucideIcon; tone: Tone }> = {
    reminder: { label: msg('Reminder'), icon: BellRing, tone: 'accent' },
    failure: { label: msg('Failure'), icon: CircleX, tone: 'danger' },
    overdue: { label: msg('Overdue'), icon: ClockAlert, tone: 'warning' },
    overrun: { label: msg('Running too long'), icon: Hourglass, tone: 'warning' },
    alert: { label: msg('Alert'), icon: TriangleAlert, tone: 'warning' },
    notice: { label: msg('Notice'), icon: Info, tone: 'warning' },
    snoozed: { label: msg('Snoozed'), icon: AlarmClock, tone: 'neutral' },
  }

  const settings = getSettings()
  const { jobId, runId, link, offers = [] } = $derived(item)
  const message = $derived(say(item.message))
  const excerpt = $derived(shortened(message.split('\n', 4).join('\n'), 300))
  const look = $derived(LOOKS[item.snoozedUntil ? 'snoozed' : item.kind])
  let expanded = $state(false)
  /** A decision that only the user can make is final, so it is asked about first. */
  let asking = $state.raw<Offer>()

  function snoozeMenu({ id, title, isWarning }: InboxItem): (MenuItem | false)[] {
    return [
      ...snoozeChoices(settings()).map(({ label, until }) => ({
        label,
        run: () => edit(call('inbox.snooze', { item: id, until: until() })),
      })),
      { label: msg('Until…'), run: () => openDialog('time', { request: { purpose: 'snooze', name: say(title), id } }) },
      !isWarning && {
        label: msg('Dismiss as not done'),
        separated: true,
        run: () => edit(call('inbox.done', { items: [id], dismiss: true })),
      },
    ]
  }

  function accept(offer: Offer): void {
    asking = undefined
    if (offer.call === undefined) navigate(offer.route)
    else void edit(call(offer.call as AnyCall, offer.input) as Promise<Change>)
  }
</script>

<li class="item">
  <div class="about">
    <span class="icon tone-{look.tone}" role="img" aria-label={say(look.label)}><look.icon size={15} /></span>
    <div class="item-text">
      <p>
        <span class="item-title">{say(item.title)}</span>
        <span class="when muted small">{itemTime(item)}</span>
      </p>
      {#if message}
        <p class="message muted small" dir="auto">{expanded ? message : excerpt}</p>
        {#if excerpt !== message}
          <button class="more small" aria-expanded={expanded} onclick={() => (expanded = !expanded)}>
            {expanded ? t('Show less') : t('Show more')}
          </button>
        {/if}
      {/if}
      {#if item.output}<pre class="output muted">{item.output}</pre>{/if}
      {#if offers.length}
        <div class="offers row wrap">
          {#each offers as offer, index (say(offer.label))}
            <Button
              size="small"
              data-row-focus={(item.needsChoice && !index) || undefined}
              onclick={() => (item.needsChoice && offer.call ? (asking = offer) : accept(offer))}
            >
              {say(offer.label)}
            </Button>
          {/each}
        </div>
      {/if}
    </div>
  </div>
  <div class="item-actions">
    {#if link}
      <Button size="small" variant="ghost" icon={ExternalLink} title={link} onclick={() => attempt(openLink(link))}>
        {t('Open link')}
      </Button>
    {/if}
    {#if isTimer && jobId}
      <Button size="small" variant="ghost" onclick={() => edit(call('timers.restart', { job: jobId }))}>
        {t('Restart')}
      </Button>
    {/if}
    {#if isReminder(item)}
      <Menu size="small" variant="ghost" items={snoozeMenu(item)}>{t('Snooze')}</Menu>
    {:else if jobId && runId}
      <Button size="small" variant="ghost" onclick={() => openRun({ jobId, id: runId })}>{t('Open log')}</Button>
    {:else if jobId}
      <Button size="small" variant="ghost" onclick={() => navigate(routeTo('history', { job: jobId }))}>
        {t('History')}
      </Button>
    {/if}
    {#if !item.needsChoice}
      <Button
        size="small"
        icon={isReminder(item) ? Check : undefined}
        data-row-focus
        onclick={() => edit(call('inbox.done', { items: [item.id] }))}
      >
        {answerLabel(item)}
      </Button>
    {/if}
  </div>
</li>

{#if asking}
  {const offer = $derived(asking)}
  <Confirm
    title={t('{choice}?', { choice: offer.label })}
    message={say(sentences(item.message, msg('This cannot be undone.')))}
    confirmLabel={say(offer.label)}
    danger
    onconfirm={() => accept(offer)}
    oncancel={() => (asking = undefined)}
  />
{/if}

<style>
  .item {
    flex-wrap: wrap;
    justify-content: flex-end;
    row-gap: 0.25rem;
  }

  .about {
    display: flex;
    flex: 1 1 14rem;
    align-items: center;
    gap: 0.75rem;
    min-width: 0;
  }

  .icon {
    display: grid;
    flex: none;
    align-self: start;
    place-items: center;
    width: 1.75rem;
    height: 1.75rem;
    border-radius: 50%;
    background: var(--tone-soft);
    color: var(--tone);
  }

  .item-title {
    margin-right: 0.375rem;
  }

  .when {
    display: inline-block;
  }

  .output {
    margin-top: 0.25rem;
    padding-left: 0.625rem;
    border-left: 2px solid var(--line-strong);
    font-size: var(--text-xs);
    white-space: pre-wrap;
  }

  .offers {
    margin-block: 0.375rem 0.125rem;
  }

  .more {
    color: var(--accent);
  }

  .message {
    white-space: pre-wrap;
  }
</style>
