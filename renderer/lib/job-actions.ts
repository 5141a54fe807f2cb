// What the user can do to a job, from whichever view shows it.
import type { Run } from '../../shared/run'
import type { JobView } from '../../shared/views'
import { call } from './api'
import { openDialog } from './dialogs.svelte'
import { attempt, edit, toast } from './toasts.svelte'

export function openRun({ jobId, id }: Pick<Run, 'jobId' | 'id'>): void {
  openDialog('run', { jobId, runId: id })
}

export async function editJob(jobId: string): Promise<void> {
  const job = await attempt(call('jobs.get', { job: jobId }))
  if (job) openDialog('editor', { job })
}

export function duplicateJob({ id, state: _state, enabled: _enabled, ...job }: JobView): void {
  openDialog('editor', { draft: { ...job, name: `${job.name} copy` }, copyOf: id })
}

export async function runNow(jobId: string): Promise<void> {
  const run = (await attempt(call('jobs.run', { job: jobId })))?.runs[0]
  if (!run) return
  const held = run.outcome === 'waiting' || run.outcome === 'skipped'
  toast(held ? `${run.jobName}: ${run.reason}` : `Started ${run.jobName}`, {
    action: run.kind === 'reminder' ? undefined : { label: 'Show', run: () => openRun(run) },
  })
}

export function stopRun({ jobId, id }: Pick<Run, 'jobId' | 'id'>): void {
  void attempt(call('runs.stop', { jobId, runId: id }))
}

export function idsOf(jobs: JobView[]): string[] {
  return jobs.map((job) => job.id)
}

export function awaitsApproval(job: JobView): boolean {
  return job.state.status === 'needs-approval'
}

/** Enabling an imported job approves it, so that is done only after showing what it would run. */
export function setEnabled(jobs: JobView[], enabled: boolean): void {
  if (enabled && jobs.some(awaitsApproval)) openDialog('approve', { jobs })
  else void edit(call('jobs.enable', { jobs: idsOf(jobs), enabled }))
}
