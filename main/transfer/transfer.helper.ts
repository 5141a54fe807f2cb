import type { LanguageName } from '../../shared/messages/languages'
import { useLanguage } from '../../shared/messages/say'
import { serveHelper } from '../system/helper-main'
import { TASKS, type Tasks } from './tasks'

const functions = {
  /** The input and the result travel as JSON, the form in which jobs are stored and sent everywhere else. */
  async run({ task, json, language }: { task: keyof Tasks; json: string; language: LanguageName }): Promise<string> {
    // For the words that become part of a job, such as the name of an untitled event.
    await useLanguage(language)
    return JSON.stringify(await TASKS[task](JSON.parse(json) as never))
  },
}

export type TransferFunctions = typeof functions

serveHelper(functions)
