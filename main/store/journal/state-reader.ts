import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { InboxItem } from '../../../shared/inbox'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { NewerData, parseLine, readChecked, sparePath, type Damage } from '../data-file'
import { coveredFrom, segmentPath } from '../history/segments'
import { JOURNAL_VERSION, SEGMENT_HEADER, segmentName, segmentNumbers, type Entry } from './entries'
import type { JournalPosition } from './journal'
import { isCheckpoint, isEntry, RunState, STATE_VERSION, type Checkpoint } from './run-state'

const NEWLINE = 10

export function statePath(home: string): string {
  return join(home, 'state.json')
}

function readCheckpoint(path: string): Promise<Checkpoint | 'missing' | 'damaged'> {
  return readChecked(path, STATE_VERSION, isCheckpoint)
}

/** NaN where the segment has no header. */
function versionOf(segment: Buffer): number {
  return Number(/^\{"version":(\d+)/.exec(segment.toString('latin1', 0, 32))?.[1])
}

function isPruned(segment: Buffer): boolean {
  return coveredFrom(segment.toString('latin1', 0, 64)) !== undefined
}

/** Feeds the entries from `offset` on to `accept`, and says what damage it met. A last line that a crash tore is none. */
function replay(bytes: Buffer, offset: number, accept: (entry: Entry) => void): Text | undefined {
  if (bytes.length < offset) return bytes.length === 0 ? msg('it was empty') : msg('it was cut short')
  let count = 0
  for (const line of bytes.toString('utf8', offset).split('\n').slice(0, -1)) {
    const value = parseLine(line)
    if (isEntry(value)) accept(value)
    else if (line.trim() !== '' && !line.startsWith('{"version":')) count++
  }
  if (count > 0) return msg('{count, plural, one {# line} other {# lines}} could not be read', { count })
  const hasHeader = versionOf(bytes) > 0 || bytes.length < SEGMENT_HEADER.length
  return hasHeader && (offset === 0 || bytes[offset - 1] === NEWLINE)
    ? undefined
    : msg('its content had been overwritten')
}

/** In format 1 a reminder's claim held only what its item had besides the run, and a job had one item with a count. */
function upgraded(entry: Entry & { remind?: Partial<InboxItem> }, state: RunState): Entry {
  const { run, remind } = entry
  if (!run || !remind) return entry
  const { jobId, jobName: title, id: runId, due } = run
  const id = `reminder:${jobId}`
  const count = (state.inbox.get(id)?.count ?? 0) + 1
  return { ...entry, inbox: { id, kind: 'reminder', title, message: '', due, count, jobId, runId, ...remind } }
}

/** Pruning drops the lines that carry marks, so with no checkpoint each run itself says that its slot is handled. */
function withHandledSlot(entry: Entry, state: RunState): Entry {
  const { run } = entry
  if (run?.trigger !== 'schedule' || run.isAhead || run.isRuledOut) return entry
  const handled = Math.max(state.marks.get(run.jobId)?.handled ?? 0, run.lastDue ?? run.due)
  return { ...entry, marks: { handled, ...entry.marks } }
}

export interface ReadState {
  state: RunState
  /** Where the next entry goes, and the segment that the checkpoint on disk points into. */
  position: JournalPosition
  checkpointSegment: number
  damages: Damage[]
}

/** The checkpoint, brought up to date with the journal's tail. */
export async function readState(home: string): Promise<ReadState> {
  const folder = join(home, 'runs')
  const damages: Damage[] = []
  const main = await readCheckpoint(statePath(home))
  const found = typeof main === 'string' ? await readCheckpoint(sparePath(statePath(home))) : main
  const checkpoint = typeof found === 'string' ? undefined : found
  if (typeof main === 'string' && (main !== 'missing' || found !== 'missing')) {
    const loss = main === 'missing' ? msg('state.json was missing.') : msg('state.json was damaged.')
    const repair = checkpoint
      ? msg('It was rebuilt from its spare copy, and nothing was lost.')
      : msg('It was rebuilt from the journal of runs.')
    damages.push({ path: statePath(home), account: sentences(loss, repair) })
  }

  const state = new RunState(checkpoint)
  const start = checkpoint?.position ?? { segment: 1, offset: 0 }
  const segments = segmentNumbers(await readdir(folder).catch(() => [])).filter((segment) => segment >= start.segment)
  let position = start
  const report = (segment: number, fault: Text): void => {
    const account = msg('runs/{file} was damaged: {fault}. Some history may be missing; the jobs are not affected.', {
      file: segmentName(segment),
      fault,
    })
    damages.push({ path: segmentPath(home, segment), account })
    position = { segment: segment + 1, offset: 0 }
  }
  if (start.offset > 0 && segments[0] !== start.segment) report(start.segment, msg('it was missing'))
  for (const segment of segments) {
    const path = segmentPath(home, segment)
    const bytes = await readFile(path)
    if (versionOf(bytes) > JOURNAL_VERSION) throw new NewerData(path)
    const mayLackMarks = !checkpoint && (versionOf(bytes) < JOURNAL_VERSION || isPruned(bytes))
    const fault = replay(bytes, segment === start.segment ? start.offset : 0, (entry) =>
      state.apply(upgraded(mayLackMarks ? withHandledSlot(entry, state) : entry, state)),
    )
    // Nothing is appended to a torn line, or under the header of an older format.
    const isClosed = (bytes.length > 0 && bytes.at(-1) !== NEWLINE) || versionOf(bytes) < JOURNAL_VERSION
    position = isClosed ? { segment: segment + 1, offset: 0 } : { segment, offset: bytes.length }
    if (fault) report(segment, fault)
  }
  return { state, position, checkpointSegment: start.segment, damages }
}
