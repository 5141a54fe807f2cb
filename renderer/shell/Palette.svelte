<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte'
  import ArchiveRestore from '@lucide/svelte/icons/archive-restore'
  import BellOff from '@lucide/svelte/icons/bell-off'
  import CirclePause from '@lucide/svelte/icons/circle-pause'
  import FileDown from '@lucide/svelte/icons/file-down'
  import FileUp from '@lucide/svelte/icons/file-up'
  import Keyboard from '@lucide/svelte/icons/keyboard'
  import Play from '@lucide/svelte/icons/play'
  import Plus from '@lucide/svelte/icons/plus'
  import Redo2 from '@lucide/svelte/icons/redo-2'
  import Smartphone from '@lucide/svelte/icons/smartphone'
  import Undo2 from '@lucide/svelte/icons/undo-2'
  import { actionKind } from '../../shared/action'
  import { say, t } from '../../shared/messages/say'
  import { searchable } from '../../shared/words'
  import { openDialog } from '../lib/dialogs.svelte'
  import { awaitsApproval, runNow } from '../lib/job-actions'
  import { live } from '../lib/live.svelte'
  import { KIND_LOOKS } from '../lib/looks'
  import { navigate } from '../lib/route.svelte'
  import { reverse } from '../lib/toasts.svelte'
  import Chooser, { type Choice } from '../ui/Chooser.svelte'
  import { getOnlyReminders } from './engine.svelte'
  import { viewLabel, VIEWS } from './views'

  let { onclose }: { onclose: () => void } = $props()

  const command = (label: string, icon: LucideIcon, run: () => unknown, hint?: string): Choice => ({
    id: label,
    label,
    icon,
    run,
    hint,
  })

  const onlyReminders = getOnlyReminders()
  const COMMANDS = [
    command(onlyReminders() ? t('New reminder') : t('New job'), Plus, () => openDialog('editor', {}), 'N'),
    ...VIEWS.map((view) =>
      command(say(viewLabel(view, onlyReminders())), view.icon, () => navigate(`#/${view.name}`), view.key),
    ),
    ...(onlyReminders() ? [] : [command(t('Pause scripts…'), CirclePause, () => openDialog('pause', {}))]),
    command(t('Quiet reminders…'), BellOff, () => openDialog('time', { request: { purpose: 'quiet' } })),
    command(t('Ring on my phone…'), Smartphone, () => openDialog('phone', {})),
    command(t('Import…'), FileDown, () => openDialog('import', {})),
    command(t('Export…'), FileUp, () => openDialog('export', {})),
    command(t('Restore from a backup…'), ArchiveRestore, () => openDialog('snapshots', {})),
    command(t('Undo the last change'), Undo2, () => reverse('undo')),
    command(t('Redo'), Redo2, () => reverse('redo')),
    command(t('Keyboard shortcuts'), Keyboard, () => openDialog('shortcuts', {}), '?'),
  ]

  let search = $state('')
  const words = $derived(search.trim())
  const found = live('jobs.list', () => (words ? { search: words, limit: 6 } : undefined))
  const jobs = $derived(found.value?.jobs ?? [])

  const choices = $derived<Choice[]>([
    ...COMMANDS.filter(({ label }) => searchable(label).includes(searchable(words))),
    ...jobs.map((job) => ({
      id: `edit ${job.id}`,
      label: job.name,
      hint: say(job.state.description),
      icon: KIND_LOOKS[job.action.kind].icon,
      run: () => openDialog('editor', { job }),
    })),
    ...jobs
      .filter((job) => actionKind(job.action).takesWorker && !awaitsApproval(job))
      .map((job) => ({
        id: `run ${job.id}`,
        label: t('Run {name} now', { name: job.name }),
        icon: Play,
        run: () => runNow(job.id),
      })),
  ])
</script>

<Chooser title={t('Go to a job or command')} bind:search {choices} loading={found.loading} {onclose} />
