import { homedir } from 'node:os'
import type { Job } from '../../shared/job'
import { InvalidInput } from '../../shared/problem'
import { withoutSecrets } from '../../shared/secrets'
import type { ExportFormat, ExportReport } from '../../shared/transfer'
import { isMeantToRun } from '../transfer/arrival'
import type { Selection } from '../transfer/writing'
import type { Handlers } from './context'
import { matchingJobs } from './job-view'

const WRITERS: Record<ExportFormat, () => Promise<(selection: Selection) => ExportReport>> = {
  tickwheel: async () => (await import('../transfer/job-set/write')).writeJobSet,
  crontab: async () => (await import('../transfer/crontab/write')).writeCrontab,
  ical: async () => (await import('../transfer/ical/write')).writeCalendar,
}

export const transferHandlers: Handlers<
  'transfer.preview' | 'transfer.import' | 'transfer.export' | 'transfer.readCrontab'
> = {
  'transfer.preview': async (context, request) =>
    (await import('./import-jobs')).importJobs(context, request, { isPreview: true }),

  'transfer.import': async (context, request) =>
    (await import('./import-jobs')).importJobs(context, request, { isPreview: false }),

  async 'transfer.export'(context, { jobs, tag, format = 'tickwheel' }) {
    const write = await WRITERS[format]()
    const { catalog } = context
    const named = jobs && new Set(jobs.map((job) => catalog.find(job)))
    const chosen = matchingJobs(context, { tag }).filter((stored) => named?.has(stored) ?? true)
    if (tag !== undefined && chosen.length === 0)
      throw new InvalidInput(`${named ? 'None of these jobs has' : 'No job has'} the tag "${tag}".`, 'tag')

    const zone = context.platform.zone()
    const { exclusionSets } = catalog
    return write({
      jobs: chosen.map((stored): Job => ({
        ...stored.job,
        // Approval belongs to this machine, and the next import asks for it again. Cron would never ask.
        enabled: format === 'tickwheel' ? isMeantToRun(stored) : stored.job.enabled,
        action: withoutSecrets(stored.job.action),
      })),
      exclusionSets,
      home: homedir(),
      nowMs: context.clock.wallMs(),
      contextOf: ({ id }) => ({ zone, anchorMs: catalog.find(id).anchorAt, seed: id, exclusionSets }),
      nameOf: (id) => catalog.jobs.get(id)?.job.name,
    })
  },

  async 'transfer.readCrontab'() {
    const { installedCrontab } = await import('../transfer/crontab/installed')
    return { base64: (await installedCrontab()).toString('base64') }
  },
}
