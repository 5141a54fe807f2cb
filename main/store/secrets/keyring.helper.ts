// Talks to the system's keyring. Its calls block for as long as a prompt is open, so they have a process of their own.
import { unescape } from 'node:querystring'
import type * as Binding from '@napi-rs/keyring'
import { hasCode } from '../../system/files'
import { serveHelper } from '../../system/helper-main'
import type { HelperCall } from '../../system/helper-protocol'
import { nativeModule } from '../../system/native'
import type { KeyringState } from '../../system/operating-system'
import { system } from '../../system/system'

const binding = (): typeof Binding => nativeModule('@napi-rs/keyring')

/** Left to choose, the library falls back to the Linux kernel's keys, which are lost at the next restart. */
const entry = (id: string): Binding.Entry =>
  new (binding().Entry)('Tickwheel', id, { linux: { store: 'secret-service' } })

/** A keyring with no password is a text file, which a line break or a backslash in a value can corrupt. */
const escaped = (value: string): string => value.replace(/[%\\\s\p{Cc}]/gu, encodeURIComponent)

function readValue(id: string): string | null {
  const stored = entry(id).getPassword()
  return stored && unescape(stored)
}

const functions = {
  /** Fails if there is a keyring and its binding does not load, so that the user can be told. */
  async state(): Promise<KeyringState> {
    const state = await system.keyringState()
    if (state === 'open') binding()
    return state
  },

  read: (ids: string[]): (string | null)[] => ids.map(readValue),

  /** Emits the id of each value that the keyring took and gives back unchanged. */
  write(values: Map<string, string>, { emit }: HelperCall<string>): void {
    for (const [id, value] of values) {
      try {
        entry(id).setPassword(escaped(value))
        if (readValue(id) === value) emit(id)
      } catch (error) {
        // Windows takes 1,280 characters at most. Any other refusal would meet the next value too.
        if (!hasCode(error, 'TooLong', 'Invalid')) throw error
      }
    }
  },

  /** Emits each id once it is gone. */
  remove(ids: string[], { emit }: HelperCall<string>): void {
    for (const id of ids) {
      entry(id).deletePassword()
      emit(id)
    }
  },
}

export type KeyringFunctions = typeof functions
serveHelper(functions)
