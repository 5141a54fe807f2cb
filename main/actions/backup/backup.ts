import { hostname } from 'node:os'
import { DEFAULT_KEEP } from '../../../shared/action'
import { InvalidInput, messageOf } from '../../../shared/problem'
import { expandPath } from '../../system/paths'
import type { ActionRequest, ActionResult, Perform } from '../action'
import { isDrivePresent } from '../drive'
import { codeOf, isOutOfRoom } from './errors'
import { STOPPED } from './meter'
import { runTask } from './task'

const WHOLE = 'Earlier snapshots are whole.'
const LOST_DRIVE = /^(EIO|ENODEV|ENXIO|ENOTCONN|ESTALE|EHOSTDOWN|ETIMEDOUT)$/

/** The newest run of each job. Two at once would clear each other's unfinished snapshot as remains. */
const running = new Map<string, Promise<unknown>>()

function failureReason(error: unknown, label: string, present: boolean): string {
  const code = codeOf(error)
  if (code === STOPPED) return `${messageOf(error)} ${WHOLE}`
  if (!present) return `${label} was disconnected during the backup. ${WHOLE}`
  if (isOutOfRoom(error)) return `${label} is full: ${messageOf(error)}. Free some space, or keep fewer snapshots.`
  if (error instanceof InvalidInput || code === undefined) return messageOf(error)
  if (LOST_DRIVE.test(code)) return `${label} stopped answering (${messageOf(error)}), as if disconnected. ${WHOLE}`
  return `The backup could not be written to ${label}: ${messageOf(error)}. ${WHOLE}`
}

async function backUp(request: ActionRequest): Promise<ActionResult> {
  const { job, signal } = request
  const { action } = job
  if (action.kind !== 'backup') throw new Error(`${job.name} is not a backup.`)
  const fail = (reason: string): ActionResult => ({ outcome: 'failed', reason })
  const mark = request.drives[action.destination]
  if (!mark) return fail(`${action.destination} was never approved for this job. Connect it and save the job again.`)
  if (!(await isDrivePresent(action.destination, mark))) return fail(`${mark.label} is not connected.`)
  try {
    const order = {
      owner: { installationId: request.installationId, jobId: job.id, jobName: job.name, host: hostname() },
      sources: action.sources.map(expandPath),
      destination: expandPath(action.destination),
      driveId: mark.id,
      exclude: (action.exclude ?? []).map((pattern) => pattern.trim().replace(/^~(?=[\\/])/, () => expandPath('~'))),
      keep: Object.values(action.keep ?? {}).some((count) => count !== undefined) ? { ...action.keep } : DEFAULT_KEEP,
    }
    return await runTask('takeSnapshot', order, {
      signal,
      onProgress: (progress) => request.onProgress(progress),
      onLog: (line) => request.write(`${line}\n`),
    })
  } catch (error) {
    return fail(failureReason(error, mark.label, signal.aborted || (await isDrivePresent(action.destination, mark))))
  }
}

export const performBackup: Perform = (request) => {
  const { id } = request.job
  const start = (): Promise<ActionResult> => backUp(request)
  const result = (running.get(id) ?? Promise.resolve()).then(start, start).finally(() => {
    if (running.get(id) === result) running.delete(id)
  })
  running.set(id, result)
  return result
}
