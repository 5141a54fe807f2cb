<script lang="ts">
  import HardDrive from '@lucide/svelte/icons/hard-drive'
  import { untrack } from 'svelte'
  import type { Snapshot } from '../../shared/backups'
  import { t } from '../../shared/messages/say'
  import { messageOf } from '../../shared/problem'
  import { call } from '../lib/api'
  import type { DialogProps } from '../lib/dialogs.svelte'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Empty from '../ui/Empty.svelte'
  import Browser from './Browser.svelte'
  import OpenDrive from './OpenDrive.svelte'
  import type { Target } from './target'

  /** `target` is a job. Without one, the user is asked for a drive. `snapshot` names the one to show first. */
  let { target: job, snapshot, view, onclose }: DialogProps['snapshots'] & { onclose: () => void } = $props()

  let found = $state.raw<{ target: Target; snapshots: Snapshot[] }>()
  let problem = $state<string>()

  // Asked only on opening and on request, so that the list does not shift under a choice.
  async function load(target: Target): Promise<void> {
    found = problem = undefined
    try {
      const snapshots = await call('backups.snapshots', target)
      if (snapshots.length > 0) found = { target, snapshots }
      else problem = t('The first one appears after the job has run.')
    } catch (error) {
      problem = messageOf(error)
    }
  }

  $effect(() => {
    const target = job
    if (target !== undefined) untrack(() => void load({ target }))
  })
</script>

{#if found}
  <Browser {...found} first={snapshot} firstView={view} hasJob={job !== undefined} {onclose} />
{:else if job === undefined}
  <OpenDrive onopen={(target, snapshots) => (found = { target, snapshots })} {onclose} />
{:else}
  <Dialog title={t('Restore files')} size="large" {onclose}>
    <div role="status">
      {#if problem}
        <Empty icon={HardDrive} title={t('No snapshots to show')} message={problem}>
          <Button onclick={() => load({ target: job })}>{t('Look again')}</Button>
        </Empty>
      {:else}
        <Empty icon={HardDrive} title={t('Reading the drive…')} />
      {/if}
    </div>
  </Dialog>
{/if}
