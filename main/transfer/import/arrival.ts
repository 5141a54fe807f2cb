// How a planned job arrives: under which name, whether it is enabled, and what the user must be told first.
import { actionKind } from '../../../shared/action'
import { revealed } from '../../../shared/import-words'
import { knownDrives, type JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { PING_SECRET, unsetSecrets, withStoredSecrets } from '../../../shared/secrets'
import { isAboutSchedule, type FieldChange, type ImportItem } from '../../../shared/transfer'
import type { ScheduleStarts } from '../../schedule/timetable'
import type { StoredJob } from '../../store/catalog/stored-job'
import { isElsewhere, whereItRuns } from '../../system/host'
import { LEFT_OUT, leftOutCount, masked } from '../inline-secrets'
import { isMeantToRun } from '../installation'
import { textsOf } from '../job-texts'
import { importedName } from './exclusion-sets'
import type { Missing } from './missing'
import type { PlannedJob } from './planned-job'

export interface JobToSave {
  job: JobInput
  unapproved: boolean
  /** Where its intervals and counts began. */
  starts?: ScheduleStarts
  /** The id of the job whose secrets it shares. */
  copyOf?: string
  sources?: string[]
}

export interface Arrival {
  /** Absent when the import leaves things as they are. */
  save?: JobToSave
  approval: ImportItem['approval']
  notes: Text[]
}

interface ArrivalOptions {
  approve: boolean
  /** The names of all jobs, here and in the import. A copy's name is added. */
  takenNames: Set<string>
}

/** Approval is of what a job does, and not of what it is called or when it runs. A changed date set has no field's path. */
function keepsApproval(change: FieldChange): boolean {
  const { field } = change
  return typeof field !== 'string' || field === 'name' || field === 'tags' || isAboutSchedule(change)
}

function nameOfCopy(name: string, takenNames: Set<string>): string {
  let attempt = 1
  while (takenNames.has(importedName(name, attempt))) attempt++
  takenNames.add(importedName(name, attempt))
  return importedName(name, attempt)
}

function whyDisabled({ file }: PlannedJob, replaced: StoredJob | undefined): Text {
  if (replaced) return msg('It is disabled here, and stays so.')
  return file.isSwitchedOff
    ? msg('The original is switched off, so it stays disabled.')
    : msg('It is disabled in the file.')
}

/** Whatever keeps the user from seeing all that they approve. */
function notesOnCommands(job: JobInput): Text[] {
  return [
    textsOf(job).some(({ text, role }) => role === 'command' && revealed(text) !== text) &&
      msg('The command holds an invisible character, such as a no-break space, which a shell takes for a letter.'),
    masked(job).inline.some((secret) => /[;&|<>`]|\$\(/.test(secret)) &&
      msg('A secret that is hidden here holds signs that a shell could run. Read it in the file before you approve.'),
  ].filter((note) => note !== false)
}

function noteOnDrive(folder: string, { absentFolders }: Missing): Text {
  return absentFolders.includes(folder)
    ? msg(
        'The drive or folder {folder} is unknown here and was not found. The job can be approved once it is connected.',
        { folder },
      )
    : msg('The drive or folder {folder} is unknown here. Approving the job marks it as the right one.', { folder })
}

export function arrivalOf(
  planned: PlannedJob & { job: JobInput },
  missing: Missing,
  { approve, takenNames }: ArrivalOptions,
): Arrival {
  const { match, changes, choice } = planned
  const differs = changes.length > 0
  const isCopy = differs && choice === 'both'
  const replaced = isCopy ? undefined : match
  const isHarmless = replaced !== undefined && changes.every(keepsApproval)

  let { job } = planned
  // The stored spelling of each path stays, and with it the drive that the path is known by.
  const { name, tags, schedule, also } = job
  if (isHarmless) job = { ...replaced.job, name, tags, ...(changesSchedule(planned) && { schedule, also }) }
  if (isCopy) job = { ...job, id: undefined, name: nameOfCopy(name, takenNames) }

  // A job that was switched off here stays off, whatever the file says.
  const isWanted = replaced ? isMeantToRun(replaced) : job.enabled !== false
  const newFolders = (isElsewhere(job) ? [] : knownDrives(job)).filter((folder) => !replaced?.drives?.[folder])
  // Approving marks a job's drives, which writes to them, also for a reminder that waits for one.
  const needsApproval =
    (actionKind(job.action).needsApproval && (!isHarmless || replaced.unapproved === true)) || newFolders.length > 0
  const isIncomplete = leftOutCount(job) > 0
  const canBeApproved = !isIncomplete && !newFolders.some((folder) => missing.absentFolders.includes(folder))
  const unapproved = needsApproval && !(approve && canBeApproved)

  const notes = [
    ...missing.notes,
    ...newFolders.map((folder) => noteOnDrive(folder, missing)),
    ...unsetSecrets(withStoredSecrets(job.action, match?.job.action), match?.secrets).map((name) =>
      msg("The secret {name} is not set. Give it a value in the job's editor.", { name }),
    ),
    ...notesOnCommands(job),
  ]
  if (isElsewhere(job)) notes.push(whereItRuns(job))
  else if (job.ping === null && !match?.secrets?.[PING_SECRET])
    notes.push(msg("The address to ping is not set. Give it in the job's editor."))
  if (isIncomplete)
    notes.push(msg("The file lacks a secret. Replace {mark} in the job's editor, then approve it.", { mark: LEFT_OUT }))
  if (!isWanted && (!replaced || differs)) notes.push(whyDisabled(planned, replaced))

  const approval = !needsApproval ? undefined : unapproved ? 'needed' : 'given'
  if (choice === 'keep' || (replaced && !differs && approval !== 'given')) return { approval, notes }
  const starts = replaced && !changesSchedule(planned) ? undefined : planned.item.progress
  const copyOf = isCopy ? match?.job.id : undefined
  return { save: { job: { ...job, enabled: isWanted }, unapproved, starts, copyOf }, approval, notes }
}

export function changesSchedule({ changes }: PlannedJob): boolean {
  return changes.some(isAboutSchedule)
}
