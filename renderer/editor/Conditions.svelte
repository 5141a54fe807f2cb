<script lang="ts">
  import { isForServer } from '../../shared/job'
  import { t } from '../../shared/messages/say'
  import { live } from '../lib/live.svelte'
  import Columns from './Columns.svelte'
  import Fold from './Fold.svelte'
  import { getForm } from './form.svelte'
  import Options from './Options.svelte'

  const form = getForm()
  const measurable = live('conditions.measurable', () => ({}), [])
  /** Saving gives such a job the condition, unless it is switched off here. */
  const sparesData = $derived(form.secretsOf === undefined && isForServer(form.job))
  const own = $derived({
    'conditions.unmetered': measurable.value?.unmetered ? { fallback: sparesData || undefined } : false,
    'conditions.wifi': measurable.value?.wifi ? {} : false,
  } as const)
</script>

<Fold title={t('Conditions')}>
  <p class="muted small">{t('A run waits until all of these hold, and then runs once.')}</p>
  <Columns><Options of="conditions" {own} /></Columns>
</Fold>
