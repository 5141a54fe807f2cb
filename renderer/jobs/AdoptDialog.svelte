<script lang="ts">
  import { neededFolders } from '../../shared/job'
  import type { JobView } from '../../shared/views'
  import { listed } from '../../shared/words'
  import { call } from '../lib/api'
  import { edit } from '../lib/toasts.svelte'
  import Confirm from '../ui/Confirm.svelte'

  let { job, onclose }: { job: JobView; onclose: () => void } = $props()

  function adopt(): void {
    void edit(call('jobs.adoptDrives', { job: job.id }))
    onclose()
  }
</script>

<Confirm
  title="Use the drive that is there now?"
  message="From now on the job waits for whatever is at {listed(
    neededFolders(job),
  )} at this moment, and no longer for the drive it knew. Plug in the new drive first."
  confirmLabel="Use this drive"
  onconfirm={adopt}
  oncancel={onclose}
/>
