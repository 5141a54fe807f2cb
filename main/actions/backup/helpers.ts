import { HelperPool } from '../../system/helper-process'
import type { BackupFunctions } from './backup.helper'

/**
 * Drive checks and engines share these, so that the process that finds a drive goes on to do the backup. A folder's path
 * is the key of the checks on it, which must never wait for an engine.
 *
 * They have no heap limit of their own: given one, Node compiles its own modules anew, in every thread.
 */
export const helpers = new HelperPool<BackupFunctions>('backup')
