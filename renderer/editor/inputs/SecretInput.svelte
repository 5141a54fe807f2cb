<!-- A value that is never shown once it is saved. `null` stands for the saved one. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import type { HTMLInputAttributes } from 'svelte/elements'
  import { t } from '../../../shared/messages/say'
  import Button from '../../ui/Button.svelte'

  interface Props extends Omit<HTMLInputAttributes, 'value'> {
    value: string | null | undefined
  }

  let { value = $bindable(), placeholder, ...rest }: Props = $props()

  /** What an emptied field goes back to. */
  let whenEmpty = untrack(() => (value === null ? null : undefined))

  function remove(): void {
    whenEmpty = undefined
    value = undefined
  }
</script>

<div class="row">
  <input
    {...rest}
    class="grow"
    autocomplete="off"
    spellcheck="false"
    placeholder={value === null ? t('Unchanged') : placeholder}
    bind:value={() => value ?? '', (text) => (value = text.trim() || whenEmpty)}
  />
  {#if value === null}<Button onclick={remove}>{t('Remove')}</Button>{/if}
</div>
