// Paths in a snapshot have forward slashes, and begin with the name of a source.

export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0))
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1)
}

export function sourceNameOf(path: string): string {
  const slash = path.indexOf('/')
  return slash < 0 ? path : path.slice(0, slash)
}

/** A folder is within itself. */
export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/')
}

/** The order of a walk through sorted folders: all that a folder holds comes before the folder's next sibling. */
export function walksBefore(a: string, b: string): boolean {
  let index = 0
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++
  if (index === b.length) return false
  return index === a.length || a[index] === '/' || (b[index] !== '/' && a.charCodeAt(index) < b.charCodeAt(index))
}

/** The path itself or the nearest folder above it, of those given. */
export function holderAmong(paths: { has(path: string): boolean }, path: string): string | undefined {
  return path === '' ? undefined : paths.has(path) ? path : holderAmong(paths, parentOf(path))
}
