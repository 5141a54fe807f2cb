// Reads the files of one import, each with the reader of its own format.
import { list, msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { FORMAT_TRAITS, IMPORT_FORMATS } from '../../../shared/transfer'
import type { ImportFile, ImportFormat, ImportRequest } from '../../../shared/transfer'
import { compileSchedule } from '../../schedule/compile'
import type { StoredJob } from '../../store/catalog/stored-job'
import { bytesOf, roughText } from '../file'
import { FORMATS } from '../formats'
import { maskedMessage } from '../inline-secrets'
import { scheduleContextOf, type Installation } from '../installation'
import { checkItemCount, invalidItem, type Reading, type ReadOptions } from '../reader'
import { unpacked } from './zip'

export type FileReading = Reading & { format: ImportFormat; file: ImportFile }

/** How much of a file is looked at to tell its format. */
const START_LENGTH = 100_000

/** The content decides, since names and extensions are often wrong and pasted text has none. */
function formatOf(bytes: Buffer, named: ImportFormat | undefined): ImportFormat {
  const start = roughText(bytes).trimStart().slice(0, START_LENGTH)
  if (start === '') throw new InvalidInput(msg('There is nothing to import: this is empty.'))
  const format =
    named ?? (Object.keys(FORMATS) as ImportFormat[]).find((each) => FORMATS[each].reader.recognises(start))
  if (start.slice(0, 2000).includes('\0') && !(format && FORMATS[format].reader.isBinary?.(bytes)))
    throw new InvalidInput(
      msg('This file holds a NUL byte, so it is not UTF-8 text. Unpack it if it is an archive, or save it as UTF-8.'),
    )
  if (format) return format
  const known = list(
    IMPORT_FORMATS.map((each) => FORMAT_TRAITS[each].label),
    'commas',
  )
  throw new InvalidInput(msg('This is in no format that Tickwheel reads. Those are: {known}.', { known }))
}

function readFile(file: ImportFile, options: Omit<ReadOptions, 'file'>): FileReading {
  try {
    const bytes = bytesOf(file.base64)
    const format = formatOf(bytes, file.format)
    return { ...FORMATS[format].reader.read(bytes, { ...options, file }), format, file }
  } catch (error) {
    throw error instanceof InvalidInput ? new InvalidInput(maskedMessage(error.text), error.field) : error
  }
}

/** A file that is refused ends the import if it is the only one. Among several, it is an invalid item. */
export function readFiles(
  input: ImportRequest & Installation,
  storedJobs: ReadonlyMap<string, StoredJob>,
): FileReading[] {
  const { base64, name, path, format, isSwitchedOff, more = [], zone, nowMs, home } = input
  const files = unpacked([{ base64, name, path, format, isSwitchedOff }, ...more])
  const options: Omit<ReadOptions, 'file'> = {
    zone,
    nowMs,
    home,
    files,
    catchUp: input.catchUp === true,
    subscribed: new Map(input.subscribed),
    existing: (id) => storedJobs.get(id)?.job,
    timetableOf: ({ id, schedule }) => compileSchedule(schedule, scheduleContextOf(storedJobs.get(id)!, input)),
  }
  let itemCount = 0
  return files.map((file): FileReading => {
    checkItemCount(itemCount)
    try {
      const reading = readFile(file, options)
      itemCount += reading.items.length
      return reading
    } catch (error) {
      if (files.length === 1) throw error
      const items = [invalidItem(1, file.name ?? msg('Pasted text'), error)]
      return { items, skipped: [], notes: [], format: file.format ?? IMPORT_FORMATS[0]!, file }
    }
  })
}
