<script lang="ts">
  import { say, t } from '../../shared/messages/say'
  import { call, isDesktop } from '../lib/api'
  import { formatWhen } from '../lib/format'
  import { thisMinute } from '../lib/now'
  import { changeSettings, getSettings } from '../lib/settings'
  import { attempt, edit, toast } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'
  import { engine, getStatus } from './engine.svelte'

  const status = getStatus()
  const settings = getSettings()
  const paused = $derived(status.value?.scriptsPaused)
  // Quiet hours come every night, and get no banner of their own. They do lengthen a quiet time that ends in them.
  const quietUntil = $derived((settings().quietUntil ?? 0) > thisMinute() && status.value?.quietUntil)

  async function answerLogin(startAtLogin: boolean): Promise<void> {
    await attempt(changeSettings({ startAtLogin }))
    const problem = (await attempt(call('desktop.info', {})))?.loginProblem
    if (problem) toast(problem, { failed: true })
  }
</script>

<aside aria-label={t('Notices')}>
  {#if !engine.connected}
    <Notice tone="danger">
      <strong>{t('Tickwheel cannot be reached.')}</strong>
      {t('What you see may be out of date, and nothing may ring or run.')}
      {isDesktop ? t('Trying again…') : t('If it was restarted, “tickwheel open” opens a new window.')}
    </Notice>
  {:else}
    {#if status.value?.wasUpdated}
      <Notice tone="warning">
        <strong>{t('Tickwheel was updated.')}</strong>
        {t('Quit it and start it again. Until then, backups and some other jobs cannot run.')}
      </Notice>
    {/if}
    {#if status.value?.storageProblem}
      <Notice tone="danger"><strong>{t('Nothing can be saved.')}</strong> {say(status.value.storageProblem)}</Notice>
    {/if}
    {#if paused}
      <Notice tone="warning">
        <strong>
          {paused.until
            ? t('Scripts and backups are paused until {when}.', { when: formatWhen(paused.until) })
            : t('Scripts and backups are paused until you resume them.')}
        </strong>
        {t('Reminders still appear.')}
        {#snippet actions()}
          <Button size="small" onclick={() => edit(call('jobs.resume', {}))}>{t('Resume')}</Button>
        {/snippet}
      </Notice>
    {/if}
    {#if quietUntil}
      <Notice>
        <strong>{t('Reminders are quiet until {when}.', { when: formatWhen(quietUntil) })}</strong>
        {t('They wait in Today, unless they are urgent.')}
        {#snippet actions()}
          <Button size="small" onclick={() => edit(call('settings.update', { quietUntil: null }))}>
            {t('End quiet')}
          </Button>
        {/snippet}
      </Notice>
    {/if}
    {#if isDesktop && settings().startAtLogin === null && status.value?.jobCount}
      <Notice tone="accent">
        <strong>{t('Start Tickwheel when you log in?')}</strong>
        {t('Nothing rings or runs while it is closed.')}
        {#snippet actions()}
          <Button size="small" variant="ghost" onclick={() => answerLogin(false)}>{t('No thanks')}</Button>
          <Button size="small" variant="primary" onclick={() => answerLogin(true)}>{t('Start at login')}</Button>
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
