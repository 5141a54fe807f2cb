<script lang="ts">
  import { CHANNEL_FORMATS, guessFormat } from '../../../shared/channel-formats'
  import { CHANNEL_FORMAT_NAMES, type ChannelFormatName, type ChannelInput } from '../../../shared/channels'
  import { say, t } from '../../../shared/messages/say'
  import type { Text } from '../../../shared/messages/text'
  import { problemOf, type Problem } from '../../../shared/problem'
  import DiscardConfirm from '../../editor/DiscardConfirm.svelte'
  import { call } from '../../lib/api'
  import { live } from '../../lib/live.svelte'
  import { announce } from '../../lib/toasts.svelte'
  import Button from '../../ui/Button.svelte'
  import Dialog from '../../ui/Dialog.svelte'
  import Field from '../../ui/Field.svelte'
  import Notice from '../../ui/Notice.svelte'
  import Select from '../../ui/Select.svelte'
  import Switch from '../../ui/Switch.svelte'

  let { onclose }: { onclose: () => void } = $props()

  const FORMATS = CHANNEL_FORMAT_NAMES.map((value) => ({ value, label: say(CHANNEL_FORMATS[value].label) }))
  const FIELDS = ['name', 'target', 'token']

  const example = live('channels.example', () => ({}))
  const typed = $state({ name: '', format: 'ntfy' as ChannelFormatName, target: '', token: '', reminders: false })
  /** What the last Test or Save gave. It is shown only while the fields are as they were then. */
  let outcome = $state.raw<{ of: string; problem?: Problem; success?: Text }>()
  let busy = $state<'test' | 'save'>()
  let isLeaving = $state(false)

  const format = $derived(CHANNEL_FORMATS[typed.format])
  const isCommand = $derived(format.carrier === 'command')
  const payload = $derived(example.value && format.payload(example.value, {}))
  const channel: ChannelInput = $derived({
    name: typed.name.trim() || say(format.label),
    format: typed.format,
    target: typed.target.trim(),
    token: (!isCommand && typed.token.trim()) || undefined,
    reminders: typed.reminders || undefined,
  })
  const shown = $derived(outcome?.of === JSON.stringify(channel) ? outcome : undefined)
  const wrongField = $derived(FIELDS.find((name) => shown?.problem?.field?.endsWith(name)))
  const errorAt = (name: string): string | undefined => (name === wrongField ? say(shown!.problem!.message) : undefined)

  async function submit(what: 'test' | 'save'): Promise<void> {
    if (busy) return
    const of = JSON.stringify(channel)
    ;[busy, outcome] = [what, undefined]
    try {
      if (what === 'test') outcome = { of, success: (await call('channels.test', { channel })).summary }
      else {
        announce(await call('channels.add', channel))
        onclose()
      }
    } catch (error) {
      outcome = { of, problem: problemOf(error) }
    }
    busy = undefined
  }

  function setTarget(target: string): void {
    const guessed = guessFormat(target)
    // A format that the user picks after pasting the address stays.
    if (guessed && !isCommand && guessed !== guessFormat(typed.target)) typed.format = guessed
    typed.target = target
  }

  function leave(): void {
    isLeaving = typed.target !== ''
    if (!isLeaving) onclose()
  }
</script>

<Dialog title={t('New alert channel')} onclose={leave} onsubmit={() => submit('save')}>
  <div class="pair">
    <Field label={t('Send to')}>
      {#snippet children(control)}<Select {...control} options={FORMATS} bind:value={typed.format} />{/snippet}
    </Field>
    <Field label={t('Name')} error={errorAt('name')}>
      {#snippet children(control)}<input
          {...control}
          placeholder={say(format.label)}
          bind:value={typed.name}
        />{/snippet}
    </Field>
  </div>
  <Field
    label={isCommand ? t('Command') : t('Address')}
    hint={t('It is kept as a secret, and not shown again.')}
    error={errorAt('target')}
  >
    {#snippet children(control)}
      <input
        {...control}
        class="mono"
        placeholder={format.example}
        autocomplete="off"
        spellcheck="false"
        data-autofocus
        bind:value={() => typed.target, setTarget}
      />
    {/snippet}
  </Field>
  {#if !isCommand}
    <Field
      label={format.signs ? t('Signing secret') : t('Token')}
      hint={format.signs
        ? t('Only if the bot checks signatures. If it wants a keyword, use Tickwheel.')
        : t('Only if the server asks for one.')}
      error={errorAt('token')}
    >
      {#snippet children(control)}<input
          {...control}
          type="password"
          autocomplete="off"
          bind:value={typed.token}
        />{/snippet}
    </Field>
  {/if}
  <Switch label={t('Send reminders too')} bind:checked={typed.reminders} />
  {#if payload}
    {const fields = $derived(Object.entries(payload.fields ?? {}).map(([name, value]) => `${name}=${value}\n`))}
    <figure>
      <figcaption class="small">{t('What it is sent when a job fails')}</figcaption>
      <pre class="mono small">{[fields.join(''), payload.body.trim()].filter(Boolean).join('\n')}</pre>
    </figure>
  {/if}
  {#if shown?.problem && !wrongField}<Notice tone="danger">{say(shown.problem.message)}</Notice>{/if}
  <div role="status">
    {#if shown?.success}<Notice tone="success">{say(shown.success)}</Notice>{/if}
  </div>
  {#snippet footer()}
    <div class="test"><Button busy={busy === 'test'} onclick={() => submit('test')}>{t('Test')}</Button></div>
    <Button onclick={leave}>{t('Cancel')}</Button>
    <Button variant="primary" type="submit" busy={busy === 'save'}>{t('Save')}</Button>
  {/snippet}
</Dialog>

{#if isLeaving}<DiscardConfirm ondiscard={onclose} oncancel={() => (isLeaving = false)} />{/if}

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(14rem, 100%), 1fr));
    gap: 0.875rem 1rem;
  }

  figure {
    margin: 0;
  }

  figcaption {
    font-weight: 500;
  }

  pre {
    margin: 0.3125rem 0 0;
    padding: 0.625rem 0.75rem;
    border-radius: var(--radius);
    background: var(--sunken);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .test {
    margin-right: auto;
  }
</style>
