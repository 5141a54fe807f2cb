import * as v from 'valibot'
import { InvalidInput } from './problem'
import { shortened } from './words'

function explain(issue: v.BaseIssue<unknown>): string {
  const key = shortened(String(issue.path?.at(-1)?.key ?? 'The value'), 60)
  if (issue.kind === 'validation') return issue.message
  if (issue.expected === 'never') return `Unknown key "${key}". Check its spelling.`
  if (issue.input === undefined) return `"${key}" is missing.`
  return `"${key}" must be ${issue.expected?.replace(/^\((.*)\)$/, '$1')}, not ${shortened(issue.received, 60)}.`
}

/** The input as the schema reads it, or an InvalidInput that names the field and the cause. */
export function validate<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input)
  if (result.success) return result.output
  // A misspelt key also leaves the right one missing; the misspelling is the cause.
  const issue = result.issues.find((each) => each.expected === 'never') ?? result.issues[0]
  throw new InvalidInput(explain(issue), v.getDotPath(issue) ?? undefined)
}
