<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import ExternalLink from '@lucide/svelte/icons/external-link'
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw'
  import { timeRoute } from '../../shared/api/desktop'
  import type { InboxItem } from '../../shared/inbox'
  import { say, t } from '../../shared/messages/say'
  import type { Timer } from '../../shared/views'
  import { call, isDesktop } from '../lib/api'
  import { answerLabel, itemTime } from '../lib/explain'
  import { capitalised } from '../lib/format'
  import { openLink } from '../lib/host'
  import { navigate } from '../lib/route.svelte'
  import { getSettings } from '../lib/settings'
  import { snoozeChoices } from '../reminders/snooze'
  import Button from '../ui/Button.svelte'
  import KindIcon from '../ui/KindIcon.svelte'

  let { item, timer, attempt }: { item: InboxItem; timer?: Timer; attempt: (work: Promise<unknown>) => void } = $props()

  const settings = getSettings()
  const title = $derived(say(item.title))
  const message = $derived(say(item.message))

  function askTime(): void {
    const request = { purpose: 'snooze', name: title, id: item.id } as const
    if (isDesktop) attempt(call('desktop.askTime', request))
    else navigate(timeRoute(request))
  }
</script>

<article aria-label={title}>
  <div class="what">
    <KindIcon kind="reminder" />
    <div class="grow">
      <h2 dir="auto" {title}>{title}</h2>
      <p class="muted small">
        {capitalised(itemTime(item))}
      </p>
      {#if message}<p class="message" dir="auto" title={message}>{message}</p>{/if}
      {#if item.link}
        <button class="link row" title={item.link} onclick={() => attempt(openLink(item.link!))}>
          <ExternalLink size={13} /><span class="truncate">{item.link.replace(/^https?:\/\//, '')}</span>
        </button>
      {/if}
    </div>
    {#if timer}
      {const job = $derived(timer.jobId)}
      <Button size="small" variant="ghost" icon={RotateCcw} onclick={() => attempt(call('timers.restart', { job }))}>
        {t('Restart')}
      </Button>
    {/if}
  </div>
  <div class="answers row">
    <div class="snooze row grow" role="group" aria-label={t('Snooze')}>
      <span class="muted small" aria-hidden="true">{t('Snooze')}</span>
      {#each snoozeChoices(settings()) as { brief, until } (brief)}
        <Button size="small" onclick={() => attempt(call('inbox.snooze', { item: item.id, until: until() }))}>
          {brief}
        </Button>
      {/each}
      <Button size="small" icon={Ellipsis} label={t('Snooze until…')} onclick={askTime} />
    </div>
    <Button
      size="small"
      variant="primary"
      icon={Check}
      onclick={() => attempt(call('inbox.done', { items: [item.id] }))}
    >
      {answerLabel(item)}
    </Button>
  </div>
</article>

<style>
  article {
    padding: 0.875rem;
  }

  .what {
    display: flex;
    align-items: flex-start;
    gap: 0.625rem;
  }

  h2,
  .message {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    overflow-wrap: anywhere;
  }

  h2 {
    -webkit-line-clamp: 3;
    line-clamp: 3;
    font-size: var(--text-lg);
    line-height: 1.3;
  }

  .message {
    -webkit-line-clamp: 6;
    line-clamp: 6;
    margin-top: 0.375rem;
    white-space: pre-wrap;
  }

  .link {
    gap: 0.3125rem;
    max-width: 100%;
    margin-top: 0.375rem;
    color: var(--accent);
  }

  .link:hover {
    text-decoration: underline;
  }

  .answers {
    margin-top: 0.75rem;
    font-size: var(--text-sm);
  }

  .snooze {
    flex-wrap: wrap;
    gap: 0.3125rem;
  }
</style>
