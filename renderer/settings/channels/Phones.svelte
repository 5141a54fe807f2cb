<script lang="ts">
  import Smartphone from '@lucide/svelte/icons/smartphone'
  import { t } from '../../../shared/messages/say'
  import { openDialog } from '../../lib/dialogs.svelte'
  import { live } from '../../lib/live.svelte'
  import Button from '../../ui/Button.svelte'
  import Line from '../Line.svelte'
  import ChannelLine from './ChannelLine.svelte'

  const channels = live('channels.list', () => ({}), ['channels'])
</script>

{#each channels.value?.filter(({ phone }) => phone) ?? [] as channel (channel.name)}
  <ChannelLine {channel} />
{:else}
  <Line title={t('Phone')} detail={t('Also while this computer is shut. It needs no account.')}>
    <Button icon={Smartphone} onclick={() => openDialog('phone', {})}>{t('Ring on my phone')}</Button>
  </Line>
{/each}
