<script lang="ts">
  import { untrack } from 'svelte'
  import type { Result } from '../../shared/api'
  import { say, t } from '../../shared/messages/say'
  import { call } from '../lib/api'
  import { edit } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'

  let { name, reminders, onclose }: { name: string; reminders: Result<'exclusions.unapplied'>; onclose: () => void } =
    $props()

  let jobs = $state(untrack(() => reminders.map(({ id }) => id)))

  function apply(): void {
    void edit(call('exclusions.apply', { name, jobs: [...jobs] }))
    onclose()
  }
</script>

<Dialog
  title={t('Apply {name} to your reminders?', { name })}
  description={t('These are for working days. They would skip its days off, and ring on its extra working days.')}
  {onclose}
  onsubmit={apply}
>
  <div class="card">
    {#each reminders as reminder (reminder.id)}
      <label class="row">
        <input type="checkbox" value={reminder.id} bind:group={jobs} />
        <span class="item-text">
          <span class="item-title">{reminder.name}</span>
          <span class="muted small">{say(reminder.description)}</span>
        </span>
      </label>
    {/each}
  </div>
  {#snippet footer()}
    <Button onclick={onclose}>{t('Not now')}</Button>
    <Button variant="primary" type="submit" data-autofocus disabled={jobs.length === 0}>
      {t('Apply to {count, plural, one {# reminder} other {# reminders}}', { count: jobs.length })}
    </Button>
  {/snippet}
</Dialog>

<style>
  label {
    gap: 0.75rem;
    padding: 0.5rem 0.75rem;
  }

  label + label {
    border-top: 1px solid var(--line);
  }
</style>
