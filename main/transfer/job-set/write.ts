import { JOB_SET_VERSION, jobSetSchema } from '../../../shared/job'
import type { ExportReport } from '../../../shared/transfer'
import { validate } from '../../../shared/validate'
import { counted } from '../../../shared/words'
import { setsUsedBy } from '../exclusion-sets'
import { secretNames, type Selection } from '../writing'
import { spellsOut, withPortablePaths } from './home'

export function writeJobSet({ jobs, exclusionSets, home, nameOf }: Selection): ExportReport {
  const used = new Set(jobs.flatMap(setsUsedBy))
  const sets = exclusionSets.filter(({ name }) => used.has(name)).sort((a, b) => (a.name < b.name ? -1 : 1))
  // Validating puts every key in the schema's order, however the job was made.
  const set = validate(jobSetSchema, {
    tickwheel: JOB_SET_VERSION,
    home: jobs.some(spellsOut(home)) ? home : undefined,
    exclusionSets: sets.length > 0 ? sets : undefined,
    jobs: jobs.map((job) => withPortablePaths(job, home)),
  })

  const ids = new Set(jobs.map((job) => job.id))
  const notes = jobs.flatMap(({ name, schedule }) =>
    schedule.kind === 'after' && !ids.has(schedule.job)
      ? [`"${name}" runs after "${nameOf(schedule.job) ?? schedule.job}", which is not in this export.`]
      : [],
  )
  const secretCount = jobs.flatMap(secretNames).length
  if (secretCount > 0) notes.push(`Left out: ${counted(secretCount, 'secret value')}.`)
  return { text: `${JSON.stringify(set, undefined, 2)}\n`, count: jobs.length, notes }
}
