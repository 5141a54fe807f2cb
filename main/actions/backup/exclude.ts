import { existsSync } from 'node:fs'
import { sep } from 'node:path'
import { folded } from '../../../shared/words'
import { fileRules } from '../../system/file-rules'
import { globMatcher } from './glob'
import type { Source } from './sources'

type Located = Pick<Source, 'name' | 'path' | 'realPath'>

interface Rule {
  pattern: string
  /** It is compared with the path from the source's top, and not with the name alone. */
  byPath: boolean
  foldersOnly: boolean
  matches(subject: string): boolean
}

/** An accent may be typed as one character and stored as two. */
function comparable(text: string): string {
  return fileRules.ignoresCase ? folded(text) : text.normalize()
}

function slashed(path: string): string {
  return path.replaceAll(sep, '/')
}

function ruleFor(pattern: string, source: Located): Rule[] {
  // A stray space is dropped, unless the name really has it.
  const typed = slashed(existsSync(pattern) ? pattern : pattern.trim())
  const text = typed.replace(/\/+$/, '')
  const tops = [source.path, source.realPath].map((path) => `${slashed(path).replace(/\/$/, '')}/`)
  const top = tops.map(comparable).find((each) => comparable(text).startsWith(each))
  const inSource = top ? comparable(text).slice(top.length) : comparable(text).replace(/^\.?\//, '')
  if (inSource === '') return []
  const isLiteral = top ? !inSource.includes('*') || existsSync(text) : !/[*?\\]/.test(inSource)
  // In a whole path, only the star is special.
  const isMatch = isLiteral ? undefined : globMatcher(top ? inSource.replace(/[?\\]/g, '\\$&') : inSource)
  const matches = (subject: string): boolean => subject === inSource || (isMatch?.(subject) ?? false)
  return [{ pattern, matches, byPath: text.includes('/'), foldersOnly: text !== typed }]
}

/**
 * Patterns read as in .gitignore: with no slash, a name at any depth; with one, a path from the source's top; with
 * one at the end, folders only. A whole path that leads into a source names that one file or folder.
 */
export class Exclusions {
  private readonly rules: Map<string, Rule[]>
  private readonly unused: Set<string>

  constructor(patterns: string[], sources: Located[]) {
    this.rules = new Map(sources.map((source) => [source.name, patterns.flatMap((each) => ruleFor(each, source))]))
    this.unused = new Set(patterns)
  }

  /** The patterns that have matched nothing so far. */
  get unmatched(): string[] {
    return [...this.unused]
  }

  /** Whether a rule names this path itself. `inSource` is the path from the source's top, and `name` its last part. */
  names(source: string, inSource: string, name: string, isFolder: boolean): boolean {
    let isNamed = false
    for (const { pattern, byPath, foldersOnly, matches } of this.rules.get(source) ?? [])
      if ((isFolder || !foldersOnly) && matches(comparable(byPath ? inSource : name))) {
        this.unused.delete(pattern)
        isNamed = true
      }
    return isNamed
  }

  /** Whether a snapshot's path is left out: by a rule for it or for a folder above it, or with its whole source. */
  covers(path: string, isFolder: boolean): boolean {
    const [source = '', ...parts] = path.split('/')
    let inSource = ''
    return (
      !this.rules.has(source) ||
      parts.some((name, depth) => {
        inSource += depth === 0 ? name : `/${name}`
        return this.names(source, inSource, name, isFolder || depth < parts.length - 1)
      })
    )
  }
}
