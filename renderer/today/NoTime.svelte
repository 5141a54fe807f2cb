<script lang="ts">
  import ExternalLink from '@lucide/svelte/icons/external-link'
  import { t } from '../../shared/messages/say'
  import { call } from '../lib/api'
  import { openLink } from '../lib/host'
  import { editJob } from '../lib/job-actions'
  import { live } from '../lib/live.svelte'
  import { Paging } from '../lib/paging.svelte'
  import { getSettings } from '../lib/settings'
  import { attempt, edit } from '../lib/toasts.svelte'
  import Tick from '../reminders/Tick.svelte'
  import { timeMenu } from '../reminders/time-menu'
  import Button from '../ui/Button.svelte'
  import Menu from '../ui/Menu.svelte'
  import Pager from '../ui/Pager.svelte'

  const settings = getSettings()
  const paging = new Paging(10)
  const undated = live('reminders.undated', () => paging.range, ['jobs', 'inbox'])
  const { reminders = [], total = 0 } = $derived({ ...undated.value })
</script>

{#if total > 0}
  <section aria-labelledby="no-time">
    <h2 id="no-time" class="heading">{t('No time yet')}</h2>
    <ul class="list">
      {#each reminders as { jobId: job, name, message, link } (job)}
        <li class="item">
          <Tick label={t('Done: {name}', { name })} onclick={() => edit(call('jobs.done', { job }))} />
          <div class="item-text">
            <button class="item-title" onclick={() => editJob(job)}>{name}</button>
            {#if message}<span class="muted small truncate" dir="auto">{message}</span>{/if}
          </div>
          <div class="item-actions on-hover">
            {#if link}
              <Button
                size="small"
                variant="ghost"
                icon={ExternalLink}
                label={t('Open link')}
                onclick={() => attempt(openLink(link))}
              />
            {/if}
            <Menu
              size="small"
              items={[
                ...timeMenu(job, name, settings()),
                {
                  label: t('Delete'),
                  danger: true,
                  separated: true,
                  run: () => edit(call('jobs.remove', { jobs: [job] })),
                },
              ]}
            >
              {t('Set a time')}
            </Menu>
          </div>
        </li>
      {/each}
    </ul>
    <Pager {paging} shown={undated.loading ? undefined : reminders.length} {total} />
  </section>
{/if}
