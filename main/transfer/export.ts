// An export in any format. The secrets are taken out here, so that no writer can let one through.
import { actionKind } from '../../shared/action'
import type { Job } from '../../shared/job'
import { list, msg, type Text } from '../../shared/messages/text'
import { variablesOf } from '../../shared/secrets'
import type { ExportFormat, ExportReport } from '../../shared/transfer'
import { isPausedAt, setsOf } from '../store/catalog/stored-job'
import { FORMATS } from './formats'
import { leftOutCount, masked } from './inline-secrets'
import { isMeantToRun, scheduleContextOf, type Installation } from './installation'

function notesOnSecrets(jobs: Job[]): Text[] {
  const variables = jobs.flatMap(({ action }) => Object.entries(variablesOf(action).env ?? {}))
  const inClear = [...new Set(variables.filter(([, value]) => value !== null).map(([name]) => name))].sort()
  const count = variables.filter(([, value]) => value === null).length
  return [
    inClear.length > 0 &&
      msg('Written in clear: {names}. If one of these variables is a secret, mark it so and export again.', {
        names: list(inClear),
      }),
    count > 0 && msg('Left out: {count, plural, one {# secret value} other {# secret values}}.', { count }),
    ...jobs
      .filter((job) => leftOutCount(job) > 0)
      .map(({ name }) =>
        msg('"{name}": a secret that is typed into it is left out. Keep such a value in a secret variable.', { name }),
      ),
  ].filter((note) => note !== false)
}

function notesOnPauses(written: Job[], { jobs, scriptsPause, nowMs }: Installation): Text[] {
  const paused = new Set(jobs.filter(({ pause }) => isPausedAt(pause, nowMs)).map(({ job }) => job.id))
  const enabled = written.filter((job) => job.enabled)
  const notes = enabled
    .filter(({ id }) => paused.has(id))
    .map(({ name }) => msg('"{name}" is paused here. The pause is not exported, so the copy will run.', { name }))
  if (isPausedAt(scriptsPause, nowMs) && enabled.some(({ action }) => actionKind(action).takesWorker))
    notes.push(msg('Scripts and backups are paused here. That pause is not exported.'))
  return notes
}

/** `chosen` holds the ids of the jobs to write, and `isAll` says that the user has not narrowed them. */
export function exportJobs(
  input: Installation & { format: ExportFormat; chosen: string[]; isAll: boolean },
): ExportReport {
  const { writer } = FORMATS[input.format]
  const stored = new Map(input.jobs.map((each) => [each.job.id, each]))
  const nameCounts = new Map<string, number>()
  for (const { job } of input.jobs) nameCounts.set(job.name, (nameCounts.get(job.name) ?? 0) + 1)
  const nameOf = (id: string): string | undefined => {
    const job = stored.get(id)?.job
    return job && masked(job).job.name
  }
  const chosen = input.chosen.flatMap((id) => stored.get(id) ?? [])
  const usedSets = new Set(chosen.flatMap(({ job }) => setsOf(job)))
  const calendars = input.calendars
    .filter(({ name, holidays }) => input.isAll || (holidays && usedSets.has(name)))
    .map(({ name, warnBefore, holidays }) => ({ name, warnBefore, holidays }))
  const {
    text,
    jobs,
    calendarCount = 0,
    notes,
  } = writer.write({
    ...input,
    calendars,
    jobs: chosen.map((each) => ({
      ...masked(each.job).job,
      enabled: writer.isApprovedOnImport ? isMeantToRun(each) : each.job.enabled,
    })),
    contextOf: ({ id }) => scheduleContextOf(stored.get(id)!, input),
    nameOf,
    referenceTo(id) {
      const name = nameOf(id) ?? ''
      return nameCounts.get(name) === 1 && !stored.has(name) ? name : id
    },
  })
  return {
    text,
    count: jobs.length + calendarCount,
    notes: [...notesOnSecrets(jobs), ...notesOnPauses(jobs, input), ...notes],
  }
}
