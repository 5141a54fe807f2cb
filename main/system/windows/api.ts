// The Win32 functions that Tickwheel calls. Constants keep the names that Microsoft's documentation gives them.
import { msg } from '../../../shared/messages/text'
import { Failure } from '../../../shared/problem'
import { nativeLibrary } from '../native'

export const POINTER_BYTES = process.arch === 'ia32' ? 4 : 8
const FORMAT_MESSAGE_FROM_SYSTEM = 0x1000
const FORMAT_MESSAGE_IGNORE_INSERTS = 0x200

export const kernel32 = nativeLibrary('kernel32.dll', {
  AssignProcessToJobObject: 'int intptr_t intptr_t',
  CloseHandle: 'int intptr_t',
  CreateFileW: 'intptr_t str16 uint32 uint32 void* uint32 uint32 intptr_t',
  CreateJobObjectW: 'intptr_t void* str16',
  CreateProcessW: 'int str16 void* void* void* int uint32 void* str16 void* void*',
  DefineDosDeviceW: 'int uint32 str16 str16',
  FormatMessageW: 'uint32 uint32 void* uint32 uint32 void* uint32 void*',
  GetDriveTypeW: 'uint32 str16',
  GetExitCodeProcess: 'int intptr_t void*',
  GetFileAttributesW: 'int32 str16',
  GetLastError: 'uint32',
  GetLogicalDrives: 'uint32',
  GetProcessTimes: 'int intptr_t void* void* void* void*',
  GetSystemPowerStatus: 'int void*',
  GetTickCount: 'uint32',
  IsProcessInJob: 'int intptr_t intptr_t void*',
  MultiByteToWideChar: 'int uint32 uint32 void* int void* int',
  OpenJobObjectW: 'intptr_t uint32 int str16',
  OpenProcess: 'intptr_t uint32 int uint32',
  QueryDosDeviceW: 'uint32 str16 void* uint32',
  ResumeThread: 'int32 intptr_t',
  SetHandleInformation: 'int intptr_t uint32 uint32',
  SetInformationJobObject: 'int intptr_t int void* uint32',
  SetThreadExecutionState: 'uint32 uint32',
  TerminateProcess: 'int intptr_t uint32',
  WaitForSingleObject: 'uint32 intptr_t uint32',
  WideCharToMultiByte: 'int uint32 uint32 str16 int void* int void* void*',
})

export const ntdll = nativeLibrary('ntdll.dll', { NtQuerySystemInformation: 'uint32 int void* uint32 void*' })

export const user32 = nativeLibrary('user32.dll', {
  FindWindowExW: 'intptr_t intptr_t intptr_t str16 str16',
  GetLastInputInfo: 'int void*',
  GetWindowThreadProcessId: 'uint32 intptr_t void*',
  IsWindowVisible: 'int intptr_t',
  PostMessageW: 'int intptr_t uint32 uintptr_t intptr_t',
  ShutdownBlockReasonCreate: 'int intptr_t str16',
})

export const iphlpapi = nativeLibrary('iphlpapi.dll', { GetBestInterfaceEx: 'uint32 void* void*' })
/** Apart from the rest, since Windows has it only from version 2004 on. */
export const connectivity = nativeLibrary('iphlpapi.dll', { GetNetworkConnectivityHint: 'uint32 void*' })

/** The error in Windows's own words, which are in the user's language. */
export function windowsError(code: number = kernel32().GetLastError()): Failure {
  const text = Buffer.alloc(2048)
  const flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS
  const length = kernel32().FormatMessageW(flags, null, code, 0, text, text.length / 2, null)
  const cause = text.toString('utf16le', 0, 2 * length).trim()
  return new Failure(msg('Windows reported error {code}. {cause}', { code: String(code), cause }))
}

/** For the many functions that fail with 0. */
export function checked(result: number): number {
  if (result === 0) throw windowsError()
  return result
}

/** Uses a handle and closes it. Gives nothing for the 0 of a handle that could not be opened. */
export function withHandle<T>(handle: number, use: (handle: number) => T): T | undefined {
  if (handle === 0) return undefined
  try {
    return use(handle)
  } finally {
    kernel32().CloseHandle(handle)
  }
}

/** A handle or an id in a structure. However wide the field, Windows uses only its low 32 bits. */
export function readHandle(structure: Buffer, offset: number = 0): number {
  return structure.readInt32LE(offset)
}
