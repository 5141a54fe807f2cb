<!-- What went from the sources, by day and folder. -->
<script lang="ts">
  import type { Input } from '../../shared/api'
  import type { Deletion } from '../../shared/backups/deleted'
  import { say, t } from '../../shared/messages/say'
  import { byDay } from '../lib/calendar'
  import { live } from '../lib/live.svelte'
  import Button from '../ui/Button.svelte'
  import DayHeading from '../ui/DayHeading.svelte'
  import DeletionRow from './DeletionRow.svelte'
  import type { Target } from './target'

  interface Props {
    target: Target
    /** Says whether all of it came back. */
    onrestore: (part: Omit<Input<'backups.restore'>, keyof Target>) => Promise<boolean>
  }

  let { target, onrestore }: Props = $props()

  const PAGE = 100

  const asked = live('backups.deleted', () => target)
  let shown = $state(PAGE)
  const days = $derived(byDay(asked.value?.slice(0, shown) ?? [], ({ goneAt }) => goneAt))
  const keyOf = ({ snapshotPath, folder }: Deletion): string => `${snapshotPath}/${folder}`
</script>

<div class="deleted" aria-busy={asked.loading}>
  {#if asked.problem}
    <p class="note muted">{say(asked.problem.message)}</p>
  {:else if !asked.value}
    <p class="note muted">{t('Reading…')}</p>
  {:else}
    {#each days as { day, items } (day)}
      <DayHeading {day} minor />
      <ul>
        {#each items as deletion (keyOf(deletion))}<DeletionRow {deletion} {onrestore} />{/each}
      </ul>
    {:else}
      <p class="note muted">
        {t('Nothing that was backed up has been deleted lately. A file shows here after the next backup.')}
      </p>
    {/each}
    {#if asked.value.length > shown}
      <div class="note"><Button size="small" onclick={() => (shown *= 3)}>{t('Show more')}</Button></div>
    {/if}
  {/if}
</div>

<style>
  .deleted {
    grid-area: 1 / 1 / -1 / -1;
    padding: 0 0.75rem 0.5rem;
    overflow-y: auto;
  }

  .note {
    padding: 1.25rem;
    text-align: center;
  }
</style>
