import { homedir } from 'node:os'
import type { TRANSFER_CALLS } from '../../shared/api/transfer'
import { msg } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import { DEFAULT_EXPORT_FORMAT } from '../../shared/transfer'
import { installedCrontab } from '../transfer/crontab/installed'
import { runTask } from '../transfer/run-task'
import type { Handlers } from './context'
import { importJobs, installationOf, previewImport } from './import-jobs'
import { findJobs } from './jobs/jobs'

export const transferHandlers: Handlers<keyof typeof TRANSFER_CALLS> = {
  'transfer.preview': previewImport,
  'transfer.import': importJobs,

  async 'transfer.export'(context, { jobs, tag, format = DEFAULT_EXPORT_FORMAT }) {
    const named = jobs && new Set(findJobs(context, jobs).map(({ job }) => job.id))
    const installation = await installationOf(context)
    const found = installation.jobs.filter(
      ({ job, finishedAt }) => (named?.has(job.id) ?? !finishedAt) && (tag === undefined || job.tags?.includes(tag)),
    )
    if (tag !== undefined && found.length === 0)
      throw new InvalidInput(
        named ? msg('None of these jobs has the tag "{tag}".', { tag }) : msg('No job has the tag "{tag}".', { tag }),
        'tag',
      )
    const chosen = found.map(({ job }) => job.id)
    const isAll = !named && tag === undefined
    return runTask('exportJobs', { ...installation, format, chosen, isAll }, context.closing)
  },

  'transfer.readCrontab': async () => ({ base64: (await installedCrontab()).toString('base64') }),

  'transfer.find': ({ closing }, { format }) => runTask('findJobs', { home: homedir(), format }, closing),

  'transfer.readHolidays': ({ platform, clock, closing }, { base64 }) =>
    runTask('readHolidays', { base64, zone: platform.zone(), nowMs: clock.wallMs() }, closing),
}
