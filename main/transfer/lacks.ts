// What this machine lacks for the jobs of an import. It only looks at files: nothing is run and nothing is written.
import { stat } from 'node:fs/promises'
import { neededFolders, type JobInput } from '../../shared/job'
import { shortened } from '../../shared/words'
import { folderProblem } from '../actions/script/causes'
import { findProgram, programName } from '../actions/script/program'
import { settingOf } from '../actions/script/setting'
import { expandPath } from '../system/paths'

export interface Lacks {
  notes: string[]
  /** The drives and folders that the job waits for and that are not here now. */
  absentFolders: string[]
}

const AT_ONCE = 64

export async function findLacks(jobs: (JobInput | undefined)[]): Promise<Lacks[]> {
  const answers = new Map<string, Promise<unknown>>()
  const once = <Value>(key: unknown[], ask: () => Promise<Value>): Promise<Value> => {
    const text = key.join('\0')
    if (!answers.has(text)) answers.set(text, ask())
    return answers.get(text) as Promise<Value>
  }
  const exists = (path: string): Promise<boolean> =>
    once(['path', path], () => stat(expandPath(path)).then(Boolean, () => false))

  async function lacksOf(job: JobInput | undefined): Promise<Lacks> {
    const lacks: Lacks = { notes: [], absentFolders: [] }
    if (!job) return lacks
    const { action } = job
    if (action.kind === 'script') {
      const { cwd, shell } = action
      const path = action.env?.PATH
      const setting = await once(['setting', cwd, path], () => settingOf({ cwd, env: path ? { PATH: path } : {} }))
      const isFound = (name: string): Promise<unknown> =>
        once(['program', name, cwd, path], () => findProgram(name, setting))
      const problem = await once(['folder', cwd], () => folderProblem(setting.cwd))
      const program = programName(action.command.replace(/^\s*\$(?:HOME|\{HOME\})\//, '~/'))
      if (problem) lacks.notes.push(problem)
      if (shell && !(await isFound(shell))) lacks.notes.push(`The shell ${shell} was not found on this computer.`)
      if (program && !(await isFound(program)))
        lacks.notes.push(`The program ${shortened(program, 200)} was not found on this computer.`)
    }
    for (const source of action.kind === 'backup' ? action.sources : [])
      if (!(await exists(source))) lacks.notes.push(`The source ${source} was not found on this computer.`)
    for (const folder of neededFolders(job)) if (!(await exists(folder))) lacks.absentFolders.push(folder)
    return lacks
  }

  const found: Lacks[] = []
  for (let start = 0; start < jobs.length; start += AT_ONCE)
    found.push(...(await Promise.all(jobs.slice(start, start + AT_ONCE).map(lacksOf))))
  return found
}
