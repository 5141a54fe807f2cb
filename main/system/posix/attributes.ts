// Extended attributes. Linux and macOS have the same three calls, under other names and with other parameters.
import type { FileSystem } from '../operating-system'

/** Each answers as the system does: with a length, or -1. With no buffer, the length is the one that is needed. */
export interface AttributeCalls {
  list(path: Buffer, names: Buffer | null, size: number): number
  get(path: Buffer, name: Buffer, value: Buffer | null, size: number): number
  set(path: Buffer, name: Buffer, value: Buffer): number
  /** Whether an attribute belongs to the file's content, and not to this machine or its security rules. */
  isPortable(name: string): boolean
}

const EMPTY = Buffer.alloc(0)

export function cString(text: string | Buffer): Buffer {
  return typeof text === 'string' ? Buffer.from(`${text}\0`) : Buffer.concat([text, Buffer.alloc(1)])
}

function fetched(call: (buffer: Buffer | null, size: number) => number): Buffer | undefined {
  const size = call(null, 0)
  if (size <= 0) return size === 0 ? EMPTY : undefined
  const buffer = Buffer.alloc(size)
  const length = call(buffer, size)
  return length < 0 ? undefined : buffer.subarray(0, length)
}

export function attributes(calls: AttributeCalls): Pick<FileSystem, 'readAttributes' | 'writeAttribute'> {
  function read(path: Buffer): Map<string, Buffer> {
    const found = new Map<string, Buffer>()
    const names = fetched((buffer, size) => calls.list(path, buffer, size))?.toString() ?? ''
    for (const name of names.split('\0')) {
      if (name === '' || !calls.isPortable(name)) continue
      const value = fetched((buffer, size) => calls.get(path, cString(name), buffer, size))
      if (value) found.set(name, value)
    }
    return found
  }

  return {
    readAttributes: (path) => read(cString(path)),
    writeAttribute: (path, name, value) =>
      calls.isPortable(name) && calls.set(cString(path), cString(name), value) === 0,
  }
}
