<!-- Opens a folder or a server with no job. It asks for a password only once it has found that one is needed. -->
<script lang="ts">
  import { LOGIN_VARIABLES, PASSWORD_VARIABLE, schemeOf } from '../../shared/actions/backup'
  import type { Snapshot } from '../../shared/backups'
  import { say, t } from '../../shared/messages/say'
  import { problemOf } from '../../shared/problem'
  import { call } from '../lib/api'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'
  import PathInput from '../ui/PathInput.svelte'
  import { loginLabels, type Target } from './target'

  let { onopen, onclose }: { onopen: (target: Target, snapshots: Snapshot[]) => void; onclose: () => void } = $props()

  let typed = $state('')
  /** The place that has turned out to be encrypted. */
  let encrypted = $state<string>()
  let values = $state<Record<string, string>>({})
  let problem = $state<string>()
  let busy = $state(false)

  const place = $derived(typed.trim())
  const scheme = $derived(schemeOf(place))
  const needsPassword = $derived(scheme !== undefined || place === encrypted)
  const login = $derived(LOGIN_VARIABLES[scheme ?? ''] ?? [])

  async function open(): Promise<void> {
    if (busy) return
    const given = [...login, PASSWORD_VARIABLE].flatMap((name) => (values[name] ? [[name, values[name]]] : []))
    const target = { target: place, env: needsPassword ? Object.fromEntries(given) : undefined }
    busy = true
    problem = undefined
    try {
      const snapshots = await call('backups.snapshots', target)
      if (snapshots.length > 0) onopen(target, snapshots)
      else problem = t('This folder holds no snapshots.')
    } catch (error) {
      const { field, message } = problemOf(error)
      if (field === 'env' && !needsPassword) encrypted = place
      else problem = say(message)
    }
    busy = false
  }
</script>

<Dialog
  title={t('Restore from a drive')}
  description={t('The drive is all that is needed, also on a new computer.')}
  {onclose}
  onsubmit={open}
>
  <Field
    label={t('Backup folder')}
    hint={t('The folder that the backup was written to, or the address of its server.')}
    error={needsPassword ? undefined : problem}
  >
    {#snippet children(control)}
      <PathInput
        {...control}
        bind:value={() => typed, (path) => (typed = path ?? '')}
        placeholder={t('/media/Backup')}
        data-autofocus
      />
    {/snippet}
  </Field>
  {#each login as name, index (name)}
    <Field label={loginLabels(scheme)[index] ?? name}>
      {#snippet children(control)}
        <input {...control} type={index === 0 ? 'text' : 'password'} autocomplete="off" bind:value={values[name]} />
      {/snippet}
    </Field>
  {/each}
  {#if needsPassword}
    <Field label={t('Backup password')} hint={t('This backup is encrypted.')} error={problem}>
      {#snippet children(control)}
        <input
          {...control}
          type="password"
          autocomplete="off"
          bind:value={values[PASSWORD_VARIABLE]}
          {@attach (input) => void (scheme === undefined && input.focus())}
        />
      {/snippet}
    </Field>
  {/if}
  {#snippet footer()}
    <Button onclick={onclose}>{t('Cancel')}</Button>
    <Button variant="primary" type="submit" {busy}>{t('Show snapshots')}</Button>
  {/snippet}
</Dialog>
