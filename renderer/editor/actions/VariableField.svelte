<!-- One of an action's variables, as a field of its own. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { t } from '../../../shared/messages/say'
  import Field from '../../ui/Field.svelte'
  import { getForm } from '../form.svelte'

  interface Props {
    name: string
    label: string
    isSecret?: boolean
    hint?: string
    /** The error to show when the variables are refused and this one is empty. */
    missing?: string
  }

  let { name, label, isSecret, hint, missing }: Props = $props()

  const form = getForm()
  const path = $derived(`action.env.${name}`)
  const value = $derived(form.get<string | null>(path))
  /** `null` is a stored secret, which the window is never given. Emptying the field goes back to it. */
  const isStored = untrack(() => value === null)
</script>

<Field {label} {hint} error={value === undefined && form.errorAt('action.env') ? missing : form.errorAt(path)}>
  {#snippet children(control)}
    <input
      {...control}
      type={isSecret ? 'password' : 'text'}
      autocomplete={isSecret ? 'new-password' : 'off'}
      spellcheck="false"
      placeholder={isStored ? t('Unchanged') : undefined}
      bind:value={() => value ?? '', (text) => form.set(path, text || (isStored ? null : undefined))}
    />
  {/snippet}
</Field>
