import { durationMs } from '../../shared/duration'
import { say } from '../../shared/messages/say'
import { duration } from '../../shared/messages/text'

/** The usual lengths of time, and among them the current one, which the command line may have set to any. */
export function lengthChoices(usual: string[], current: string | null): { value: string; label: string }[] {
  return [...new Set(current ? [...usual, current] : usual)]
    .sort((a, b) => durationMs(a) - durationMs(b))
    .map((value) => ({ value, label: say(duration(durationMs(value))) }))
}
