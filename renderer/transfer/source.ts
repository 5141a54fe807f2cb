import { say, t } from '../../shared/messages/say'
import { list, msg, type Text } from '../../shared/messages/text'
import { Failure } from '../../shared/problem'
import { checkImportSize, type ImportFile, type ImportRequest } from '../../shared/transfer'

/** What is being imported. */
export interface Source {
  label: string
  files: ImportFile[]
  /** What could not be read in looking for them. */
  notes?: Text[]
}

/** What the user can change about how the source is read. */
export type ReadingOptions = Pick<ImportRequest, 'catchUp' | 'onConflict'>

/** The bytes go to the engine as they are, since only it knows how each format is decoded. */
export async function sourceOf(content: File | string): Promise<ImportFile> {
  const blob = typeof content === 'string' ? new Blob([content]) : content
  const name = typeof content === 'string' ? undefined : content.name
  checkImportSize(blob.size)
  const reader = new FileReader()
  await new Promise((resolve, reject) => {
    reader.onload = resolve
    reader.onerror = () =>
      reject(new Failure(msg('{name} cannot be read. It may be a folder, or have been moved.', { name })))
    reader.readAsDataURL(blob)
  })
  // The address of an empty file may have no comma, and a file's type may have its own.
  const address = String(reader.result)
  return { name, base64: address.includes(',') ? address.slice(address.lastIndexOf(',') + 1) : '' }
}

export async function sourceOfAll(content: File[] | string): Promise<Source> {
  if (typeof content === 'string') return { label: t('Pasted text'), files: [await sourceOf(content)] }
  checkImportSize(content.reduce((sum, { size }) => sum + size, 0))
  return {
    label: say(
      list(
        content.map(({ name }) => name),
        'commas',
      ),
    ),
    files: await Promise.all(content.map(sourceOf)),
  }
}
