<script lang="ts">
  import { t } from '../../../shared/messages/say'
  import { live } from '../../lib/live.svelte'
  import Columns from '../Columns.svelte'
  import Fold from '../Fold.svelte'
  import type { KindProps } from '../form.svelte'
  import Options from '../Options.svelte'
  import Warnings from './Warnings.svelte'

  let { part }: KindProps = $props()

  const channels = live('channels.list', () => (part === 'folds' ? {} : undefined), ['channels'])
  const canLeave = $derived(channels.value?.some(({ reminders }) => reminders))
</script>

{#if part === 'fields'}
  <Options of={['action.message']} />
{:else if part === 'folds'}
  <Fold title={t('Sound, early reminder and link')}>
    <Columns>
      <Options of={['action.sound', 'action.urgent', 'action.nagEvery', 'action.link']} />
      {#if canLeave}<Options of={['action.keepOffPhone']} />{/if}
    </Columns>
    <Warnings />
    <Options of={['action.warnByClock']} />
  </Fold>
{/if}
