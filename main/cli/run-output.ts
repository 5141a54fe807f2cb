import { stripVTControlCharacters } from 'node:util'
import { msg } from '../../shared/messages/text'
import { isOpen, type Run } from '../../shared/run'
import type { RunView } from '../../shared/views'
import type { Cli } from './cli'
import { progressLine } from './progress'
import { oneLine, plain } from './text'

/* eslint-disable no-control-regex */
const COLOUR_OR_RETURN = /(\x1b\[[\d;:]*m|\r)/
const UNFINISHED_SEQUENCE = /\x1b(?:\[[\d;:?]{0,64})?$/
/* eslint-enable no-control-regex */
const RESET_COLOURS = '\x1b[0m'

/** With no engine there are no events, and a `tickwheel run` elsewhere is followed through its files. */
const POLL_MS = 300

export interface OutputSink {
  write(text: string): void
  end(): void
}

/** Passes a script's output on. Colours reach a terminal; whatever else would steer it is dropped, unless `raw`. */
export function outputSink(cli: Cli, stream: NodeJS.WriteStream, raw?: boolean): OutputSink {
  let held = ''
  let coloured = false
  let lineIsOpen = false
  const clean = (piece: string, index: number): string => {
    if (index % 2 === 0) return plain(stripVTControlCharacters(piece))
    if (piece === '\r') return piece
    coloured ||= stream.isTTY
    return stream.isTTY ? piece : ''
  }
  return {
    write(text) {
      if (raw) return cli.write(text, stream)
      const all = held + text
      held = UNFINISHED_SEQUENCE.exec(all.slice(-70))?.[0] ?? ''
      const shown = all
        .slice(0, all.length - held.length)
        .split(COLOUR_OR_RETURN)
        .map(clean)
        .join('')
      if (shown) lineIsOpen = !shown.endsWith('\n')
      cli.write(shown, stream)
    },
    end() {
      if (stream.isTTY) cli.write((coloured ? RESET_COLOURS : '') + (lineIsOpen ? '\n' : ''), stream)
      held = ''
      coloured = false
      lineIsOpen = false
    },
  }
}

/** Sends the run's log to the sink, with `follow` until the run has ended, and gives the run as it then stands. */
export async function streamLog(
  cli: Cli,
  { jobId, id: runId }: Run,
  sink: OutputSink,
  follow: boolean,
): Promise<RunView> {
  const progress = progressLine(cli)
  let wake = (): void => {}
  const unsubscribe = cli.client.subscribe((event) => {
    if (event.type === 'progress' && event.id === runId) progress.show(event.progress)
    else if (event.type !== 'output' || event.runId === runId) wake()
  })
  try {
    for (let offset = 0, said = ''; ;) {
      const news = new Promise<void>((resolve) => (wake = resolve))
      // In this order, a run that is seen to have ended has all of its output in the log.
      const run = await cli.call('runs.get', { jobId, runId })
      const log = await cli.call('runs.log', { jobId, runId, offset })
      if (log.pruned) cli.note(msg('Its output was pruned to stay within the limits for logs.'))
      offset = log.offset
      if (log.text) {
        progress.clear()
        sink.write(log.text)
      }
      if (!follow || !isOpen(run.outcome)) return run
      // Only an engine starts a waiting run.
      if (run.outcome === 'waiting' && !(await cli.client.hasEngine())) return run
      if (run.outcome === 'waiting' && oneLine(run.reason) !== said) {
        said = oneLine(run.reason)
        cli.note(said)
      }
      const timer = setTimeout(wake, POLL_MS)
      await news
      clearTimeout(timer)
      if (!(await cli.client.hasEngine())) await cli.client.close()
    }
  } finally {
    unsubscribe()
    progress.clear()
    sink.end()
  }
}
