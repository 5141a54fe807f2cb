<script lang="ts">
  import { dequal } from 'dequal'
  import {
    engineOf,
    LOGIN_VARIABLES,
    PASSWORD_VARIABLE,
    schemeOf,
    withLoginApart,
    type BackupAction,
  } from '../../../shared/actions/backup'
  import { t } from '../../../shared/messages/say'
  import Field from '../../ui/Field.svelte'
  import Switch from '../../ui/Switch.svelte'
  import Fold from '../Fold.svelte'
  import { getForm, type KindProps } from '../form.svelte'
  import TextInput from '../inputs/TextInput.svelte'
  import Option from '../Option.svelte'
  import Encryption from './Encryption.svelte'
  import Retention from './Retention.svelte'
  import Variables from './Variables.svelte'

  let { part }: KindProps = $props()

  const WITH_OWN_FIELDS = [PASSWORD_VARIABLE, ...Object.values(LOGIN_VARIABLES).flatMap((names) => names ?? [])]

  const form = getForm()
  const action = $derived(form.job.action as BackupAction)
  const isEncrypted = $derived(engineOf(action) === 'restic')
  const hasCommands = $derived(Boolean(form.job.runBefore ?? form.job.runAfter ?? form.job.conditions?.check))
  /** The variables that were given before encryption was switched off, in case the user goes back. */
  let setAside: Pick<BackupAction, 'env' | 'secret' | 'uploadLimit'> = {}

  function setEncrypted(on: boolean | undefined): void {
    const { engine: _engine, env, secret, uploadLimit, ...plain } = $state.snapshot(action)
    form.set('action', on ? { ...plain, ...setAside, engine: 'restic' } : plain)
    // The job's own commands go on needing the variables that are not restic's.
    const staying = Object.keys(env ?? {}).filter((name) => on || (hasCommands && !/^(?:RESTIC|AWS)_/.test(name)))
    for (const name of staying) {
      form.set('action.env', { ...action.env, [name]: env?.[name] })
      if (secret?.[name] !== undefined) form.set('action.secret', { ...action.secret, [name]: secret[name] })
    }
    setAside = { ...(env && { env }), ...(secret && { secret }), ...(uploadLimit && { uploadLimit }) }
  }

  const megabytes = (): unknown =>
    typeof action.uploadLimit === 'number' ? action.uploadLimit / 1e6 : action.uploadLimit
  const setMegabytes = (typed: unknown): void =>
    form.set('action.uploadLimit', typeof typed === 'number' ? Math.round(typed * 1e6) : typed)

  /** A server needs restic. A password that was pasted with its address moves to a field that hides it. */
  function takeAddress(): void {
    if (!schemeOf(action.destination)) return
    if (!isEncrypted) setEncrypted(true)
    const apart = withLoginApart($state.snapshot(action))
    if (!dequal(apart, $state.snapshot(action))) form.set('action', apart)
  }
</script>

{#if part === 'fields'}
  <Option
    path="action.sources"
    label={t('Folders to back up')}
    type="folders"
    empty={[]}
    placeholder={t('~/Documents')}
  />
  <div onfocusout={takeAddress}>
    <Option
      path="action.destination"
      label={t('Destination')}
      type="folder"
      empty=""
      missing={t('Choose where the snapshots go.')}
      placeholder={isEncrypted ? t('A drive, a folder or a server') : t('A drive, or a folder on one')}
      hint={isEncrypted
        ? t('A folder, or an address: sftp:user@host:/folder, rest:https://host/folder or s3:host/bucket.')
        : t('Snapshots are plain files. A backup waits until this drive is connected.')}
    />
  </div>
  <Switch label={t('Encrypt, or back up to a server (needs restic)')} bind:checked={() => isEncrypted, setEncrypted} />
  {#if isEncrypted}<Encryption />{/if}
  {#if schemeOf(action.destination) || action.uploadLimit !== undefined}
    <Field
      label={t('Upload limit, in MB a second')}
      error={form.errorAt('action.uploadLimit') && t('Give a number from 0.01, or nothing.')}
    >
      {#snippet children(control)}
        <TextInput {...control} format="number" placeholder={t('No limit')} bind:value={megabytes, setMegabytes} />
      {/snippet}
    </Field>
  {/if}
{:else if part === 'folds'}
  <Fold title={t('What to leave out and keep')}>
    <Option
      path="action.exclude"
      label={t('Leave out')}
      type="lines"
      mono
      placeholder="node_modules"
      hint={t('One path or pattern a line, such as *.tmp.')}
    />
    <Option
      path="action.excludeCaches"
      type="switch"
      label={t('Leave out caches')}
      hint={t('Folders that their programs mark as a cache, and can make again.')}
    />
    <Retention />
  </Fold>
  {#if isEncrypted}
    <Fold title={t('Variables for restic')}><Variables except={WITH_OWN_FIELDS} /></Fold>
  {:else if hasCommands || action.env}
    <Fold title={t('Variables')}><Variables /></Fold>
  {/if}
{/if}
