// Secrets that are typed into a command, as in `curl -u me:hunter2`. A preview or an export shows LEFT_OUT in the place
// of each, and an import over the same job puts them back.
import type { JobInput } from '../../shared/job'
import { isMessage, type Text } from '../../shared/messages/text'
import { jobWithoutSecrets, variablesOf } from '../../shared/secrets'
import { mapTexts, textsOf } from './job-texts'
import { replaceSpans, secretSpans, type TextKind } from './typed-secrets/find'

/** A plain word, so that a shell does nothing with it if the command is run as it is. */
export const LEFT_OUT = 'SECRET_LEFT_OUT'

export function secretsIn(text: string): string[] {
  return secretSpans(text, 'other').map(({ start, end }) => text.slice(start, end))
}

/** The text with LEFT_OUT for each secret. */
export function maskedText(text: string): string {
  return replaceSpans(text, secretSpans(text, 'other'), () => LEFT_OUT)
}

/** For a message that quotes a file. */
export function maskedMessage(text: Text): Text {
  if (typeof text === 'string') return maskedText(text)
  const mask = (value: unknown): unknown =>
    Array.isArray(value)
      ? value.map(mask)
      : typeof value === 'string' || isMessage(value)
        ? maskedMessage(value)
        : value
  const values = Object.entries(text.values).map(([name, value]) => [name, mask(value)])
  return { ...text, values: Object.fromEntries(values) }
}

/** The job as a preview or an export shows it, and the secrets that were typed into its commands. */
export function masked<Given extends JobInput>(given: Given): { job: Given; inline: string[] } {
  const inline: string[] = []
  const { secret = {}, notSecret } = variablesOf(given.action)
  const mask = (text: string, kind: TextKind, found: string[]): string =>
    replaceSpans(text, secretSpans(text, kind, notSecret), (typed) => {
      found.push(typed)
      return LEFT_OUT
    })
  const job = mapTexts(jobWithoutSecrets(given), (text, role, variable) => {
    if (variable !== undefined && secret[variable] === false) return text
    return mask(text, role === 'command' ? 'command' : 'other', inline)
  })
  // A job from a crontab may be named after its command.
  const name = inline.length > 0 ? mask(job.name, 'other', []) : job.name
  return { job: { ...job, name }, inline }
}

export function leftOutCount(job: JobInput): number {
  return textsOf(job).reduce((count, { text }) => count + text.split(LEFT_OUT).length - 1, 0)
}

function allTexts(job: JobInput): string[] {
  return [...textsOf(job).map(({ text }) => text), job.name]
}

/**
 * Puts the existing job's secrets back, but only into a text that is otherwise the same. An edited command may speak to
 * another host, which must not be sent the password.
 */
export function withInlineSecretsOf(existing: JobInput, job: JobInput): JobInput {
  if (leftOutCount(job) === 0) return job
  const whole = allTexts(jobWithoutSecrets(existing))
  const shown = allTexts(masked(existing).job)
  const refill = (text: string): string => {
    const index = shown.indexOf(text)
    if (index < 0 || !text.includes(LEFT_OUT)) return text
    // Texts that differ only in their secrets get them back in turn.
    shown.splice(index, 1)
    return whole.splice(index, 1).join('')
  }
  return { ...mapTexts(job, refill), name: refill(job.name) }
}
