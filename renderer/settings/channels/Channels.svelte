<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import { t } from '../../../shared/messages/say'
  import { live } from '../../lib/live.svelte'
  import Button from '../../ui/Button.svelte'
  import Group from '../Group.svelte'
  import ChannelDialog from './ChannelDialog.svelte'
  import ChannelLine from './ChannelLine.svelte'

  const channels = live('channels.list', () => ({}), ['channels'])
  let isAdding = $state(false)

  const all = $derived(channels.value ?? [])
</script>

<Group title={t('Send alerts to')} about={t('Failures, overdue backups and recoveries, in a chat or your mail.')}>
  {#snippet action()}
    <Button size="small" icon={Plus} onclick={() => (isAdding = true)}>{t('New channel')}</Button>
  {/snippet}
  {#each all.filter(({ phone }) => !phone) as channel (channel.name)}
    <ChannelLine {channel} />
  {:else}
    <p class="muted">
      {all.length > 0 ? t('Only your phone gets them.') : t('None, so no alert leaves this computer.')}
    </p>
  {/each}
</Group>

{#if isAdding}<ChannelDialog onclose={() => (isAdding = false)} />{/if}
