<script lang="ts">
  import { t } from '../../shared/messages/say'
  import { list, type Text } from '../../shared/messages/text'
  import { startRun } from '../lib/job-actions'
  import Confirm from '../ui/Confirm.svelte'

  let { jobId, needs, onclose }: { jobId: string; needs: Text[]; onclose: () => void } = $props()

  function run(): void {
    void startRun(jobId)
    onclose()
  }
</script>

<Confirm
  title={t('Run it anyway?')}
  message={t('It is set to wait for {needs}.', { needs: list(needs) })}
  confirmLabel={t('Run anyway')}
  onconfirm={run}
  oncancel={onclose}
/>
