<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import { untrack } from 'svelte'
  import { t } from '../../../shared/messages/say'
  import Button from '../../ui/Button.svelte'
  import Fold from '../Fold.svelte'
  import { setForm } from '../form.svelte'
  import Preview from '../Preview.svelte'
  import { triggerEditor } from '../triggers/table'
  import type { Trigger } from './other-triggers.svelte'
  import ScheduleFields from './ScheduleFields.svelte'
  import ScheduleOptions from './ScheduleOptions.svelte'

  let { trigger, jobId, onremove }: { trigger: Trigger; jobId: string; onremove: () => void } = $props()

  const { form, when } = untrack(() => trigger)
  setForm(form)
</script>

<div class="stack" role="group" aria-label={t('Another trigger')}>
  <ScheduleFields {when} isOther />
  <Preview {when} {jobId} count={2} />
  <div class="ends">
    {#if triggerEditor(form.job.schedule).Fields}<Fold title={t('Options of this trigger')}>
        <ScheduleOptions {when} />
      </Fold>{/if}
    <Button size="small" icon={X} onclick={onremove}>{t('Remove this trigger')}</Button>
  </div>
</div>

<style>
  .ends :global(details) {
    border-top: 0;
    margin-top: -0.625rem;
  }
</style>
