<!-- Says what going back to an earlier job list will do, before it is done. -->
<script lang="ts">
  import { say, t } from '../../shared/messages/say'
  import { list, msg } from '../../shared/messages/text'
  import { call } from '../lib/api'
  import { live } from '../lib/live.svelte'
  import { edit } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Notice from '../ui/Notice.svelte'

  /** `day` is `date` in words. */
  let { date, day, onclose }: { date: string; day: string; onclose: () => void } = $props()

  const preview = live('copies.preview', () => ({ date }), ['jobs', 'settings'])

  const effects = $derived.by(() => {
    if (!preview.value) return undefined
    const { removed, changed, broughtBack, setsChanged } = preview.value
    return [
      {
        ...removed,
        effect: t('{count, plural, one {Deletes # job} other {Deletes # jobs}}', { count: removed.count }),
      },
      {
        ...changed,
        effect: t('{count, plural, one {Changes # job back} other {Changes # jobs back}}', { count: changed.count }),
      },
      {
        ...broughtBack,
        effect: t('{count, plural, one {Brings back # job} other {Brings back # jobs}}', { count: broughtBack.count }),
      },
      {
        ...setsChanged,
        effect: t('{count, plural, one {Changes # list of days off back} other {Changes # lists of days off back}}', {
          count: setsChanged.count,
        }),
      },
    ].filter(({ count }) => count > 0)
  })

  function restore(): void {
    void edit(call('copies.restore', { date }))
    onclose()
  }
</script>

<Dialog
  title={t('Restore this job list?')}
  description={t('Your jobs become what they were before the first change on {day}. You can undo this.', { day })}
  size="small"
  {onclose}
>
  {#if preview.problem}
    <Notice tone="danger">{say(preview.problem.message)}</Notice>
  {:else if effects}
    <ul>
      {#each effects as { effect, count, names } (effect)}
        {const more = $derived(
          count > names.length ? [msg('{count, number} more', { count: count - names.length })] : [],
        )}
        <li>{t('{effect}: {names}', { effect, names: list([...names, ...more]) })}</li>{:else}<li>
          {t('Nothing would change.')}
        </li>{/each}
    </ul>
  {/if}
  {#snippet footer()}
    <Button data-autofocus onclick={onclose}>{t('Cancel')}</Button>
    <Button variant="primary" disabled={!effects?.length} onclick={restore}>{t('Restore')}</Button>
  {/snippet}
</Dialog>

<style>
  ul {
    display: grid;
    gap: 0.375rem;
    padding-left: 1.125rem;
    list-style: disc;
    overflow-wrap: anywhere;
  }
</style>
