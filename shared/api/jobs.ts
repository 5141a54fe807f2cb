import * as v from 'valibot'
import { optional, strictObject as object } from 'valibot'
import * as field from '../fields'
import { jobSchema, type JobInput } from '../job'
import { LANGUAGES, type LanguageName } from '../messages/languages'
import type * as view from '../views'
import { call, job, jobs, nothing, overwrite, page, preview, search } from './call'

export const JOB_CALLS = {
  /**
   * Reverses the change with that `id`, or else the newest change to the jobs or answer to the inbox. Reversing its answer is redo. A newer
   * change to the same field is a conflict, unless `overwrite` is set.
   */
  undo: call('edit', object({ id: optional(field.id), overwrite }))<view.Change>(),
  'jobs.list': call(
    'read',
    object({
      search,
      tag: optional(field.name),
      /** Only enabled jobs that an event starts. */
      startedBy: optional(v.literal('event')),
      /** Only jobs that are failing or overdue. */
      troubled: optional(v.boolean()),
      /** The one-off reminders that have been answered, in place of all other jobs. */
      finished: optional(v.boolean()),
      sort: optional(v.picklist(['name', 'next', 'created'])),
      /** Whose order of names it is, where the caller speaks another language than the engine. */
      language: optional(v.picklist(Object.keys(LANGUAGES) as LanguageName[])),
      ...page,
    }),
  )<{ jobs: view.JobView[]; total: number; tags: string[] }>(),
  'jobs.get': call('read', object({ job }))<view.JobView>(),
  /**
   * Creates the job, or replaces the one with its id. With `opened`, the job as an editor was given it, only what
   * differs from that is changed, and `openedSecrets` are the `secretVersions` that came with it. `copyOf` lends
   * its secret values to a duplicate.
   */
  'jobs.save': call(
    'edit',
    object({
      job: jobSchema,
      opened: optional(jobSchema),
      openedSecrets: optional(v.record(v.string(), v.string())),
      overwrite,
      copyOf: optional(job),
      dryRun: optional(v.boolean()),
      ...preview,
    }),
  )<view.Change & { job: view.JobView; next: number[] }>(),
  /** The words of a script's command that look like passwords, and the job with them `moved` to variables or `marked` as none. */
  'jobs.typedSecrets': call('read', object({ name: v.string(), action: jobSchema.entries.action }))<{
    words: string[]
    moved?: Pick<JobInput, 'name' | 'action'>
    marked?: Pick<JobInput, 'name' | 'action'>
  }>(),
  'jobs.remove': call('edit', object({ jobs }))<view.Change>(),
  /** Enabling is also approving. */
  'jobs.enable': call('edit', object({ jobs, enabled: v.boolean() }))<view.Change>(),
  'jobs.tag': call(
    'edit',
    object({ jobs, add: optional(v.union([field.name, field.list(field.name)])), remove: optional(field.name) }),
  )<view.Change>(),
  /** With no `jobs`: all scripts and backups. With no `until`: until resumed. */
  'jobs.pause': call('edit', object({ jobs: optional(jobs), until: optional(field.instant) }))<view.Change>(),
  'jobs.resume': call('edit', object({ jobs: optional(jobs) }))<view.Change>(),
  /** Strikes out the slot at `due`, or else the next one. */
  'jobs.skip': call('edit', object({ job, due: optional(field.instant) }))<view.Change>(),
  'jobs.unskip': call('edit', object({ job, due: field.instant }))<view.Change>(),
  /** The daily copies of the job list, newest first. Each is the list as it was before that day's first edit. */
  'copies.list': call('read', nothing)<{ date: string; jobCount: number }[]>(),
  'copies.preview': call('read', object({ date: field.name }))<view.CopyPreview>(),
  'copies.restore': call('edit', object({ date: field.name }))<view.Change>(),
}
