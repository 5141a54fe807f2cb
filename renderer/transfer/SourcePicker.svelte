<script lang="ts">
  import FileUp from '@lucide/svelte/icons/file-up'
  import Search from '@lucide/svelte/icons/search'
  import Terminal from '@lucide/svelte/icons/terminal'
  import { t } from '../../shared/messages/say'
  import Button from '../ui/Button.svelte'
  import Field from '../ui/Field.svelte'

  interface Props {
    text: string
    dragging: boolean
    busy: boolean
    onfiles: (files: File[]) => void
    onfind: () => void
    oncrontab: () => void
  }

  let { text = $bindable(), dragging, busy, onfiles, onfind, oncrontab }: Props = $props()
  let input = $state<HTMLInputElement>()
  const hasCron = !navigator.userAgent.includes('Windows')

  function picked({ currentTarget }: Event & { currentTarget: HTMLInputElement }): void {
    if (currentTarget.files?.length) onfiles([...currentTarget.files])
    // The same file can then be chosen again, once it is mended.
    currentTarget.value = ''
  }
</script>

<div class={['zone', { dragging }]}>
  <p><strong>{t('Drop a file here')}</strong></p>
  <p class="muted">
    {t('A job set, a calendar (.ics), a crontab, a systemd timer with its service, a launchd agent or a Windows task')}
  </p>
  <div class="row wrap buttons">
    <Button icon={FileUp} disabled={busy} data-autofocus onclick={() => input?.click()}>{t('Choose a file…')}</Button>
    <Button icon={Search} disabled={busy} onclick={onfind}>{t('Find jobs on this computer')}</Button>
    {#if hasCron}<Button icon={Terminal} disabled={busy} onclick={oncrontab}>{t('Import my crontab')}</Button>{/if}
  </div>
  <input bind:this={input} type="file" multiple hidden onchange={picked} />
</div>

<Field label={t('Or paste it')} hint={t('Paste a calendar’s address to subscribe to it.')}>
  {#snippet children(control)}
    <textarea
      {...control}
      class="mono"
      rows="6"
      spellcheck="false"
      placeholder="30 2 * * * ~/bin/sync"
      bind:value={text}></textarea>
  {/snippet}
</Field>

<style>
  .zone {
    padding: 1.75rem 1rem;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius-lg);
    background: var(--sunken);
    text-align: center;
  }

  .dragging {
    border-style: solid;
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  .buttons {
    justify-content: center;
    margin-top: 1rem;
  }

  textarea {
    white-space: pre;
  }
</style>
