// What the user can do to a job, from whichever view shows it.
import { actionKind } from '../../shared/action'
import { t } from '../../shared/messages/say'
import { msg, type Text } from '../../shared/messages/text'
import { isOpen, type Run } from '../../shared/run'
import type { JobView } from '../../shared/views'
import { call, coalesced, onChange } from './api'
import { openDialog } from './dialogs.svelte'
import { attempt, edit, toast, toasts } from './toasts.svelte'

/** `sought` is the search that found the run. */
export function openRun({ jobId, id }: Pick<Run, 'jobId' | 'id'>, sought?: string): void {
  openDialog('run', { jobId, runId: id, sought })
}

export async function editJob(jobId: string): Promise<void> {
  const job = await attempt(call('jobs.get', { job: jobId }))
  if (job) openDialog(job.state.calendar === undefined ? 'editor' : 'event', { job })
}

/** The copy gets no ping, since its successes would hide the original's silence from the monitor. */
export function duplicateJob({ id, state: _state, enabled: _enabled, ping: _ping, ...job }: JobView): void {
  openDialog('editor', { draft: { ...job, name: t('{name} copy', { name: job.name }) }, copyOf: id })
}

function progressOf({ jobName: name, outcome, reason }: Run): Text {
  return outcome === 'running' ? msg('Started {name}', { name }) : msg('{name}: {reason}', { name, reason })
}

/** Asks first if the run would pass over a condition. */
export async function runNow(jobId: string): Promise<void> {
  const needs = await attempt(call('jobs.passedOver', { job: jobId }))
  if (needs?.length) openDialog('runAnyway', { jobId, needs })
  else if (needs) await startRun(jobId)
}

/** Its message follows the run for as long as the message is shown. */
export async function startRun(jobId: string): Promise<void> {
  const run = (await attempt(call('jobs.run', { job: jobId })))?.runs[0]
  if (!run) return
  const action = actionKind(run).takesWorker ? { label: msg('Show'), run: () => openRun(run) } : undefined
  const shown = toast(progressOf(run), { action })
  const refresh = coalesced(async () => {
    const latest = await call('runs.get', { jobId, runId: run.id }).catch(() => undefined)
    if (latest) shown.message = progressOf(latest)
    if (toasts.current !== shown || !latest || !isOpen(latest.outcome)) stop()
  })
  const stop = onChange(['runs'], refresh)
  refresh()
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
