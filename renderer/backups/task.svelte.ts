import { messageOf } from '../../shared/problem'
import type { Progress } from '../../shared/run'
import { call, onEvent } from '../lib/api'
import { attempt } from '../lib/toasts.svelte'

/** A verify or a restore that the window has asked for, one at a time. */
export class Task {
  /** Set for as long as it runs. */
  progress: Progress | undefined = $state.raw()
  failure: string | undefined = $state()
  private id: string | undefined

  /** Gives the result, or nothing after a failure or a stop. */
  async run<Result>(phase: string, work: (taskId: string) => Promise<Result>): Promise<Result | undefined> {
    const taskId = (this.id = crypto.randomUUID())
    this.progress = { phase, files: 0, bytes: 0 }
    this.failure = undefined
    const stopListening = onEvent('progress', ({ id, progress }) => id === taskId && (this.progress = progress))
    try {
      return await work(taskId)
    } catch (error) {
      this.failure = messageOf(error)
      return undefined
    } finally {
      stopListening()
      this.id = this.progress = undefined
    }
  }

  stop(): void {
    if (this.id !== undefined) void attempt(call('backups.cancel', { taskId: this.id }))
  }
}
