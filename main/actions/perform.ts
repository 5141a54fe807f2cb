import type { Action } from '../../shared/action'
import type { DriveMark } from '../../shared/backups'
import type { Job } from '../../shared/job'
import type { Run } from '../../shared/run'
import type { Perform } from './action'

/** All that the engine does to the world outside, besides notifying. */
export interface Actions {
  perform: Perform
  /** Loads ahead what a run of this kind will need, so that a due run does not wait for it. */
  prepare(kind: Action['kind']): Promise<void>
  passesCheck(command: string, job: Job): Promise<boolean>
  isDrivePresent(path: string, mark: DriveMark): Promise<boolean>
  hasSurvivors(run: Run): Promise<boolean>
  endSurvivors(run: Run): Promise<void>
}

export const perform: Perform = async (request) =>
  request.job.action.kind === 'backup'
    ? (await import('./backup/backup')).performBackup(request)
    : (await import('./script/script')).performScript(request)

export const realActions: Actions = {
  perform,
  prepare: async (kind) => {
    if (kind === 'script') await (await import('./script/script')).warmUpScripts()
  },
  passesCheck: async (command, job) => (await import('./script/script')).passesCheck(command, job),
  isDrivePresent: async (path, mark) => (await import('./drive')).isDrivePresent(path, mark),
  hasSurvivors: async (run) => (await import('./script/survivors')).hasSurvivors(run),
  endSurvivors: async (run) => (await import('./script/survivors')).endSurvivors(run),
}
