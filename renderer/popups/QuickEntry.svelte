<!-- One line over whatever the user is doing. It closes once the job is saved, or on Escape. -->
<script lang="ts">
  import { say, t } from '../../shared/messages/say'
  import type { Text } from '../../shared/messages/text'
  import { textOf } from '../../shared/problem'
  import { Draft } from '../entry/draft.svelte'
  import OneLine from '../entry/OneLine.svelte'
  import { call, isDesktop } from '../lib/api'
  import { navigate, routeTo } from '../lib/route.svelte'
  import Button from '../ui/Button.svelte'
  import Popup from './Popup.svelte'

  const draft = new Draft()
  /** The job just saved, while start at login is on offer. */
  let added = $state<string>()
  let failure = $state.raw<Text>()

  function close(): void {
    if (isDesktop) void call('desktop.close', {})
  }

  async function onadded(job: { name: string }): Promise<void> {
    if (isDesktop && (await call('settings.get', {})).startAtLogin === null) added = job.name
    else close()
  }

  /** The pickers and a calendar's preview are in the main window. */
  async function handOver(route: string): Promise<void> {
    if (!isDesktop) return navigate(route, true)
    await call('desktop.show', { route })
    draft.moveOn()
    close()
  }

  async function answer(startAtLogin: boolean): Promise<void> {
    try {
      await call('settings.update', { startAtLogin })
      failure = (await call('desktop.info', {})).loginProblem
      if (!failure) close()
    } catch (error) {
      failure = textOf(error)
    }
  }

  /** A line that has been begun waits for the user to come back to it. */
  function onblur(): void {
    if (!draft.text) close()
  }
</script>

<!-- While an input method composes, Escape is its own. -->
<svelte:window onkeydowncapture={(event) => event.key === 'Escape' && !event.isComposing && close()} {onblur} />

<Popup label={t('Quick entry')}>
  {#if added === undefined}
    <div class="entry">
      <OneLine
        {draft}
        autofocus
        {onadded}
        onpick={({ name }) => handOver(routeTo('new', { name }))}
        oncalendar={(url) => handOver(routeTo('calendar', { url }))}
      />
    </div>
    <footer class="row small muted">
      <span class="grow">{t('Tickwheel')}</span>
      <kbd>{t('Enter')}</kbd>
      {t('add')} <kbd>{t('Esc')}</kbd>
      {t('close')}
    </footer>
  {:else}
    <div class="offer stack">
      <div>
        <h1 class="truncate">{t('Added “{name}”', { name: added })}</h1>
        <p class="muted">
          {t('Nothing rings or runs while Tickwheel is closed. Start it, with no window, when you log in?')}
        </p>
      </div>
      {#if failure}<p class="failure" role="alert">{say(failure)}</p>{/if}
      <div class="answers row">
        <Button onclick={() => answer(false)}>{t('No thanks')}</Button>
        <Button variant="primary" onclick={() => answer(true)} {@attach (button) => button.focus()}>
          {t('Start at login')}
        </Button>
      </div>
    </div>
  {/if}
</Popup>

<style>
  /* The window's edge is the field's edge. */
  .entry {
    padding: 0.25rem;
  }

  .entry :global(form.card:is(.one-line, :focus-within)) {
    border: 0;
    box-shadow: none;
  }

  footer {
    gap: 0.375rem;
    padding: 0.4375rem 0.875rem;
    border-top: 1px solid var(--line);
    background: var(--sunken);
  }

  kbd + kbd {
    margin-left: 0.5rem;
  }

  .offer {
    padding: 1rem;
  }

  h1 {
    font-size: var(--text-lg);
  }

  .failure {
    color: var(--danger);
  }

  .answers {
    justify-content: flex-end;
  }
</style>
