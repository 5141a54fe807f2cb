// The slow half of each transfer call. These functions read users' files and folders, so they run in a helper process.
// Each takes plain data, returns plain data and stores nothing.
import { exportJobs } from './export'
import { findJobs } from './find'
import { readHolidays } from './ical/holidays'
import { readFeed } from './ical/subscription'
import { prepareImport } from './import/prepare'

export const TASKS = { prepareImport, exportJobs, findJobs, readFeed, readHolidays }

export type Tasks = typeof TASKS
