<!-- The password of a restic repository, and the login for its server. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import {
    LOGIN_VARIABLES,
    PASSWORD_SOURCES,
    PASSWORD_VARIABLE,
    schemeOf,
    type BackupAction,
  } from '../../../shared/actions/backup'
  import { t } from '../../../shared/messages/say'
  import { loginLabels } from '../../backups/target'
  import Field from '../../ui/Field.svelte'
  import Columns from '../Columns.svelte'
  import { getForm } from '../form.svelte'
  import VariableField from './VariableField.svelte'

  const form = getForm()
  const { destination, env = {} } = $derived(form.job.action as BackupAction)
  const password = $derived(env[PASSWORD_VARIABLE])
  const hasPassword = $derived(PASSWORD_SOURCES.some((name) => env[name] !== undefined))
  // A login that is left over from another kind of server stays in sight, since it is saved.
  const logins = $derived(
    Object.entries(LOGIN_VARIABLES).filter(
      ([scheme, names]) => scheme === schemeOf(destination) || names?.some((name) => env[name] !== undefined),
    ),
  )
  /** A password that came with the draft has just opened the repository. */
  let repeated = $state(untrack(() => password ?? ''))
</script>

<Columns>
  {#each logins as [scheme, names] (scheme)}
    {#if names}
      {const missing = $derived(scheme === 's3' ? t('Fill this in.') : undefined)}
      <VariableField name={names[0]} label={loginLabels(scheme)[0]} {missing} />
      <VariableField name={names[1]} label={loginLabels(scheme)[1]} isSecret {missing} />
    {/if}
  {/each}
  <VariableField
    name={PASSWORD_VARIABLE}
    label={t('Backup password')}
    isSecret
    hint={t('Nothing can be restored without it.')}
    missing={hasPassword ? undefined : t('Choose a password.')}
  />
  {#if password}
    <Field
      label={t('Backup password again')}
      hint={t('Type it again, to rule out a slip.')}
      error={repeated && repeated !== password ? t('The two passwords differ.') : undefined}
    >
      {#snippet children(control)}
        <input
          {...control}
          type="password"
          autocomplete="new-password"
          data-invalid={repeated === password ? undefined : 'field'}
          bind:value={repeated}
        />
      {/snippet}
    </Field>
  {/if}
</Columns>
