<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash'
  import { CHANNEL_FORMATS } from '../../../shared/channel-formats'
  import type { ChannelView } from '../../../shared/channels'
  import { say, t } from '../../../shared/messages/say'
  import { sentences } from '../../../shared/messages/text'
  import { coverage } from '../../../shared/phone'
  import { call } from '../../lib/api'
  import { formatWhen } from '../../lib/format'
  import { attempt, edit, toast } from '../../lib/toasts.svelte'
  import Button from '../../ui/Button.svelte'
  import Confirm from '../../ui/Confirm.svelte'
  import Line from '../Line.svelte'

  let { channel }: { channel: ChannelView } = $props()

  let isRemoving = $state(false)
  let isTesting = $state(false)

  const { name, format, reminders, waiting, setAside, deliveredAt, problem, phone } = $derived(channel)
  const kind = $derived(
    phone
      ? [say(sentences(coverage(phone, formatWhen), ...phone.notes))]
      : [say(CHANNEL_FORMATS[format].label), reminders && t('with reminders')],
  )
  const parts = $derived([
    ...kind,
    waiting > 0 && t('{waiting, number} waiting', { waiting }),
    setAside > 0 && t('{setAside, number} refused', { setAside }),
    !phone && deliveredAt && t('last sent {time}', { time: formatWhen(deliveredAt) }),
  ])

  async function test(): Promise<void> {
    isTesting = true
    const sent = await attempt(call('channels.test', { channel: name }))
    if (sent) toast(sent.summary, { notes: sent.notes })
    isTesting = false
  }

  function remove(): void {
    void edit(call('channels.remove', { name }))
    isRemoving = false
  }
</script>

<Line title={name} detail={parts.filter(Boolean).join(' · ')} error={problem && say(problem)}>
  <Button size="small" aria-label={t('Test {name}', { name })} busy={isTesting} onclick={test}>{t('Test')}</Button>
  <Button
    size="small"
    variant="ghost"
    icon={Trash}
    label={t('Delete {name}', { name })}
    onclick={() => (isRemoving = true)}
  />
</Line>

{#if isRemoving}
  <Confirm
    title={t('Delete {name}?', { name })}
    message={phone
      ? t('The reminders that wait on the server are cancelled, and nothing more rings there.')
      : t('Its address is deleted with it, so this cannot be undone.')}
    confirmLabel={t('Delete')}
    danger
    onconfirm={remove}
    oncancel={() => (isRemoving = false)}
  />
{/if}
