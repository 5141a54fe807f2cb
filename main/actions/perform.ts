import type { Action } from '../../shared/action'
import type { DriveMark } from '../../shared/backups'
import type { Text } from '../../shared/messages/text'
import type { Run } from '../../shared/run'
import type { Perform } from './action'
import { performBackup } from './backup/backup'
import { findDrive } from './drive'
import { performReminder } from './reminder/reminder'
import { endOrphans, hasOrphans } from './script/orphans'
import { passesCheck, performCommand, performScript, resolveProgram, warmUpScripts } from './script/script'

/** How one kind of action is carried out. */
interface ActionRunner {
  perform: Perform
  /** Does ahead of time what the first run of this kind would wait for. */
  prepare?(): Promise<void>
  /** The file that a test run will start. */
  programOf?(action: Action): Promise<string | undefined>
}

/** All that the engine does to the world outside, besides notifying. */
export interface Actions {
  runners: Record<Action['kind'], ActionRunner>
  performCommand: typeof performCommand
  passesCheck: typeof passesCheck
  findDrive(path: string, mark: DriveMark): Promise<{ drive?: unknown; absence?: { need: Text; state: Text } }>
  hasOrphans(run: Run): Promise<boolean>
  endOrphans(run: Run): Promise<void>
}

export const realActions: Actions = {
  runners: {
    script: { perform: performScript, prepare: warmUpScripts, programOf: resolveProgram },
    reminder: { perform: performReminder },
    backup: { perform: performBackup },
  },
  performCommand,
  passesCheck,
  findDrive,
  hasOrphans,
  endOrphans,
}
