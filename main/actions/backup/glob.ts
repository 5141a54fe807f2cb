// Matches the patterns of exclusions and of searches. A regular expression would try every way of sharing a name among
// the stars, which for a dozen stars never ends. Here the time is at most the pattern's length times the name's.
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'

const MOST_ALTERNATIVES = 1000

/** A test for one item, or `any` for any number of items. */
type Step = ((item: string) => boolean) | 'any'

/** On a mismatch only the last `any` takes one more item. Whatever an earlier one could take, the last can too. */
function follows(steps: Step[], items: string[]): boolean {
  let next = 0
  let retry: { next: number; index: number } | undefined
  for (let index = 0; index < items.length;) {
    const step = steps[next]
    if (step === 'any') retry = { next: ++next, index }
    else if (step?.(items[index] ?? '')) {
      next++
      index++
    } else if (retry) {
      next = retry.next
      index = ++retry.index
    } else return false
  }
  return steps.every((step, index) => index < next || step === 'any')
}

/** `oa`, `a-z` or `!0-9`. */
function setStep(text: string): Step {
  const isNegated = /^[!^]/.test(text)
  const ranges = [...text.slice(isNegated ? 1 : 0).matchAll(/(.)(?:-(.))?/gsu)]
  return (character) => ranges.some(([, from = '', to = from]) => from <= character && character <= to) !== isNegated
}

function characterStep([token, escaped, set]: RegExpMatchArray): Step {
  if (token === '*') return 'any'
  if (token === '?') return () => true
  return set === undefined ? (character) => character === (escaped ?? token) : setStep(set)
}

/** `*.{jpg,png}` is `*.jpg` and `*.png`. */
function alternativesOf(name: string): string[] {
  const open = [name]
  const done: string[] = []
  for (let text = open.pop(); text !== undefined; text = open.pop()) {
    const [, start, choices, end] = /^(.*)(?<!\\)\{([^{}]*(?:,|\.\.)[^{}]*)\}(.*)$/s.exec(text) ?? []
    if (choices === undefined) done.push(text)
    else open.push(...choices.split(',').map((choice) => start + choice.replace(/^(.)\.\.(.)$/, '[$1-$2]') + end))
    if (done.length > MOST_ALTERNATIVES)
      throw new InvalidInput(msg('The pattern {name} has too many alternatives.', { name }))
  }
  return done
}

function nameStep(name: string): Step {
  if (name === '**') return 'any'
  // Brackets are common in names, so they are literal, except in an ending such as `*.[oa]` or `*.{jpg,png}`.
  const isEnding = name.startsWith('*.')
  const token = isEnding ? /\\(.)|\[([!^]?.[^\]]*)\]|./gsu : /\\(.)|./gsu
  const alternatives = (isEnding ? alternativesOf(name) : [name]).map((text) =>
    [...text.matchAll(token)].map(characterStep),
  )
  return (subject) => alternatives.some((steps) => follows(steps, [...subject]))
}

/** `*` and `?` stay within a name, and `**` stands for any number of folders. A backslash makes a sign literal. */
export function globMatcher(pattern: string): (path: string) => boolean {
  const steps = pattern.split('/').map(nameStep)
  return (path) => follows(steps, path.split('/'))
}
