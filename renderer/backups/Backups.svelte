<!-- Answers "am I safe?" for each backup job, also while its drives are unplugged. -->
<script lang="ts">
  import ArchiveRestore from '@lucide/svelte/icons/archive-restore'
  import HardDrive from '@lucide/svelte/icons/hard-drive'
  import Plus from '@lucide/svelte/icons/plus'
  import { untrack } from 'svelte'
  import { SECOND_MS } from '../../shared/duration'
  import { t } from '../../shared/messages/say'
  import { ACTION_EDITORS } from '../editor/actions/table'
  import { openDialog } from '../lib/dialogs.svelte'
  import { live } from '../lib/live.svelte'
  import { navigate, route, routeTo } from '../lib/route.svelte'
  import { getSettings } from '../lib/settings'
  import Page from '../shell/Page.svelte'
  import Button from '../ui/Button.svelte'
  import Empty from '../ui/Empty.svelte'
  import BackupCard from './BackupCard.svelte'

  const LOOK_EVERY_MS = 10 * SECOND_MS

  const statuses = live('backups.status', () => ({}), ['jobs', 'runs', 'inbox'])

  // Nothing announces that a drive was plugged in.
  $effect(() => {
    const timer = setInterval(() => document.hidden || statuses.refresh(), LOOK_EVERY_MS)
    return () => clearInterval(timer)
  })

  // An alert links to a job's snapshots, which open over this view.
  $effect(() => {
    const [target, snapshot] = [route.params.get('job'), route.params.get('snapshot') ?? undefined]
    if (target)
      untrack(() => {
        openDialog('snapshots', { target, snapshot })
        navigate(routeTo('backups'), true)
      })
  })

  const settings = getSettings()
  const add = (): void => openDialog('editor', { draft: { action: ACTION_EDITORS.backup.blank(settings()) } })
</script>

{#snippet buttons()}
  <Button icon={ArchiveRestore} onclick={() => openDialog('snapshots', {})}>{t('Restore from a drive…')}</Button>
  <Button icon={Plus} variant={statuses.value?.length ? 'secondary' : 'primary'} onclick={add}>
    {t('New backup')}
  </Button>
{/snippet}

<Page
  title={t('Backups')}
  busy={statuses.loading}
  problem={statuses.problem}
  actions={statuses.value?.length ? buttons : undefined}
>
  {#each statuses.value ?? [] as status (status.jobId)}
    <BackupCard {status} />
  {:else}
    {#if statuses.value}
      <Empty
        icon={HardDrive}
        title={t('Nothing is backed up yet')}
        message={t('Choose folders and a drive. On a new computer, the drive alone is enough to get your files back.')}
      >
        {@render buttons()}
      </Empty>
    {/if}
  {/each}
</Page>
