import { actionKind } from '../../../shared/action'
import { inEnglish, say } from '../../../shared/messages/say'
import { isOpen, type Outcome, type Run } from '../../../shared/run'
import { plainOutput } from '../../../shared/terminal-output'
import type { RunView, Scanned } from '../../../shared/views'
import { folded, searchable } from '../../../shared/words'
import { extentOf, jobNeedle } from './history'
import { dueOf, finalRunOf } from './lines'
import { scanJournal, unknownCursor, type Scan, type Verdict } from './scan'
import type { Logs } from '../logs/logs'

/** How long one call scans before it answers with what it has. */
const SCAN_MS = 100

export interface HistoryQuery {
  jobId?: string
  /** The id or name of a job that is no longer in the list. */
  removedJob?: string
  outcomes?: Outcome[]
  from?: number
  until?: number
  search?: string
  withoutRuledOut?: boolean
  cursor?: string
  limit: number
}

export interface HistorySource {
  home: string
  logs: Logs
  nowMs: number
  openRuns: RunView[]
  /** What the job is called now. A record has the name that it had then. */
  nameOf?(jobId: string): string | undefined
}

/** Whether a run is wanted. The answer is a promise only where its output has to be read. */
type Filter = (run: Run) => boolean | Promise<boolean>

function filterOf(query: HistoryQuery, { logs, nowMs, nameOf }: HistorySource): Filter {
  const { jobId, removedJob, outcomes, from = 0, until = Infinity } = query
  const search = searchable(query.search?.trim() ?? '')
  const hasSearch = (text: string): boolean => searchable(plainOutput(text)).includes(search)
  const removedName = folded(removedJob ?? '')
  const hasLog = logs.lookUp()
  return (run) => {
    if (jobId !== undefined && run.jobId !== jobId) return false
    if (removedJob !== undefined && run.jobId !== removedJob && folded(run.jobName) !== removedName) return false
    if (query.withoutRuledOut && run.isRuledOut) return false
    if (outcomes?.length && !outcomes.includes(run.outcome)) return false
    if (run.due >= until || extentOf(run, nowMs).until < from) return false
    if (!search) return true
    const texts = new Set([run.jobName, nameOf?.(run.jobId), say(run.reason), inEnglish(run.reason), run.shard?.value])
    if (hasSearch([...texts].join('\n'))) return true
    if (!actionKind(run)?.takesWorker || run.startedAt === undefined || !hasLog(run)) return false
    return logs.read(run.jobId, run.id).then(({ text }) => hasSearch(text))
  }
}

type Page = Scanned & { runs: RunView[] }

/** Open runs come first, and then the journal's, newest first. A cursor is `open.COUNT`, or later the scan's place. */
export async function historyPage(source: HistorySource, query: HistoryQuery): Promise<Page> {
  const { cursor = 'open.0', limit } = query
  const runs: RunView[] = []
  if (limit === 0) return { runs }
  const wanted = filterOf(query, source)
  if (!cursor.startsWith('open.')) return journalPage(source, query, wanted, runs)

  if (!/^open\.\d{1,9}$/.test(cursor)) throw unknownCursor()
  const open = source.openRuns.toSorted(
    (a, b) => Number(b.outcome === 'running') - Number(a.outcome === 'running') || b.due - a.due,
  )
  let passed = Number(cursor.slice('open.'.length))
  for (const run of open.slice(passed)) {
    passed++
    if (await wanted(run)) runs.push(run)
    if (runs.length === limit) return { runs, cursor: `open.${passed}` }
  }
  if (query.outcomes?.length && query.outcomes.every(isOpen)) return { runs }
  return journalPage(source, { ...query, cursor: undefined }, wanted, runs)
}

/** Fills the page, which may already hold open runs. */
async function journalPage(source: HistorySource, query: HistoryQuery, wanted: Filter, runs: RunView[]): Promise<Page> {
  const { limit, until = Infinity } = query
  // A run that was open a moment ago may be in the journal by now.
  const listed = new Set(runs.map((run) => run.id))
  const outcomeTexts = query.outcomes?.length ? query.outcomes.map((outcome) => `"outcome":"${outcome}"`) : undefined
  const scan: Scan = {
    cursor: query.cursor,
    needle:
      query.jobId === undefined ? (outcomeTexts?.length === 1 ? outcomeTexts[0] : undefined) : jobNeedle(query.jobId),
    fromMs: query.from,
    maxMs: SCAN_MS,
    visit(line) {
      if (outcomeTexts?.some((text) => line.includes(text)) === false) return false
      const run = until < Infinity && dueOf(line) >= until ? undefined : finalRunOf(line)
      if (!run || listed.has(run.id)) return false
      const take = (matches: boolean): Verdict => {
        if (matches) runs.push(run)
        return runs.length === limit
      }
      const matches = wanted(run)
      return matches instanceof Promise ? matches.then(take) : take(matches)
    },
  }
  return { runs, cursor: await scanJournal(source.home, scan) }
}
