import { linkSync, unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { attempt } from '../../../../../system/attempt'
import { hasCode } from '../../../../../system/files'
import { isOutOfRoom, isUnsupported } from '../../../errors'
import { statsOf } from '../../../files/names'
import { temporaryName } from '../../../files/trees'
import type { NameRules } from './stored-names'

/** Tries the drive out with a file that it removes again. */
export function probe(folder: string): NameRules & { hasLinks: boolean } {
  const file = join(folder, temporaryName('discarded'))
  const [link, odd] = [`${file}.link`, `${file}?`]
  const works = (work: () => void): boolean => {
    try {
      work()
      return true
    } catch (error) {
      if (
        isOutOfRoom(error) ||
        !(isUnsupported(error) || hasCode(error, 'EMLINK', 'EACCES', 'EXDEV', 'ENOENT', 'EILSEQ'))
      )
        throw error
      return false
    }
  }
  writeFileSync(file, '')
  try {
    const ignoresCase = statsOf(file.replace(/discarded(?=-\w+$)/, 'DISCARDED')) !== undefined
    return {
      hasLinks: works(() => linkSync(file, link)),
      ignoresCase,
      refusesSigns: !works(() => writeFileSync(odd, '')),
    }
  } finally {
    for (const each of [odd, link, file]) attempt(() => unlinkSync(each))
  }
}
