// Programs that print a value encode some of its characters and not others, and no two agree on which. So a secret is
// matched one character at a time, in any of that character's spellings.
//
// Output is bytes that need not be valid text. Here it is held in strings with one character for each byte.

/** A character's spellings, by their first byte. */
type Spellings = Map<string, string[]>

const SHORT_FORMS: Record<string, string[]> = {
  ' ': ['+'],
  '\n': ['\\n'],
  '\r': ['\\r'],
  '\t': ['\\t'],
  '\b': ['\\b'],
  '\f': ['\\f'],
  '\v': ['\\v'],
  '\x07': ['\\a'],
  '\x1b': ['\\e', '\\E'],
  "'": [`'\\''`, `'"'"'`, `''`, '&apos;', '&#039;'],
  '"': ['""', '&quot;'],
  '&': ['&amp;'],
  '<': ['&lt;'],
  '>': ['&gt;'],
}

const WHITE_SPACE = /^[\t-\r ]$/

function numericForms(character: string, digits: (hex: string) => string): string[] {
  const hex = (number: number, width: number): string => digits(number.toString(16).padStart(width, '0'))
  const bytes = [...Buffer.from(character)]
  const units = character.split('').map((unit) => unit.charCodeAt(0))
  const point = character.codePointAt(0) ?? 0
  return [
    bytes.map((byte) => `%${hex(byte, 2)}`).join(''),
    bytes.map((byte) => `\\x${hex(byte, 2)}`).join(''),
    bytes.map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(''),
    units.map((unit) => `\\u${hex(unit, 4)}`).join(''),
    `\\x${hex(point, 2)}`,
    `\\U${hex(point, 8)}`,
    `&#x${hex(point, 1)};`,
    `&#${point};`,
  ]
}

/** As it is, and as an address, JSON, HTML, a shell or a programming language writes it. */
function formsOf(character: string): string[] {
  const once = [
    ...numericForms(character, (hex) => hex),
    ...numericForms(character, (hex) => hex.toUpperCase()),
    ...(SHORT_FORMS[character] ?? []),
    ...(/\w/.test(character) ? [] : [`\\${character}`]),
  ]
  // An address inside an address, or JSON inside JSON.
  const twice = once.flatMap((form) => [encodeURIComponent(form), JSON.stringify(form).slice(1, -1)])
  return [character, ...once, ...twice]
}

const known = new Map<string, Spellings>()

function spellingsOf(character: string): Spellings {
  const cached = known.get(character)
  if (cached) return cached
  const spellings: Spellings = new Map()
  for (const form of new Set(formsOf(character))) {
    // The output is searched with all its white space as plain spaces.
    const bytes = Buffer.from(form.replace(/[\t-\r]/g, ' ')).toString('latin1')
    const first = bytes.charAt(0)
    spellings.set(first, [...(spellings.get(first) ?? []), bytes])
  }
  known.set(character, spellings)
  return spellings
}

export interface Match {
  /** Where the secret ends, if it is there whole. */
  end?: number
  /** The text ran out while it could still become the secret. */
  isCutOff: boolean
}

export class SpelledSecret {
  private readonly characters: { spellings: Spellings; isWhiteSpace: boolean }[]

  constructor(characters: string[]) {
    this.characters = characters.map((each) => ({ spellings: spellingsOf(each), isWhiteSpace: WHITE_SPACE.test(each) }))
  }

  get firstBytes(): string[] {
    return [...(this.characters[0]?.spellings.keys() ?? [])]
  }

  /** One spelling can begin another, as `\` does `\\`, so all the places that the secret may have reached are followed. */
  matchAt(text: string, start: number): Match {
    let places = [start]
    let isCutOff = false
    for (const { spellings, isWhiteSpace } of this.characters) {
      // A run of white space is searched as one space, which an earlier character may have used already.
      const reached = isWhiteSpace ? places.filter((at) => at > start && text[at - 1] === ' ') : []
      for (const at of places) {
        if (at === text.length) isCutOff = true
        for (const spelling of spellings.get(text.charAt(at)) ?? []) {
          const end = at + spelling.length
          if (end > text.length) isCutOff ||= spelling.startsWith(text.slice(at))
          else if (text.startsWith(spelling, at) && !reached.includes(end)) reached.push(end)
        }
      }
      if (reached.length === 0) return { isCutOff }
      places = reached
    }
    return { end: Math.max(...places), isCutOff }
  }
}
