<script lang="ts">
  import { LIMITS } from '../../shared/limits'
  import { t } from '../../shared/messages/say'
  import type { Timer } from '../../shared/views'
  import { call } from '../lib/api'
  import { Paging } from '../lib/paging.svelte'
  import { attempt, edit } from '../lib/toasts.svelte'
  import { liveInbox } from '../reminders/inbox.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import Pager from '../ui/Pager.svelte'
  import InboxRow from './InboxRow.svelte'

  let { timers = [] }: { timers?: Timer[] } = $props()

  const paging = new Paging(10)
  const inbox = liveInbox(() => paging.range)
  const { items = [], total = 0, snoozed = 0 } = $derived({ ...inbox.value })
  /** The items that the open question counts. One that arrives meanwhile is not cleared unseen. */
  let clearing = $state.raw<string[]>()

  async function askToClear(): Promise<void> {
    const all = await attempt(call('inbox.list', { limit: LIMITS.jobs }))
    clearing = all?.items.filter((item) => !item.needsChoice).map((item) => item.id)
  }

  function clear(): void {
    void edit(call('inbox.done', { items: clearing ?? [], dismiss: true }))
    clearing = undefined
  }
</script>

{#if total > 0}
  <section aria-labelledby="attention">
    <div class="heading">
      <h2 id="attention">{total > snoozed ? t('Needs attention') : t('Snoozed')}</h2>
      {#if total > 1 && items.some((item) => !item.needsChoice)}
        <button onclick={askToClear}>{t('Clear all')}</button>
      {/if}
    </div>
    <ul class="list">
      {#each items as item (item.id)}<InboxRow
          {item}
          isTimer={timers.some(({ jobId }) => jobId === item.jobId)}
        />{/each}
    </ul>
    <Pager {paging} shown={inbox.loading ? undefined : items.length} {total} />
  </section>
{/if}

{#if clearing}
  <Confirm
    title={t('Clear {count, plural, one {# item} other {all # items}}?', { count: clearing.length })}
    message={t('Snoozed reminders are cleared too. Nothing is recorded as done.')}
    confirmLabel={t('Clear all')}
    onconfirm={clear}
    oncancel={() => (clearing = undefined)}
  />
{/if}
