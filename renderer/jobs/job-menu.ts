import ArchiveRestore from '@lucide/svelte/icons/archive-restore'
import Check from '@lucide/svelte/icons/check'
import CirclePause from '@lucide/svelte/icons/circle-pause'
import CirclePlay from '@lucide/svelte/icons/circle-play'
import CircleSlash from '@lucide/svelte/icons/circle-slash'
import CircleStop from '@lucide/svelte/icons/circle-stop'
import Copy from '@lucide/svelte/icons/copy'
import FileUp from '@lucide/svelte/icons/file-up'
import HardDrive from '@lucide/svelte/icons/hard-drive'
import History from '@lucide/svelte/icons/history'
import MoveRight from '@lucide/svelte/icons/move-right'
import Pencil from '@lucide/svelte/icons/pencil'
import Play from '@lucide/svelte/icons/play'
import Tag from '@lucide/svelte/icons/tag'
import Trash from '@lucide/svelte/icons/trash'
import Undo2 from '@lucide/svelte/icons/undo-2'
import { jobTraits, neededFolders } from '../../shared/job'
import { msg } from '../../shared/messages/text'
import type { JobView } from '../../shared/views'
import { call } from '../lib/api'
import { openDialog } from '../lib/dialogs.svelte'
import { awaitsApproval, duplicateJob, runNow } from '../lib/job-actions'
import { navigate, routeTo } from '../lib/route.svelte'
import { attempt, edit } from '../lib/toasts.svelte'
import type { MenuItem } from '../ui/Menu.svelte'

export function jobMenu(job: JobView): (MenuItem | false)[] {
  const { id, state } = job
  const jobs = [id]
  const isReminder = job.action.kind === 'reminder'
  const open = state.status === 'running' || (state.status === 'waiting' && !state.unanswered)
  const isUndated = isReminder && jobTraits(job).isUndated === true
  const paused = state.isPaused || state.status === 'paused' || state.pausedUntil !== undefined
  return [
    !awaitsApproval(job) && {
      label: isReminder ? msg('Remind me now') : msg('Run now'),
      icon: Play,
      run: () => runNow(id),
    },
    (isUndated || state.unanswered !== undefined) && {
      label: msg('Done'),
      icon: Check,
      run: () => edit(call('jobs.done', { job: id })),
    },
    isUndated && {
      label: msg('Set a time…'),
      icon: MoveRight,
      run: () => openDialog('time', { request: { purpose: 'remind', name: job.name, id } }),
    },
    open && { label: msg('Stop'), icon: CircleStop, run: () => attempt(call('jobs.stop', { job: id })) },
    state.next !== undefined && {
      label: msg('Skip next'),
      icon: CircleSlash,
      run: () => edit(call('jobs.skip', { job: id, due: state.next })),
    },
    state.next !== undefined &&
      isReminder &&
      !state.unanswered && {
        label: msg('Done already'),
        icon: Check,
        run: () => edit(call('jobs.done', { job: id, due: state.next })),
      },
    state.next !== undefined && {
      label: msg('Move next…'),
      icon: MoveRight,
      run: () => openDialog('time', { request: { purpose: 'move', name: job.name, id, due: state.next } }),
    },
    state.skipped.length > 0 && {
      label: msg('Unskip'),
      icon: Undo2,
      run: () => edit(call('jobs.unskip', { job: id, due: state.skipped[0]!.due })),
    },
    !!state.hasOwedChanges && {
      label: msg('Give up the changed files'),
      icon: CircleSlash,
      run: () => edit(call('jobs.dropChanges', { job: id })),
    },
    paused && { label: msg('Resume'), icon: CirclePlay, run: () => edit(call('jobs.resume', { jobs })) },
    job.enabled &&
      !paused &&
      !isUndated && { label: msg('Pause…'), icon: CirclePause, run: () => openDialog('pause', { jobs }) },
    {
      label: msg('History'),
      icon: History,
      separated: !awaitsApproval(job),
      run: () => navigate(routeTo('history', { job: id })),
    },
    job.action.kind === 'backup' && {
      label: msg('Snapshots…'),
      icon: ArchiveRestore,
      run: () => openDialog('snapshots', { target: id }),
    },
    job.enabled &&
      neededFolders(job).length > 0 && {
        label: msg('Use a new drive…'),
        icon: HardDrive,
        run: () => openDialog('adopt', { job }),
      },
    { label: msg('Edit…'), icon: Pencil, separated: true, run: () => openDialog('editor', { job }) },
    { label: msg('Duplicate…'), icon: Copy, run: () => duplicateJob(job) },
    { label: msg('Tag…'), icon: Tag, run: () => openDialog('tag', { jobs: [job] }) },
    { label: msg('Export…'), icon: FileUp, run: () => openDialog('export', { jobs }) },
    {
      label: msg('Delete'),
      icon: Trash,
      danger: true,
      separated: true,
      run: () => edit(call('jobs.remove', { jobs })),
    },
  ]
}
