import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import type { Run } from '../../../shared/run'
import { t } from '../../../shared/messages/say'
import { plainOutput } from '../../../shared/terminal-output'
import { ifMissing } from '../../system/files'
import { logFiles, parseTail } from './files'
import { withSecretsMasked } from './mask'
import { inheritedSecrets } from './printed-forms'
import { LogWriter } from './writer'

const TAIL_LINES = 5
const TAIL_CHARACTERS = 500
const LINE_CHARACTERS = 200

/** An unbroken stretch of a run's output. */
interface Stretch {
  start: number
  bytes: Buffer
}

const isContinuation = (byte: number | undefined): boolean => byte !== undefined && (byte & 0xc0) === 0x80

/** The length without a last character whose other bytes are missing. */
function wholeCharacters(bytes: Buffer): number {
  let last = bytes.length - 1
  while (last > bytes.length - 4 && isContinuation(bytes[last])) last--
  const lead = bytes[last] ?? 0
  const needed = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1
  return bytes.length - last < needed ? last : bytes.length
}

const readIfPresent = (path: string): Promise<Buffer> => readFile(path).catch(ifMissing(Buffer.alloc(0)))

/** The output of runs: its start and its end, with secrets masked. */
export class Logs {
  private readonly inherited = inheritedSecrets(process.env)

  constructor(private readonly home: string) {}

  /** There is no file until there is output, and a failure to write only loses output. */
  open(
    run: Pick<Run, 'id' | 'jobId'>,
    secrets: string[],
    onGrow: () => void,
  ): Pick<LogWriter, 'write' | 'close' | 'addNote'> {
    return new LogWriter(logFiles(this.home, run.jobId, run.id), [...secrets, ...this.inherited], onGrow)
  }

  /** The last line of output that no log keeps, as plain text with its secrets masked. */
  lastLine(output: string, secrets: string[]): string {
    const masked = withSecretsMasked(output, [...secrets, ...this.inherited])
    const line = plainOutput(masked).trim().split('\n').at(-1) ?? ''
    return [...line.replace(/\p{Cc}/gu, ' ').trim()].slice(-LINE_CHARACTERS).join('')
  }

  /** A quick test of whether runs have logs, for one search. It remembers the jobs that have none. */
  lookUp(): (run: Pick<Run, 'id' | 'jobId'>) => boolean {
    const jobsWithout = new Set<string>()
    return ({ id, jobId }) => {
      if (jobsWithout.has(jobId)) return false
      const { folder, head } = logFiles(this.home, jobId, id)
      if (existsSync(head)) return true
      if (!existsSync(folder)) jobsWithout.add(jobId)
      return false
    }
  }

  /** All that is kept from `offset` on, and the offset to ask for next. `ended` says that no more will be written. */
  async read(
    jobId: string,
    runId: string,
    offset: number = 0,
    ended: boolean = false,
  ): Promise<{ text: string; offset: number }> {
    const stretches = await this.stretches(jobId, runId)
    let text = ''
    for (const [index, { start, bytes }] of stretches.entries()) {
      let from = offset - start
      if (from < 0) {
        from = 0
        while (from < 3 && isContinuation(bytes[from])) from++
        const count = start + from - offset
        text += `\n${t('[… {count, plural, one {# byte} other {# bytes}} left out …]', { count })}\n`
      }
      const until = Math.max(from, ended && index === stretches.length - 1 ? bytes.length : wholeCharacters(bytes))
      text += bytes.toString('utf8', from, until)
      offset = start + until
    }
    return { text, offset }
  }

  /** The last lines of a finished run's output as plain text, short enough for an alert. */
  async tail(jobId: string, runId: string): Promise<string> {
    const { bytes } = (await this.stretches(jobId, runId)).at(-1) ?? {}
    const text = plainOutput(bytes?.subarray(-20 * TAIL_CHARACTERS).toString() ?? '')
    const lines = text.split(/[\r\n]+/).filter((line) => line.trim())
    const last = lines.slice(-TAIL_LINES).join('\n')
    return [...last.replace(/[^\P{Cc}\n\t]/gu, '')].slice(-TAIL_CHARACTERS).join('')
  }

  private async stretches(jobId: string, runId: string): Promise<Stretch[]> {
    const files = logFiles(this.home, jobId, runId)
    // Newest first: read in the order of writing, a file could grow or move after it was read and leave a false gap.
    const tail = parseTail(await readIfPresent(files.tail))
    const older = parseTail(await readIfPresent(files.older))
    const stretches: Stretch[] = []
    const parts = [{ start: 0, bytes: await readIfPresent(files.head) }, older, tail].filter((part) => !!part)
    for (const part of parts.sort((a, b) => a.start - b.start)) {
      const last = stretches.at(-1)
      const overlap = last ? last.start + last.bytes.length - part.start : -1
      if (last && overlap >= 0) last.bytes = Buffer.concat([last.bytes, part.bytes.subarray(overlap)])
      else stretches.push(part)
    }
    return stretches
  }
}
