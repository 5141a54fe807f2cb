import type { WordChoice } from '../../shared/phrase'

/**
 * The choices that still hold after an edit, at the places that their words now have. An edit to a word or right beside
 * it can change what it means, as "weekends" does after "no", so that choice lapses.
 */
export function carriedChoices(choices: WordChoice[], before: string, after: string): WordChoice[] {
  const shift = after.length - before.length
  return choices.flatMap((choice) => {
    const { start, end } = choice
    const next = /^\s*\S+/.exec(before.slice(end))?.[0]
    const previous = /\S+\s*$/.exec(before.slice(0, start))?.[0]
    if (next && after.startsWith(before.slice(0, end) + next)) return choice
    if (previous && after.endsWith(previous + before.slice(start)))
      return { ...choice, start: start + shift, end: end + shift }
    return []
  })
}

/** The earlier choices with newer ones in place of those that they overlap. */
export function withChoices(earlier: WordChoice[], newer: WordChoice[]): WordChoice[] {
  return [...earlier.filter((old) => !newer.some(({ start, end }) => start < old.end && old.start < end)), ...newer]
}
