// Calls into the system's own libraries, through koffi. Structures are plain buffers, and handles are numbers.
import { createRequire } from 'node:module'
import type * as Koffi from 'koffi'
import { msg } from '../../shared/messages/text'
import { Failure, messageOf } from '../../shared/problem'

type NativeFunction = (...args: (number | string | Buffer | null | (string | null)[])[]) => number

/** Loads a package with native code, on first use, since that takes longer than a short command does. */
export function nativeModule<Module>(name: string): Module {
  try {
    return createRequire(import.meta.url)(name) as Module
  } catch (error) {
    const [cause = ''] = messageOf(error).split('\n')
    throw new Failure(msg('A native part of Tickwheel did not load ({cause}). Install Tickwheel again.', { cause }))
  }
}

let koffi: typeof Koffi | undefined

/** The `errno` that this thread's last native call left. */
export function lastErrorNumber(): number | undefined {
  return koffi?.errno()
}

/**
 * Gives a function that opens the library on first use. `null` stands for those that this process has already loaded.
 * Each signature is the result's type and then the parameters' types, in koffi's names.
 */
export function nativeLibrary<Name extends string>(
  file: string | null,
  signatures: Record<Name, string>,
): () => Record<Name, NativeFunction> {
  let functions: Record<string, NativeFunction> | undefined
  return () => {
    if (functions) return functions
    koffi ??= nativeModule<typeof Koffi>('koffi')
    const library = koffi.load(file)
    const bound = Object.entries<string>(signatures).map(([name, signature]): [string, NativeFunction] => {
      const [result = 'void', ...parameters] = signature.split(' ')
      // Only 32-bit Windows has calling conventions. Elsewhere koffi ignores this one.
      const convention = file?.endsWith('.dll') ? '__stdcall' : '__cdecl'
      return [name, library.func(convention, name, result, parameters)]
    })
    return (functions = Object.fromEntries(bound))
  }
}
