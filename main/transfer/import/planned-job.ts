import type { JobInput } from '../../../shared/job'
import type { Text } from '../../../shared/messages/text'
import type { FieldChange, ImportChoice, ImportFile } from '../../../shared/transfer'
import type { Timetable } from '../../schedule/timetable'
import type { StoredJob } from '../../store/catalog/stored-job'
import type { FileItem } from '../reader'

/** One item of a file, and what it is to the jobs that exist. */
export interface PlannedJob {
  item: FileItem
  file: ImportFile
  choice: ImportChoice
  /** The job here that it stands for. */
  match?: StoredJob
  /** With no match: a job here that it resembles, and leaves alone. */
  similar?: StoredJob
  /** As it would be saved, with any secrets that the file holds. Absent when the item is invalid. */
  job?: JobInput
  timetable?: Timetable
  changes: FieldChange[]
  notes: Text[]
}
