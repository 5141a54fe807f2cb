/** An error as it travels between processes. `invalid` is the caller's input (exit status 2), `failed` is not (1). */
export interface Problem {
  kind: 'invalid' | 'failed'
  message: string
  /** The dotted path of the input at fault, such as `schedule.expression`. */
  field?: string
}

export type Reply<T> = { ok: true; value: T } | { ok: false; problem: Problem }

/** Thrown for input that cannot be accepted. The message is a sentence for the user that names the cause. */
export class InvalidInput extends Error {
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super(message)
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function problemOf(error: unknown): Problem {
  return error instanceof InvalidInput
    ? { kind: 'invalid', message: error.message, field: error.field }
    : { kind: 'failed', message: messageOf(error) }
}

/** The reply's value, or its problem thrown again on this side. */
export function unwrap<T>(reply: Reply<T>): T {
  if (reply.ok) return reply.value
  const { kind, message, field } = reply.problem
  throw kind === 'invalid' ? new InvalidInput(message, field) : new Error(message)
}
