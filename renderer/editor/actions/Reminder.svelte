<script lang="ts">
  import { t } from '../../../shared/messages/say'
  import Columns from '../Columns.svelte'
  import Fold from '../Fold.svelte'
  import type { KindProps } from '../form.svelte'
  import Options from '../Options.svelte'
  import Warnings from './Warnings.svelte'

  let { part }: KindProps = $props()
</script>

{#if part === 'fields'}
  <Options of={['action.message']} />
{:else if part === 'folds'}
  <Fold title={t('Sound, early reminder and link')}>
    <Columns>
      <Options of={['action.sound', 'action.urgent', 'action.nagEvery', 'action.link']} />
    </Columns>
    <Warnings />
  </Fold>
{/if}
