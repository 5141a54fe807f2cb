<script lang="ts">
  import type { JobInput } from '../../../shared/job'
  import { t } from '../../../shared/messages/say'
  import { live } from '../../lib/live.svelte'
  import Button from '../../ui/Button.svelte'
  import Notice from '../../ui/Notice.svelte'
  import { getForm } from '../form.svelte'

  const form = getForm()
  const typed = live('jobs.typedSecrets', () => ({ name: form.job.name, action: form.job.action }))
  const { words, moved, marked } = $derived(typed.value ?? { words: [], moved: undefined, marked: undefined })
  /** An answer about an earlier text would undo what has been typed since. */
  const isStale = $derived(typed.loading || typed.problem !== undefined)

  function take({ name, action }: Pick<JobInput, 'name' | 'action'>): void {
    form.set('name', name)
    form.set('action', structuredClone(action))
  }
</script>

{#if marked && !typed.problem}
  <Notice tone="warning">
    {t('“{word}” looks like a password. A variable keeps it out of logs and the job list.', { word: words[0] })}
    {#snippet actions()}
      <Button size="small" variant="ghost" disabled={isStale} onclick={() => take(marked)}>{t('It is none')}</Button>
      {#if moved}
        <Button size="small" disabled={isStale} onclick={() => take(moved)}>{t('Move to a variable')}</Button>
      {/if}
    {/snippet}
  </Notice>
{/if}
