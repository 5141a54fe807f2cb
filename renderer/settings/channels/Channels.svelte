<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import Trash from '@lucide/svelte/icons/trash'
  import { CHANNEL_FORMATS } from '../../../shared/channel-formats'
  import type { ChannelView } from '../../../shared/channels'
  import { say, t } from '../../../shared/messages/say'
  import { call } from '../../lib/api'
  import { formatWhen } from '../../lib/format'
  import { live } from '../../lib/live.svelte'
  import { attempt, edit, toast } from '../../lib/toasts.svelte'
  import Button from '../../ui/Button.svelte'
  import Confirm from '../../ui/Confirm.svelte'
  import Group from '../Group.svelte'
  import Line from '../Line.svelte'
  import ChannelDialog from './ChannelDialog.svelte'

  const channels = live('channels.list', () => ({}), ['channels'])
  let isAdding = $state(false)
  let removing = $state<string>()
  let testing = $state<string>()

  function detailOf({ format, reminders, waiting, setAside, deliveredAt }: ChannelView): string {
    const parts = [
      say(CHANNEL_FORMATS[format].label),
      reminders && t('with reminders'),
      waiting > 0 && t('{waiting, number} waiting', { waiting }),
      setAside > 0 && t('{setAside, number} refused', { setAside }),
      deliveredAt && t('last sent {time}', { time: formatWhen(deliveredAt) }),
    ]
    return parts.filter(Boolean).join(' · ')
  }

  async function test(channel: string): Promise<void> {
    testing = channel
    const sent = await attempt(call('channels.test', { channel }))
    if (sent) toast(sent.summary, { notes: sent.notes })
    testing = undefined
  }

  function remove(name: string): void {
    void edit(call('channels.remove', { name }))
    removing = undefined
  }
</script>

<Group
  title={t('Alert channels')}
  about={t('Send failures, overdue backups and recoveries to your phone or your mail.')}
>
  {#snippet action()}
    <Button size="small" icon={Plus} onclick={() => (isAdding = true)}>{t('New channel')}</Button>
  {/snippet}
  {#each channels.value ?? [] as channel (channel.name)}
    {const { name, problem } = $derived(channel)}
    <Line title={name} detail={detailOf(channel)} error={problem && say(problem)}>
      <Button size="small" aria-label={t('Test {name}', { name })} busy={testing === name} onclick={() => test(name)}>
        {t('Test')}
      </Button>
      <Button
        size="small"
        variant="ghost"
        icon={Trash}
        label={t('Delete {name}', { name })}
        onclick={() => (removing = name)}
      />
    </Line>
  {:else}
    <p class="muted">{t('None, so no alert leaves this computer.')}</p>
  {/each}
</Group>

{#if isAdding}<ChannelDialog onclose={() => (isAdding = false)} />{/if}
{#if removing}
  <Confirm
    title={t('Delete {name}?', { name: removing })}
    message={t('Its address is deleted with it, so this cannot be undone.')}
    confirmLabel={t('Delete')}
    danger
    onconfirm={() => remove(removing!)}
    oncancel={() => (removing = undefined)}
  />
{/if}
