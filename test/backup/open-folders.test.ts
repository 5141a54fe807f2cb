// Calls through an open folder answer as Node's own do.
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { native } from '../../main/actions/backup/files/names'
import { createFile, existing, inOpenFolders, linkFile } from '../../main/actions/backup/files/open-folders'
import { openToRead, readAhead, renameFile } from '../../main/actions/backup/files/open-folders'
import type { FileStats } from '../../main/system/operating-system'

const onLinux = process.platform === 'linux'
let top: string
const at = (path: string): string => `${top}/${path}`
beforeEach(() => {
  top = fs.mkdtempSync(join(tmpdir(), 'tickwheel-'))
  for (const folder of ['a', 'b']) fs.mkdirSync(at(folder))
  fs.writeFileSync(at('a/file'), 'alpha')
})
afterEach(() => fs.rmSync(top, { recursive: true }))

function factsOf(stats: FileStats): unknown[] {
  const { mode, uid, gid, ino, size, blocks, mtimeMs, ctimeMs } = stats
  return [
    mode,
    uid,
    gid,
    ino,
    size,
    blocks,
    mtimeMs,
    ctimeMs,
    stats.isFile(),
    stats.isDirectory(),
    stats.isSymbolicLink(),
  ]
}

test.skipIf(!onLinux)('stats are the same to the last digit', () => {
  fs.symlinkSync('file', at('a/link'))
  fs.writeFileSync(at('b/large 😀'), '')
  fs.truncateSync(at('b/large 😀'), 5e9)
  fs.utimesSync(at('b/large 😀'), 0, '-1234567.891')
  fs.writeFileSync(native(at('b/\udcff')), 'not UTF-8')
  fs.utimesSync(at('a/file'), 0, 2 ** 32 + 0.123457)
  for (const path of ['a/file', 'a/link', 'b/large 😀', 'b/\udcff', 'a'].map(at))
    expect(inOpenFolders(() => factsOf(existing(path)))).toEqual(factsOf(fs.lstatSync(native(path))))
})

test('each call goes to its own folder', () => {
  inOpenFolders(() => {
    expect([existing(at('a/file'))?.size, existing(at('b/file')), existing(at('c/file'))]).toEqual([
      5,
      undefined,
      undefined,
    ])
    fs.mkdirSync(at('c'))
    linkFile(at('a/file'), at('c/file'))
    fs.closeSync(createFile(at('b/new'), 0o600))
    renameFile(at('b/new'), at('b/renamed'))
  })
  expect(['a', 'b', 'c'].map((folder) => fs.readdirSync(at(folder)))).toEqual([['file'], ['renamed'], ['file']])
})

test("failures are Node's, and a zero byte cuts no name short", () => {
  inOpenFolders(() => {
    expect(() => createFile(at('a/file'), 0o600)).toThrow(/^EEXIST/)
    expect(() => openToRead(at('b/file'))).toThrow(/^ENOENT/)
    expect(() => linkFile(at('a/file'), at('c/file'))).toThrow(/^ENOENT/)
    for (const path of ['b/new\0er', 'b\0c/new']) expect(() => createFile(at(path), 0o600)).toThrow(/null bytes/)
  })
  expect(fs.readdirSync(at('b'))).toEqual([])
})

test.skipIf(!onLinux)('a link is not read through, and nothing stays open after a failure', () => {
  fs.symlinkSync('file', at('a/link'))
  const work = (): void => {
    readAhead([at('a/file')])
    existing(at('b/file'))
    openToRead(at('a/link'))
  }
  expect(() => inOpenFolders(work)).toThrow(/^ELOOP/)
  const descriptors = fs.readdirSync('/proc/self/fd').map((fd) => `/proc/self/fd/${fd}`)
  const open = descriptors.filter((path) => fs.existsSync(path)).map((path) => fs.readlinkSync(path))
  expect(open.filter((path) => path.startsWith(top))).toEqual([])
})
