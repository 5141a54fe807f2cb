// The words of time that a typed word is a slip or a shortening of.
import { distance } from 'fastest-levenshtein'
import { DAY_NAMES, MONTH_NAMES } from './names'

const SPELLINGS = [
  ...DAY_NAMES.flatMap((name) => [name, `${name}s`]),
  ...MONTH_NAMES.filter((name) => name.length > 4),
  ...'tomorrow tonight today midnight morning afternoon evening night weekday weekdays weekend weekends'.split(' '),
  ...'every everyday daily weekly monthly yearly hourly minutes hours except until next other'.split(' '),
]
/** Too near to other words, except after "in 2" or "every 3". */
export const COUNTED_SPELLINGS = ['mins', 'days', 'weeks', 'months', 'years']
const SHORT_FORMS = new Map([
  ['tom', 'tomorrow'],
  ['thus', 'thurs'],
  ['wkend', 'weekend'],
  ['wkends', 'weekends'],
  ['wkday', 'weekday'],
  ['wkdays', 'weekdays'],
  ['nex', 'next'],
  ['evy', 'every'],
  ['aftr', 'after'],
  ['teh', 'the'],
])

const wordSet = (...rows: string[]): Set<string> => new Set(rows.join(' ').split(' '))

/** Names and nouns that are one slip away, and are never meant as time. */
const NEVER_SLIPS = wordSet(
  'sundae sundaes sundry monody frida match marsh marco marc marci mach avril augusta auguste toddy mooring',
  'emery evert daisy horus houri excerpt tomboy weekender others otter ocher nearly dearly pearly',
)
/** Real words that may well be slips. */
export const LOOKALIKES = wordSet(
  'tom thus toady mourning moaning morphing eventing nigh ever very dairy dally drily weakly weakened',
  'minuets expect mothy yearn weeded midlight neat nest newt',
)

/** Whether the name begins like the word and has all of its letters, in order. */
function isShortFor(word: string, name: string): boolean {
  let found = 0
  for (const letter of name) if (letter === word[found]) found++
  return name[0] === word[0] && found === word.length
}

/** "Tn", "satur", "aftn". So are many real words, which is why this alone proves nothing. */
export function mayBeShortened(word: string): boolean {
  return SPELLINGS.some((name) => isShortFor(word, name))
}

/** A long name may have two slips, and so may letters in the wrong order. Only a long name may lose its first letter. */
function isSlipFor(word: string, name: string): boolean {
  const letters = (text: string): string => [...text].sort().join('')
  const slips = distance(name, word)
  if (name[0] !== word[0] && !name.startsWith(word.charAt(1) + word.charAt(0))) return slips === 1 && name.length > 5
  if (slips === 2 && (name.length > 7 || letters(name) === letters(word))) return true
  return slips === 1 || (!/[aeiou]/.test(word) && isShortFor(word, name))
}

/** The word that this one is a slip of the finger away from. */
export function respelled(word: string, spellings: string[] = SPELLINGS): string | undefined {
  if (SHORT_FORMS.has(word)) return SHORT_FORMS.get(word)
  if (word.length < 4 || word.length > 12 || spellings.includes(word) || NEVER_SLIPS.has(word)) return undefined
  return spellings.filter((name) => isSlipFor(word, name)).sort((a, b) => distance(a, word) - distance(b, word))[0]
}
