// What neither Linux nor Wine can show, against answers in the documented forms. None was captured on a real machine.
// The system's libraries are replaced, and all above them is real.
import { text } from 'node:stream/consumers'
import { Readable } from 'node:stream'
import { beforeEach, describe, expect, test, vi } from 'vitest'
import { localAmong } from '../../main/system/linux/file-system'
import { fileSystem as macFiles, parseMounts as macMounts } from '../../main/system/macos/file-system'
import { parseMountTable } from '../../main/system/mount-table'
import { batchFile, needsBatchFile } from '../../main/system/windows/batch-file'
import { outputDecoder } from '../../main/system/windows/code-page'
import { fileSystem as windowsFiles } from '../../main/system/windows/file-system'
import { underLetter } from '../../main/system/windows/share-letter'
import { windows } from '../../main/system/windows/windows'
import { say } from '../../shared/messages/say'

const native = vi.hoisted(() => ({}) as Record<string, (...args) => unknown>)
vi.mock('../../main/system/native', () => ({ nativeLibrary: () => () => native }))
const answer = (functions) => Object.assign(native, functions)

beforeEach(() => {
  for (const name of Object.keys(native)) delete native[name]
  answer({ GetLastError: () => 5, FormatMessageW: () => 0, CloseHandle: () => 1 })
})

describe('Windows', () => {
  test.each([
    ['a laptop on its charger', [1, 8], true],
    ['a laptop on its battery', [0, 1], false],
    ['a desktop that does not know its line', [255, 128], true],
    ['a machine that knows nothing', [255, 255], undefined],
  ])('mains power: %s', async (_, status, expected) => {
    answer({ GetSystemPowerStatus: (out) => (out.set(status), 1) })
    expect(await windows.onMainsPower()).toBe(expected)
  })

  test.each([
    [0, false],
    [1, false],
    [2, true],
    [3, true],
  ])('a connection of cost %i is metered: %s', async (cost, expected) => {
    answer({ GetNetworkConnectivityHint: (out) => (out.set([3, 0, 0, 0, cost]), 0) })
    expect(await windows.network.isMetered()).toBe(expected)
  })

  test('idle time is right after the tick count has started again', async () => {
    answer({ GetLastInputInfo: (out) => out.writeUInt32LE(2 ** 32 - 1000, 4), GetTickCount: () => 500 })
    expect(await windows.idleMs()).toBe(1500)
  })

  test('a call that fails is unknown, and never "no"', async () => {
    answer({ GetLastInputInfo: () => 0, GetSystemPowerStatus: () => 0, GetLogicalDrives: () => 0 })
    answer({ GetBestInterfaceEx: () => 1003, NtQuerySystemInformation: () => 0xc0000022 })
    const calls = [windows.idleMs(), windows.onMainsPower(), windows.hasDefaultRoute([]), windows.processes.find(4)]
    expect((await Promise.allSettled(calls)).map(({ status }) => status)).toEqual(calls.map(() => 'rejected'))
    expect(windowsFiles.localVolumes).toThrow('error 5')
    answer({ GetBestInterfaceEx: () => 1231 })
    expect(await windows.hasDefaultRoute([])).toBe(false)
  })

  test('the machine stays awake until the last run lets go', () => {
    const states = []
    answer({ SetThreadExecutionState: (flags) => states.push(flags) })
    const [first, second] = [windows.keepAwake('a'), windows.keepAwake('b')]
    for (const release of [first, first]) release()
    expect(states.at(-1)).toBe(0x80000001)
    second()
    expect(states.at(-1)).toBe(0x80000000)
  })

  test('a program with a window is asked to close, with its helpers, and the shell is ended', async () => {
    const [ended, asked] = [[], []]
    answer({
      FindWindowExW: (_, after) => ({ 0: 70, 70: 71, 71: 72 })[after] ?? 0,
      GetWindowThreadProcessId: (window, out) => out.writeUInt32LE({ 70: 999, 71: 10, 72: 20 }[window]),
      IsWindowVisible: (window) => Number(window !== 71),
      PostMessageW: (window, message) => asked.push([window, message]),
      OpenProcess: (_access, _inherit, pid) => pid,
      GetProcessTimes: (pid, created) => created.writeBigUInt64LE(BigInt(pid === 40 ? 9990 : pid * 10 + 7)),
      TerminateProcess: (pid) => ended.push(pid),
    })
    const parents = { 30: 20, 20: 10, 10: 1, 40: 10 }
    const targets = Object.entries(parents).map(([pid, parent]) => ({ pid: Number(pid), parent, started: `${pid}0` }))
    await windows.processes.end(targets, 'ask')
    expect([asked, ended.splice(0)]).toEqual([[[72, 0x10]], [10]])
    // 40 is by now the id of a later process.
    await windows.processes.end(targets.toReversed(), 'force')
    expect(ended).toEqual([10, 20, 30])
  })

  test.each([
    ['online only', 0x501620, true],
    ['kept on this device', 0x80420, false],
    ['sparse', 0x220, false],
    ['missing', -1, false],
  ])('a file that is %s', (_, attributes, expected) => {
    answer({ GetFileAttributesW: () => attributes })
    expect(windowsFiles.isOnlineOnly('C:\\a')).toBe(expected)
  })

  test('volumes leave out optical drives and shares', () => {
    const types = { 'C:\\': 3, 'D:\\': 5, 'E:\\': 2, 'Z:\\': 4 }
    answer({ GetLogicalDrives: () => 0x200001c, GetDriveTypeW: (root) => types[root] })
    expect(windowsFiles.localVolumes()).toEqual(['C:\\', 'E:\\'])
  })

  test('runs on one share use one free letter, which goes with the last', () => {
    const stacks = { 'C:': ['\\Device\\HarddiskVolume3'], 'Z:': ['\\Device\\LanmanRedirector\\;Z:0\\nas\\home'] }
    const inUse = () => Object.keys(stacks).filter((drive) => stacks[drive].length > 0)
    answer({
      GetLogicalDrives: () => inUse().reduce((mask, drive) => mask | (1 << (drive.charCodeAt(0) - 65)), 0),
      QueryDosDeviceW: (drive, out) => out.write(`${stacks[drive].join('\0')}\0\0`, 'utf16le') / 2,
      DefineDosDeviceW: (flags, drive, target) =>
        flags & 2
          ? stacks[drive].splice(stacks[drive].indexOf(target), 1).length
          : (stacks[drive] ??= []).unshift(target),
    })
    const folders = ['\\\\nas\\work\\a b', '\\\\nas\\work\\', '\\\\wsl$\\Debian', 'C:\\x'].map(underLetter)
    expect(folders.map(({ path }) => path)).toEqual(['Y:\\a b', 'Y:\\', 'X:\\', 'C:\\x'])
    expect(stacks['X:']).toEqual(['\\??\\UNC\\wsl$\\Debian'])
    folders[0].release()
    expect(inUse()).toContain('Y:')
    for (const folder of folders.slice(1)) folder.release?.()
    expect(inUse()).toEqual(['C:', 'Z:'])
  })

  describe('with code page 936', () => {
    const GBK = { 你: 'c4e3', 好: 'bac3' }
    const encoded = (text) =>
      Buffer.concat(
        [...text].map((one) => (GBK[one] ? Buffer.from(GBK[one], 'hex') : Buffer.from(one > '~' ? '?' : one))),
      )
    beforeEach(() => {
      answer({
        MultiByteToWideChar: (_page, _flags, bytes, _length, out) =>
          out.write(new TextDecoder('gbk').decode(bytes), 'utf16le') / 2,
        WideCharToMultiByte: (_page, _flags, text, _length, out) => encoded(text).copy(out),
      })
    })

    test('output is read wherever it is cut, also among lines in UTF-8', async () => {
      const output = Buffer.concat([encoded('a 你好\r\n'), Buffer.from('世界 🙂\n'), encoded('好')])
      for (let cut = 1; cut < output.length; cut++) {
        const pieces = Readable.from([output.subarray(0, cut), output.subarray(cut)])
        expect(await text(pieces.pipe(outputDecoder()))).toBe('a 你好\r\n世界 🙂\n好')
      }
    })

    test('a line without end is passed on whole', async () => {
      const line = Buffer.from('界'.repeat(100_000))
      const decoder = outputDecoder()
      const read = text(decoder)
      for (let at = 0; at < line.length; at += 10_001) decoder.write(line.subarray(at, at + 10_001))
      decoder.end()
      expect((await read) === line.toString()).toBe(true)
    })

    test('a batch file changes the code page only for text that needs it', () => {
      expect(['echo 你好', 'echo 안녕', 'echo 안녕 %A%', 'a\nb'].map(needsBatchFile)).toEqual([
        false,
        true,
        false,
        true,
      ])
      expect(batchFile('echo 你好\nb').bytes).toEqual(
        encoded('@echo off\r\necho 你好\r\nb\r\n@exit /b %errorlevel%\r\n'),
      )
      const { bytes, variables } = batchFile(':안\necho %값% 5% 안녕')
      expect(bytes.toString()).toContain('65001 <nul >nul\r\n:안\r\necho %값% 5%% %TICKWHEEL_TEXT_1%\r\n')
      expect(variables).toEqual({ TICKWHEEL_TEXT_1: '안녕' })
    })
  })
})

describe('macOS', () => {
  test('a dataless file is online only', () => {
    for (const [flags, expected] of [
      [0x40000020, true],
      [0x20, false],
    ] as const) {
      answer({
        getattrlist: (_path, request, out) => (
          out.writeUInt32LE(request.readUInt32LE(4) === 0x40000 ? flags : 0, 4),
          0
        ),
      })
      expect(macFiles.isOnlineOnly('/a')).toBe(expected)
    }
  })

  test("Finder tags are read, and the system's own attributes are not", () => {
    const tags = 'com.apple.metadata:_kMDItemUserTags'
    const give = (value, out) => (out ? out.write(value) : value.length)
    answer({
      listxattr: (_path, out) => give(`com.apple.macl\0${tags}\0com.apple.provenance\0`, out),
      getxattr: (_path, _name, out) => give('bplist00', out),
    })
    expect([...macFiles.readAttributes('/a')]).toEqual([[tags, Buffer.from('bplist00')]])
  })

  test('only a denial by the privacy settings names them', () => {
    expect(say(macFiles.accessAdvice({ code: 'EPERM' }))).toContain('Privacy & Security')
    expect(macFiles.accessAdvice({ code: 'EACCES' })).toBeUndefined()
  })

  test('volumes are those that the Finder shows', () => {
    const listing = `/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
devfs on /dev (devfs, local, nobrowse)
map auto_home on /System/Volumes/Data/home (autofs, automounted, nobrowse)
/dev/disk4s1 on /Volumes/Back on (2) (exfat, local, nodev, nosuid, noowners)
//me@nas/home on /Volumes/home (smbfs, nodev, nosuid, mounted by me)`
    expect(macMounts(listing)).toEqual(['/', '/Volumes/Back on (2)'])
  })
})

test("Linux's volumes leave out shares, snaps and the kernel's own", () => {
  const table = `/dev/sda2 / ext4 rw 0 0
proc /proc proc rw 0 0
/dev/loop3 /snap/core/1 squashfs ro 0 0
nas:/home /mnt/nas nfs4 rw 0 0
/dev/sdb1 /media/me/My\\040Drive fuseblk rw 0 0`
  expect(localAmong(parseMountTable(table))).toEqual(['/', '/media/me/My Drive'])
})
