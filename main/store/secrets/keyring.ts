import { MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { msg, type Text } from '../../../shared/messages/text'
import { Failure, textOf } from '../../../shared/problem'
import { hasCode } from '../../system/files'
import { HelperPool, HelperTimeout } from '../../system/helper-process'
import type { KeyringState } from '../../system/operating-system'
import type { KeyringFunctions } from './keyring.helper'

const STATE_LIMIT_MS = 5 * SECOND_MS
/** Long enough to answer the prompt that macOS shows the first time that a program reads a secret. */
const CALL_LIMIT_MS = 30 * SECOND_MS
/** After a prompt was dismissed or ignored, the next one waits this long. */
const PROMPT_PAUSE_MS = 5 * MINUTE_MS

type ClosedState = Exclude<KeyringState, 'open'>

const WORDS: Record<ClosedState, { failure: Text; need: Text; state: Text }> = {
  locked: {
    failure: msg("The job's secrets are in the system's keyring, which is locked. Unlock it and try again."),
    need: msg('the keyring to be unlocked'),
    state: msg('the keyring is locked'),
  },
  unreachable: {
    failure: msg(
      "The job's secrets are in the system's keyring, which cannot be reached. Try again in your desktop session.",
    ),
    need: msg('the keyring that holds its secrets'),
    state: msg('the keyring cannot be reached'),
  },
}

export class KeyringClosed extends Failure {
  /** The words for a run that waits, as a condition has them. */
  readonly obstacle: { need: Text; state: Text }

  constructor(readonly reason: ClosedState) {
    const { failure, ...obstacle } = WORDS[reason]
    super(failure)
    this.obstacle = obstacle
  }
}

/** The system's keyring: the Secret Service on Linux, the Keychain on macOS, the Credential Manager on Windows. */
export class Keyring {
  /** Why Tickwheel itself could not use the keyring when it last asked. */
  fault?: Text
  private readonly helpers = new HelperPool<KeyringFunctions>('keyring')
  private readonly closing = new AbortController()
  private readonly options = { timeoutMs: CALL_LIMIT_MS, signal: this.closing.signal }
  private asking?: Promise<KeyringState>
  private pausedUntilMs = 0

  /** Many jobs ask at the same moment, and share one answer. */
  state(): Promise<KeyringState> {
    if (process.env.TICKWHEEL_KEYRING === 'off') return Promise.resolve('unreachable')
    if (performance.now() < this.pausedUntilMs) return Promise.resolve('locked')
    this.fault = undefined
    this.asking ??= this.helpers
      .call('state', undefined, { timeoutMs: STATE_LIMIT_MS, signal: this.closing.signal })
      .catch((error: unknown): KeyringState => {
        if (!(error instanceof HelperTimeout)) this.fault = textOf(error)
        return 'unreachable'
      })
      .finally(() => (this.asking = undefined))
    return this.asking
  }

  /** `null` for an id that it does not hold. Rejects with `KeyringClosed`. */
  async read(ids: string[]): Promise<(string | null)[]> {
    const state = await this.state()
    if (this.fault) throw new Failure(this.fault)
    if (state !== 'open') throw new KeyringClosed(state)
    // Reads take turns, so that there is one prompt at most.
    return this.helpers.call('read', ids, { ...this.options, key: 'read' }).catch((error: unknown) => {
      throw new KeyringClosed(this.noteRefusal(error))
    })
  }

  /** Returns the ids that it took. */
  write(values: Map<string, string>): Promise<Set<string>> {
    return this.change('write', values)
  }

  /** Returns the ids that are gone. */
  remove(ids: string[]): Promise<Set<string>> {
    return this.change('remove', ids)
  }

  /** Gives up the calls under way, so that an open prompt does not hold up quitting. */
  close(): void {
    this.closing.abort()
  }

  private async change(name: 'write' | 'remove', input: Map<string, string> | string[]): Promise<Set<string>> {
    const done = new Set<string>()
    const options = { ...this.options, onEvent: (id: string) => done.add(id) }
    // A keyring that has done some is not refusing: there were too many for one call.
    await this.helpers.call(name, input, options).catch((error: unknown) => done.size > 0 || this.noteRefusal(error))
    return done
  }

  private noteRefusal(error: unknown): ClosedState {
    if (!hasCode(error, 'NoStorageAccess') && !(error instanceof HelperTimeout)) return 'unreachable'
    this.pausedUntilMs = performance.now() + PROMPT_PAUSE_MS
    return 'locked'
  }
}
