<!-- Ends the hold on a snapshot. That cannot be undone, so it asks first. -->
<script lang="ts">
  import { t } from '../../shared/messages/say'
  import { call } from '../lib/api'
  import { edit } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import Confirm from '../ui/Confirm.svelte'

  interface Props {
    job: string
    snapshot: string
    /** The files were rewritten, and not deleted. */
    isRewrite?: boolean
  }

  let { job, snapshot, isRewrite }: Props = $props()

  let isAsking = $state(false)

  async function release(): Promise<void> {
    isAsking = false
    await edit(call('backups.release', { job, snapshot }))
  }
</script>

<Button size="small" onclick={() => (isAsking = true)}>
  {isRewrite ? t('I meant to change these') : t('I meant to delete these')}
</Button>

{#if isAsking}
  <Confirm
    title={t('Was this meant?')}
    message={t('The snapshot from before will then expire like any other, so restore what you need first.')}
    confirmLabel={t('I meant to')}
    danger
    onconfirm={release}
    oncancel={() => (isAsking = false)}
  />
{/if}
