import { InvalidInput } from '../../shared/problem'
import { checkImportSize, type ImportFormat, type ImportRequest } from '../../shared/transfer'
import { decoded, type Reading, type ReadOptions } from './reading'

/** The content decides, since names and extensions are often wrong and pasted text has none. */
function formatOf(start: string): ImportFormat {
  if (/^(?:[{[]|\/[/*])/.test(start)) return 'tickwheel'
  return /^[ \t]*BEGIN:V[A-Z]/im.test(start) ? 'ical' : 'crontab'
}

/** Text copied from a chat or a README comes inside a Markdown fence. The lines keep their numbers. */
function unfenced(bytes: Buffer): Buffer {
  const fence = /^```\w*/.exec(bytes.toString('latin1', 0, 100))?.[0]
  const end = fence ? bytes.lastIndexOf('\n```') : -1
  return fence && end > fence.length ? bytes.subarray(fence.length, end) : bytes
}

export async function readImport(
  request: Pick<ImportRequest, 'base64' | 'format' | 'catchUp'>,
  options: ReadOptions,
): Promise<Reading & { format: ImportFormat }> {
  checkImportSize(Buffer.byteLength(request.base64, 'base64'))
  const bytes = unfenced(Buffer.from(request.base64, 'base64'))
  const start = bytes.toString('utf8').trimStart().slice(0, 2000)
  if (start === '') throw new InvalidInput('There is nothing to import: this is empty.')
  if (start.includes('\0'))
    throw new InvalidInput(
      'This file holds a NUL byte, so it is not UTF-8 text. Unpack it if it is an archive, or save it as UTF-8.',
    )

  const format = request.format ?? formatOf(start)
  if (format === 'ical') return { format, ...(await import('./ical/read')).readCalendar(bytes, options) }
  if (format === 'tickwheel')
    return { format, ...(await import('./job-set/read')).readJobSet(decoded(bytes), options.home) }
  const { readCrontab } = await import('./crontab/read')
  return { format, ...readCrontab(decoded(bytes), request) }
}
