// The scheduler's end of the helper process in which files are read and written.
import { MINUTE_MS } from '../../shared/duration'
import { currentLanguage } from '../../shared/messages/say'
import { duration, msg } from '../../shared/messages/text'
import { Failure } from '../../shared/problem'
import { HelperCrash, HelperPool, HelperTimeout } from '../system/helper-process'
import type { Tasks } from './tasks'
import type { TransferFunctions } from './transfer.helper'

type Result<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>
type RunTask = <Name extends keyof Tasks>(
  task: Name,
  input: Parameters<Tasks[Name]>[0],
  signal?: AbortSignal,
) => Promise<Result<Name>>

export function taskRunner({ heapMb, timeoutMs }: { heapMb: number; timeoutMs: number }): RunTask {
  const helpers = new HelperPool<TransferFunctions>('transfer', { heapMb })
  return async (task, input, signal) => {
    try {
      const order = { task, json: JSON.stringify(input), language: currentLanguage() }
      return JSON.parse(await helpers.call('run', order, { signal, timeoutMs }))
    } catch (error) {
      if (error instanceof HelperTimeout)
        throw new Failure(
          msg('This was stopped after {limit}, and nothing was changed. Try fewer jobs at a time.', {
            limit: duration(timeoutMs),
          }),
        )
      if (error instanceof HelperCrash)
        throw new Failure(msg('This needed too much memory, and nothing was changed. Try fewer jobs at a time.'))
      throw error
    }
  }
}

export const runTask = taskRunner({ heapMb: 2048, timeoutMs: 2 * MINUTE_MS })
