<!-- Offers a backup's first run, with its size. -->
<script lang="ts">
  import { firstBackupText } from '../../shared/backups/verdict'
  import { say, t } from '../../shared/messages/say'
  import { runNow } from '../lib/job-actions'
  import { live } from '../lib/live.svelte'
  import Button from '../ui/Button.svelte'
  import Notice from '../ui/Notice.svelte'

  let { job }: { job: string } = $props()

  const measured = live('backups.measure', () => ({ job }))
  const { bytes = 0, freeBytes = Infinity } = $derived({ ...measured.value })
</script>

<!-- A new backup's card may be the last of many. -->
<div {@attach (notice) => notice.scrollIntoView({ block: 'nearest' })}>
  <Notice tone={bytes > freeBytes ? 'warning' : 'accent'}>
    {say(firstBackupText(measured.value))}
    {#snippet actions()}
      <Button size="small" variant="primary" onclick={() => runNow(job)}>{t('Start the first backup')}</Button>
    {/snippet}
  </Notice>
</div>
