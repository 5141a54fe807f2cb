<script lang="ts">
  import { call, isDesktop } from '../lib/api'
  import { sentence } from '../lib/explain'
  import { formatWhen } from '../lib/format'
  import { live } from '../lib/live.svelte'
  import { attempt, edit, toast } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { engine, getStatus } from './engine.svelte'

  const status = getStatus()
  const settings = live('settings.get', () => (isDesktop ? {} : undefined), ['settings'])
  const paused = $derived(status.value?.scriptsPaused)

  async function answerLogin(startAtLogin: boolean): Promise<void> {
    await attempt(call('settings.update', { startAtLogin }))
    const problem = (await attempt(call('desktop.info', {})))?.loginProblem
    if (problem) toast(problem, { failed: true })
  }
</script>

<aside aria-label="Notices">
  {#if !engine.connected}
    <Notice tone="danger">
      <strong>The engine cannot be reached.</strong> What you see may be out of date, and jobs may not be running.
      {#if isDesktop}Trying again…{:else}If it was restarted, <code>tickwheel open</code> opens a new window.{/if}
    </Notice>
  {:else}
    {#if status.value?.storageProblem}
      <Notice tone="danger"><strong>Nothing can be saved.</strong> {sentence(status.value.storageProblem)}</Notice>
    {/if}
    {#if paused}
      <Notice tone="warning">
        <strong>Scripts and backups are paused</strong>
        until {paused.until ? formatWhen(paused.until) : 'you resume them'}. Reminders still appear.
        {#snippet actions()}
          <Button size="small" onclick={() => edit(call('jobs.resume', {}))}>Resume</Button>
        {/snippet}
      </Notice>
    {/if}
    {#if settings.value?.startAtLogin === null && status.value?.jobCount}
      <Notice tone="accent">
        <strong>Start Tickwheel when you log in?</strong> Jobs run only while it is running.
        {#snippet actions()}
          <Button size="small" variant="ghost" onclick={() => answerLogin(false)}>No thanks</Button>
          <Button size="small" variant="primary" onclick={() => answerLogin(true)}>Start at login</Button>
        {/snippet}
      </Notice>
    {/if}
  {/if}
</aside>

<style>
  aside {
    display: grid;
    gap: 0.375rem;
  }

  aside:has(> :global(*)) {
    padding: 0.375rem 0.375rem 0;
  }
</style>
