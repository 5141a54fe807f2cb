// Google Calendar exports a zip archive, with a file for each calendar.
import { unzipSync, type UnzipFileInfo } from 'fflate'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { checkImportSize, type ImportFile } from '../../../shared/transfer'
import { checkItemCount } from '../reader'

function isZip({ base64 }: ImportFile): boolean {
  return Buffer.from(base64.slice(0, 8), 'base64').toString('latin1', 0, 4) === 'PK\x03\x04'
}

/** Sizes are checked before anything is unpacked, and no entry grows past the size that it declares. */
function calendarsIn(archive: Buffer, count: (bytes: number) => void): [path: string, content: Uint8Array][] {
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean => {
    const isCalendar = /\.ics$/i.test(name) && !name.startsWith('__MACOSX/')
    if (isCalendar) count(originalSize)
    return isCalendar
  }
  try {
    return Object.entries(unzipSync(archive, { filter }))
  } catch (error) {
    if (error instanceof InvalidInput) throw error
    throw new InvalidInput(msg('This zip archive is damaged, cut short or locked with a password.'))
  }
}

/** The files, with each archive replaced by the calendars in it. All together must keep to the size limit. */
export function unpacked(files: ImportFile[]): ImportFile[] {
  let fileCount = 0
  let totalBytes = 0
  const count = (bytes: number): void => {
    fileCount++
    totalBytes += bytes
    checkItemCount(fileCount)
    checkImportSize(totalBytes)
  }
  return files.flatMap((file): ImportFile | ImportFile[] => {
    if (!isZip(file)) {
      count(Buffer.byteLength(file.base64, 'base64'))
      return file
    }
    const calendars = calendarsIn(Buffer.from(file.base64, 'base64'), count)
    if (calendars.length === 0)
      throw new InvalidInput(msg('This zip archive holds no calendar (.ics). Unpack it, and import the files in it.'))
    return calendars.map(([name, content]) => ({ name, base64: Buffer.from(content).toString('base64') }))
  })
}
