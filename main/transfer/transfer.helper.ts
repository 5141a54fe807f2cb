import { serveHelper } from '../system/helper-main'
import { TASKS, type Tasks } from './tasks'

const functions = {
  /** The input and the result travel as JSON, the form in which jobs are stored and sent everywhere else. */
  async run({ task, json }: { task: keyof Tasks; json: string }): Promise<string> {
    return JSON.stringify(await TASKS[task](JSON.parse(json) as never))
  },
}

export type TransferFunctions = typeof functions

serveHelper(functions)
