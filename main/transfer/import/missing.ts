// What this computer lacks for the jobs of an import. It only looks at files: nothing is run and nothing is written.
import { stat } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { actionKind, type ActionOf } from '../../../shared/action'
import { SECOND_MS } from '../../../shared/duration'
import { knownDrives, schedulesOf, type JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { traitsOf } from '../../../shared/schedule'
import { shortened } from '../../../shared/words'
import { folderProblem } from '../../actions/script/causes'
import { findProgram, programName } from '../../actions/script/program'
import { settingOf } from '../../actions/script/setting'
import { isElsewhere } from '../../system/host'
import { expandPath } from '../../system/paths'
import type { PlannedJob } from './planned-job'

export interface Missing {
  notes: Text[]
  /** The drives and folders that the job waits for and that are not here now. */
  absentFolders: string[]
}

const JOBS_AT_ONCE = 64
/** Longer than the login shell may take to say what PATH is. */
const ANSWER_LIMIT_MS = 15 * SECOND_MS
const UNCHECKED = msg('A drive or share does not answer, so its programs and folders were not looked for.')

/** Asks the file system each question once, however many jobs have it. */
class Lookups {
  private readonly answers = new Map<string, Promise<unknown>>()

  exists(path: string): Promise<boolean> {
    return this.once(['path', path], () => stat(expandPath(path)).then(Boolean, () => false))
  }

  folderProblem(path: string): Promise<Text | undefined> {
    return this.once(['folder', path], () => folderProblem(expandPath(path)))
  }

  async hasProgram(name: string, { cwd, env }: ActionOf<'script'>): Promise<boolean> {
    const path = env?.PATH
    const setting = await this.once(['setting', cwd, path], () => settingOf({ cwd, env: path ? { PATH: path } : {} }))
    return (await this.once(['program', name, cwd, path], () => findProgram(name, setting))) !== undefined
  }

  private once<Value>(question: unknown[], ask: () => Promise<Value>): Promise<Value> {
    const key = question.join('\0')
    if (!this.answers.has(key)) this.answers.set(key, ask())
    return this.answers.get(key) as Promise<Value>
  }
}

async function missingFor({ job, item }: PlannedJob, lookups: Lookups): Promise<Missing> {
  const notes: Text[] = []
  const absentFolders: string[] = []
  if (!job || isElsewhere(job)) return { notes, absentFolders }
  const { action } = job
  for (const { path, is } of actionKind(action).paths(action)) {
    const problem = is === 'folder' && (await lookups.folderProblem(path))
    if (problem) notes.push(problem)
    if (is === 'file-or-folder' && job.runBefore === undefined && !(await lookups.exists(path)))
      notes.push(msg('The source {path} was not found on this computer.', { path }))
  }
  if ('command' in action) {
    const { shell } = action
    const programs = item.programs ?? [programName(action.command.replace(/^\s*\$(?:HOME|\{HOME\})\//, '~/'))]
    if (shell && !(await lookups.hasProgram(shell, action)))
      notes.push(msg('The shell {shell} was not found on this computer.', { shell }))
    for (const program of new Set(programs))
      if (program && !(await lookups.hasProgram(program, action)))
        notes.push(msg('The program {program} was not found on this computer.', { program: shortened(program, 200) }))
  }
  const drives = knownDrives(job)
  for (const folder of drives) if (!(await lookups.exists(folder))) absentFolders.push(folder)
  for (const path of schedulesOf(job).flatMap((schedule) => traitsOf(schedule).folders ?? []))
    if (!drives.includes(path) && !(await lookups.exists(path)))
      notes.push(msg('The watched path {path} was not found on this computer.', { path }))
  return { notes, absentFolders }
}

/** Once a path hangs, the jobs that are still to be checked are given up: the stuck calls leave no thread to ask with. */
export async function findMissing(plan: PlannedJob[]): Promise<Map<PlannedJob, Missing>> {
  const lookups = new Lookups()
  const found = new Map<PlannedJob, Missing>()
  for (let start = 0; start < plan.length; start += JOBS_AT_ONCE) {
    const batch = plan.slice(start, start + JOBS_AT_ONCE)
    const checked = Promise.all(batch.map(async (planned) => found.set(planned, await missingFor(planned, lookups))))
    const isInTime = await Promise.race([checked, sleep(ANSWER_LIMIT_MS, false, { ref: false })])
    if (!isInTime) break
  }
  return found
}

/** For a job that was given up. */
export function unchecked(job: JobInput): Missing {
  return { notes: [UNCHECKED], absentFolders: knownDrives(job) }
}
