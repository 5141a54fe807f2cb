import { sep } from 'node:path'
import picomatch from 'picomatch'

/** `inSource` is the path from the source's top, and `name` its last part. */
export type IsExcluded = (name: string, inSource: string, isFolder: boolean) => boolean

const OPTIONS = { dot: true, nonegate: true, noextglob: true, windows: false, flags: 's' }

function slashed(path: string): string {
  return path.replaceAll(sep, '/')
}

/**
 * Patterns read as in .gitignore: with no slash, a name at any depth; with one, a path from the source's top; with
 * one at the end, folders only. A whole path that leads into the source works too.
 */
export function excluder(patterns: string[], sourcePath: string): IsExcluded | undefined {
  if (patterns.length === 0) return undefined
  const top = `${slashed(sourcePath).replace(/\/$/, '')}/`
  const rules = patterns.map(slashed).flatMap((pattern) => {
    const text = pattern.replace(/\/+$/, '')
    const glob = text.startsWith(top) ? text.slice(top.length) : text.replace(/^\.?\//, '')
    if (glob === '') return []
    // Brackets of this kind are common in names, and would be read as a regular expression's.
    const matches = picomatch(glob.replace(/(?<!\\)[()|]/g, '\\$&'), OPTIONS)
    return [{ glob, matches, byPath: text.includes('/'), foldersOnly: text !== pattern }]
  })
  return (name, inSource, isFolder) =>
    rules.some(({ glob, matches, byPath, foldersOnly }) => {
      const subject = byPath ? inSource : name
      return (isFolder || !foldersOnly) && (subject === glob || matches(subject))
    })
}
