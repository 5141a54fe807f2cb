<script lang="ts">
  import type { ChannelInput } from '../../../shared/channels'
  import { say, t } from '../../../shared/messages/say'
  import type { Text } from '../../../shared/messages/text'
  import { androidLink, newTopic, PUBLIC_SERVER, topicAddress, whatLeaves } from '../../../shared/phone'
  import { textOf } from '../../../shared/problem'
  import { folded } from '../../../shared/words'
  import { call } from '../../lib/api'
  import Button from '../../ui/Button.svelte'
  import Dialog from '../../ui/Dialog.svelte'
  import Field from '../../ui/Field.svelte'
  import Notice from '../../ui/Notice.svelte'
  import Segmented from '../../ui/Segmented.svelte'
  import QrCode from './QrCode.svelte'

  let { onclose }: { onclose: () => void } = $props()

  const PHONES = [
    { value: 'android', label: 'Android' },
    { value: 'iphone', label: 'iPhone' },
  ] as const
  const topic = newTopic()

  let kind = $state<'android' | 'iphone'>('android')
  let server = $state(PUBLIC_SERVER)
  let token = $state('')
  let isOwnServer = $state(false)
  let isBusy = $state(false)
  let problem = $state.raw<Text>()
  /** The channel's name once it is saved, with what its server cannot do. */
  let saved = $state.raw<{ name: string; notes: Text[] }>()

  const address = $derived(topicAddress(server.trim(), topic))

  async function freeName(): Promise<string> {
    const taken = (await call('channels.list', {})).map(({ name }) => folded(name))
    let name = t('Phone')
    for (let number = 2; taken.includes(folded(name)); number++) name = `${t('Phone')} ${number}`
    return name
  }

  /** The test comes first, so that a server that does not work leaves nothing saved. */
  async function turnOn(target: string): Promise<void> {
    const name = await freeName()
    const channel: ChannelInput = { name, format: 'ntfy', target, token: token.trim() || undefined, ahead: true }
    await call('channels.test', { channel })
    saved = { name, notes: (await call('channels.add', channel)).notes }
  }

  async function sendTest(): Promise<void> {
    if (isBusy || !address) return
    isBusy = true
    problem = undefined
    try {
      if (saved) saved = { ...saved, notes: (await call('channels.test', { channel: saved.name })).notes }
      else await turnOn(address.href)
    } catch (error) {
      problem = textOf(error)
    }
    isBusy = false
  }
</script>

<Dialog
  title={t('Ring on my phone')}
  description={t('Also while this computer is shut. It needs no account.')}
  {onclose}
  onsubmit={sendTest}
>
  {#if isOwnServer && !saved}
    <div class="pair">
      <Field
        label={t('Server')}
        error={server && !address ? t('The address must start with http:// or https://.') : undefined}
      >
        {#snippet children(control)}
          <input
            {...control}
            placeholder="https://ntfy.example.org"
            spellcheck="false"
            bind:value={server}
            {@attach (input) => input.focus()}
          />
        {/snippet}
      </Field>
      <Field label={t('Token')} hint={t('Only if the server asks for one.')}>
        {#snippet children(control)}<input
            {...control}
            type="password"
            autocomplete="off"
            bind:value={token}
          />{/snippet}
      </Field>
    </div>
  {/if}
  <div class="setup">
    <div class="stack grow">
      <Segmented label={t('Phone')} options={PHONES} bind:value={kind} />
      <ol>
        <li>
          {kind === 'android'
            ? t('Install the free app ntfy from Google Play or F-Droid.')
            : t('Install the free app ntfy from the App Store.')}
        </li>
        <li>
          {kind === 'android'
            ? t('Scan the code with the camera, or press + in the app and enter this topic:')
            : t('Press + in the app and enter this topic. The code opens a page from which to copy it.')}
          <code class="mono small">{topic}</code>
          {#if address && address.origin !== PUBLIC_SERVER}
            {t('Under “Use another server”, enter {server}.', { server: address.origin })}
          {/if}
        </li>
        <li>{t('Send a test.')}</li>
      </ol>
    </div>
    {#if address}
      <QrCode
        text={kind === 'android' ? androidLink(address) : address.origin + address.pathname}
        label={t('Code to scan with the phone')}
      />
    {/if}
  </div>
  {#if address && !saved}
    <p class="muted small">{say(whatLeaves(address))} {t('Nothing is sent until you turn it on.')}</p>
  {/if}
  {#if problem}<Notice tone="danger">{say(problem)}</Notice>{/if}
  <div class="stack" role="status">
    {#if saved && !problem}
      <Notice tone="success">{t('It is on, and a test was sent. If your phone did not ring, check step 2.')}</Notice>
      {#each saved.notes as note (say(note))}<Notice tone="warning">{say(note)}</Notice>{/each}
    {/if}
  </div>
  {#snippet footer()}
    {#if saved}
      <Button type="submit" busy={isBusy}>{t('Send another test')}</Button>
      <Button variant="primary" onclick={onclose}>{t('Finish')}</Button>
    {:else}
      {#if !isOwnServer}
        <div class="own">
          <Button
            variant="ghost"
            onclick={() => {
              isOwnServer = true
              server = ''
            }}
          >
            {t('Use my own server')}
          </Button>
        </div>
      {/if}
      <Button onclick={onclose}>{t('Cancel')}</Button>
      <Button variant="primary" type="submit" busy={isBusy} disabled={!address}>{t('Turn on and send a test')}</Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  .setup {
    display: flex;
    flex-wrap: wrap;
    gap: 1rem 1.5rem;
    min-height: 11.75rem;
  }

  .setup > .grow {
    flex-basis: 15rem;
  }

  ol {
    display: grid;
    gap: 0.5rem;
    margin: 0;
    padding-left: 1.25rem;
    list-style: decimal;
  }

  code {
    display: block;
    margin: 0.375rem 0;
    padding: 0.375rem 0.5rem;
    border-radius: var(--radius);
    background: var(--sunken);
    user-select: all;
  }

  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(14rem, 100%), 1fr));
    gap: 0.875rem 1rem;
  }

  .own {
    margin-right: auto;
  }
</style>
