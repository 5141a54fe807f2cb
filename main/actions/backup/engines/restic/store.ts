// The `restic backup` command.
import { closeSync, constants, mkdtempSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { msg, type Text } from '../../../../../shared/messages/text'
import { Failure } from '../../../../../shared/problem'
import { fileRules } from '../../../../system/file-rules'
import { causeOf, isGone } from '../../errors'
import { native, statsOf } from '../../files/names'
import type { Totals } from '../../meter'
import { failedFor } from './failures'
import { parsed, type ItemError, type Restic } from './program'
import { tagArguments } from './snapshots'
import type { Facts } from './stored'

const SOME_FILES_UNREAD = 3

interface Line {
  message_type: string
  files_done?: number
  bytes_done?: number
  files_new: number
  files_changed: number
  data_added: number
  /** Since restic 0.17. */
  data_added_packed?: number
  total_bytes?: number
}

export interface StoreOrder {
  facts: Facts
  excluded: string[]
  files: number
  /** The snapshot whose unchanged files need not be read again. */
  parent: string | undefined
}

export interface StoreResult {
  copied: Totals
  /** What that takes in the repository. An older restic tells only the size before compression. */
  packedBytes: number
  /** Why each path of this machine could not be read. */
  errors: Map<string, Text>
}

/** Nothing, for a file that was only deleted meanwhile. Before 0.17 restic gives no message, so the path is tried here. */
function causeFor({ item, message }: ItemError): Text | undefined {
  try {
    if (statsOf(item)?.isDirectory()) readdirSync(item)
    else closeSync(openSync(item, constants.O_RDONLY | constants.O_NONBLOCK))
  } catch (error) {
    if (!isGone(error)) return causeOf(error)
    // A name that is not UTF-8 cannot be found from how restic writes it.
    if (!item.includes('\ufffd')) return undefined
  }
  return message ?? msg('restic gave no reason')
}

/** From a snapshot of the volume, restic reads open files too, and all as of one moment. Only an administrator gets one. */
async function withVolumeSnapshot(backUp: (flags: string[]) => Promise<number>): Promise<number> {
  if (!fileRules.hasVolumeSnapshots) return backUp([])
  return backUp(['--use-fs-snapshot']).catch((error: unknown) => {
    if (failedFor(error, 'other') && error.messages.some((line) => line.includes('VSS error'))) return backUp([])
    throw error
  })
}

export async function store(restic: Restic, order: StoreOrder, ...flags: string[]): Promise<StoreResult> {
  const { facts, excluded, files, parent } = order
  const { meter } = restic.task
  const errors = new Map<string, Text>()
  let hadError = false
  let summary: Line | undefined
  let shown = { files: 0, bytes: 0, totalBytes: -1 }

  function onOutput(text: string): void {
    const line = parsed<Line>(text)
    if (line?.message_type === 'summary') summary = line
    if (line?.message_type !== 'status') return
    const now = { files: line.files_done ?? 0, bytes: line.bytes_done ?? 0, totalBytes: line.total_bytes ?? 0 }
    if (now.totalBytes !== shown.totalBytes) {
      meter.begin('copying', { files, bytes: now.totalBytes })
      meter.add(now.files, now.bytes)
    } else meter.add(now.files - shown.files, now.bytes - shown.bytes)
    shown = now
  }
  function onItemError(error: ItemError): void {
    hadError = true
    // Without a snapshot of the volume, restic reads the files themselves.
    if (error.message?.includes('VSS error')) return
    const cause = causeFor(error)
    if (cause) errors.set(error.item, cause)
  }

  const folder = mkdtempSync(join(tmpdir(), 'tickwheel-restic-'))
  const excludeFile = join(folder, 'exclude')
  try {
    writeFileSync(excludeFile, native(excluded.join('\n')))
    const paths = facts.sources.map(({ realPath }) => realPath)
    const options = [...flags, ...tagArguments(facts), ...(parent ? [`--parent=${parent}`] : [])]
    const exclusions = `--${fileRules.ignoresCase ? 'i' : ''}exclude-file=${excludeFile}`
    const status = await withVolumeSnapshot((more) =>
      restic.run(['backup', '--json', exclusions, ...options, ...more, '--', ...paths], {
        onOutput,
        onItemError,
        accepted: SOME_FILES_UNREAD,
      }),
    )
    if (!summary || (status === SOME_FILES_UNREAD && !hadError))
      throw new Failure(msg('restic did not say that it had stored everything, nor what it left out.'))
    const copied = { files: summary.files_new + summary.files_changed, bytes: summary.data_added }
    return { copied, packedBytes: summary.data_added_packed ?? summary.data_added, errors }
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
