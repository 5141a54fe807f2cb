// Which files count as a change.
import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, extname } from 'node:path'
import picomatch from 'picomatch'
import { Cache } from '../../schedule/cache'
import { attempt } from '../../system/attempt'

/** What browsers, download tools, editors and Tickwheel itself write on the way to a file, or beside one. */
const UNFINISHED = [
  '*.{part,partial,crdownload,download,opdownload,filepart,aria2,!qb,!ut,tmp,swp,swx}',
  '.{goutputstream-,com.google.Chrome.,org.chromium.,~lock.,#}*',
  '~$*',
  '.DS_Store',
  '.tickwheel-drive',
]

export interface Filter {
  /** Safari keeps a download in a folder of its own until it is whole. */
  skipsFolder(name: string): boolean
  /** The path is relative to the watched folder. */
  counts(relativePath: string): boolean
}

/** A pattern with no slash matches a name at any depth. Letter case never matters. */
export function filterOf(patterns: string[] = []): Filter {
  const options = { dot: true, nocase: true }
  const isUnfinished = picomatch(UNFINISHED, options)
  const matchers = patterns.map((pattern) => {
    const matches = picomatch(pattern.normalize(), options)
    return pattern.includes('/') ? matches : (path: string) => matches(basename(path))
  })
  const isAskedFor = (name: string): boolean =>
    extname(name) !== '' && patterns.some((pattern) => pattern.endsWith(extname(name)))
  return {
    skipsFolder: (name) => name.endsWith('.download'),
    counts(path) {
      const name = basename(path)
      if (isUnfinished(name) && !isAskedFor(name)) return false
      return matchers.length === 0 || matchers.some((matches) => matches(path.normalize()))
    },
  }
}

/** Firefox and aria2 give a download its final name at once, and keep a second file beside it until it is whole. */
const BESIDE_DOWNLOAD = ['.part', '.aria2']

/** Firefox puts eight random characters into the second file's name: `bill.Xy3kQ9aB.pdf.part`. */
const RANDOM_PART = /\.[\w-]{8}(?=\.|$)/g

/** The names of the downloads to which a file of this name may be the second file. */
export function downloadsOf(name: string): string[] {
  const ending = BESIDE_DOWNLOAD.find((each) => name.endsWith(each))
  if (!ending) return []
  const stem = name.slice(0, -ending.length)
  const plain = Array.from(
    stem.matchAll(RANDOM_PART),
    ({ index, 0: part }) => stem.slice(0, index) + stem.slice(index + part.length),
  )
  return [stem, ...plain]
}

/** Tells which files are still being downloaded. It lists a folder at most once, so it holds only for a moment. */
export function downloadFinder(): (path: string, bytes: number) => boolean {
  const byFolder = new Cache<string, Set<string>>()
  const downloadsIn = (folder: string): Set<string> => new Set(attempt(() => readdirSync(folder))?.flatMap(downloadsOf))
  return (path, bytes) => {
    if (bytes > 0) return BESIDE_DOWNLOAD.some((ending) => existsSync(path + ending))
    // Firefox's file stays empty until the end, and the name of the one beside it cannot be guessed.
    const folder = dirname(path)
    return byFolder.get(folder, () => downloadsIn(folder)).has(basename(path))
  }
}
