// How an English line hangs together: its opening request, the words around a clause, and its title.
import { namesTime, type Clause, type Facts, type Hint, type Stretch } from '../facts'
import { Line, type Surroundings, type TimeWord } from '../line'
import { scan } from '../scan'
import { isElapsed } from '../span'
import { BEFORE_SHORT_YEAR } from './dates'
import { DAY_WORDS, MONTH_WORDS } from './names'
import { areAdjacent, ENGLISH, meaningsOf } from './grammar'
import { isTimeWord, timeWords } from './time-words'

const REQUEST =
  "(?:(?:please|pls|can you|could you) +)?(?:remind +me|(?:(?:set|add|create) +(?:an? +)?)?reminder:?|remember(?= +to )|don'?t +forget(?= +to ))(?![a-z])"
const LEAD_IN = new RegExp(`^ *${REQUEST}(?: +(?:to|about|that|of|for)(?= ))?`)
/** "In 10 min remind me to call", "call Bob, remind me in 10 min". */
const INNER_REQUEST = /^[ ,]*(?:please +)?remind +me(?: +(?:to|about|that|of)(?= ))?|[ ,]remind +me *$/
/** From a "remind me" to where it begins to say of what. */
const REQUEST_PHRASE =
  /(?<!\bto +)\b(?:remind|warn|alert|notify|nag|ping) +me\b(?:(?! +(?:to|about|(?<=me +)of|that(?! +(?:day|week))) +[^ ,;.])[^,;.!()])*/g
const REQUEST_WORDS = /\b(?:(?:remind|warn|alert|notify|nag|ping) +me|please|pls|thanks|then|for|with|about|it)\b|[_"]/g
const TIMER = /\b(?:timer|countdown)\b/
/** What asks for a timer and is no part of its name: "set a" focus timer, "timer for" pasta. */
const TIMER_REQUEST =
  /^(?:please )?(?:(?:set|start) (?:an? )?)?(?:timer|countdown)\b[ :,-]*(?:(?:for|to) (?:the )?)?|^(?:set|start) an? (?=\S+ timer\b)/i

/** How far around a stretch its surroundings are looked for. */
const REACH = 40
const DETERMINER = /(?:^| )(?:the|an?|my|our|your|his|her|their) +$/
/** Nouns that are followed by a number which names one of them. */
const LABEL = new RegExp(
  '(?:^| )(?:room|rm|gate|platform|terminal|bus|route|line|flight|train|table|seat|floor|level|flat|apt|unit|suite|bay|' +
    'chapter|ch|pages?|pp?|section|part|lesson|module|exercise|question|problem|set|step|stage|phase|round|sprint|' +
    'episode|ep|season|series|volume|vol|version|number|no|nr|issue|ticket|pr|bug|invoice|order|item|task|pill|dose|' +
    'size|grade|class|group|channel|court|zone|lab|quiz|test|exam|assignment|homework|hw|draft|(?<!(?:every|each|a|per|other|next|this) +)(?:day|week|year))\\.? +$',
)
const PREPOSITION = /(?:^| )(?:for|about|of|re:?|regarding|with|to|from|since) +$/
const EMBEDDING = /(?:^| )(?:about|that|re:?|regarding|if|whether|because|for|the|is|are|was) [^,;]*$/
/** A time that is followed by one of these, or by punctuation, does not describe what follows. */
const NEW_THOUGHT = new RegExp(
  '^ *(?:$|[,;:.!?()"_#@$-]|(?:about|re|regarding|with|w/|to|for|in|on|at|from|and|or|if|when|while|so|because|that|' +
    'before|after|during|until|till|via|please|asap|the|an?|my|i|we|only|too|also|off|of|then|but) )',
)
const CONJUNCTION = /^[ ,]*(and|or|&|\+|\/|then|and then|and also|and again|also|but|plus|to|-)[ ,]*$/
const SMALL_WORDS = /^(?:[ ,;:.()/&+@~-]|\b(?:at|on|in|the|of|and|but|by|from|to|this|also|too|only|an?)\b)*$/
const CALENDAR_WORD = new RegExp(`^(?:${DAY_WORDS}|${MONTH_WORDS})$`, 'i')
const BEFORE_WEEKDAY = new RegExp(`^ +(?:${DAY_WORDS})\\b`)
const FIRST_NAME = /^(?:(?:april|may|june|august|jan|tom|eve)(?: and | & |$))+$/
const HONORIFIC = /(?:^| )(?:dr|mr|mrs|ms|prof)\. +$/
const FORMS_OF_ADDRESS = 'dr|mrs?|ms|miss|aunt(?:ie|y)?|uncle|cousin|gran(?:ny|dma|dpa|dad)?|nana?'
const CONTACTING = 'call|ring|phone|text|e?mail|message|ping|ask|tell|meet|see|visit|thank|invite|pay|up'
const BEFORE_PERSON = new RegExp(`(?:^| )(?:${CONTACTING}|${FORMS_OF_ADDRESS}|and) +$`)
/** In "call Bob 8 tonight" the name is over before the number, as it is not in "install Windows 11 tonight". */
const AFTER_PERSON = new RegExp(`(?:^| )(?:${CONTACTING}|with|w/) +(?:[a-z.]+ +){1,2}$`)
const BEFORE_WORK = /(?:^| )(?:[Ww]atch|[Rr]ead|[Pp]lay) +(?:\p{Lu}\S* +)*$/u
/** Things that are named after their day, as "monday report" is. */
const DATED_THING =
  /^ +(?:reports?|notes|slides|agenda|minutes|newsletter|numbers|figures|invoices?|rent|bills?|paper|roast)(?![a-z])/

/** The parts of the day, and the meals that belong to them. */
const HINTS: [RegExp, Hint][] = [
  [/\b(?:breakfast|mornings?)\b/, 'morning'],
  [/\b(?:lunch|brunch)\b/, 'midday'],
  [/\bafternoons?\b/, 'afternoon'],
  [/\b(?:dinner|supper|evenings?)\b/, 'evening'],
  [/\b(?:nights?|bedtime)\b/, 'night'],
]
/** "Book dinner at 9" says nothing of when the booking is made, so its hour is asked about. */
const ARRANGING = /^(?:book|order|buy|reserve|plan|cancel|confirm|defrost)\b|\b(?:reservation|booking|tickets?)\b/
/** The word ends its noun phrase, as it does not in "birthday cake". */
const ANNIVERSARY = /\b(?:birthday|b-?day|anniversary|anniv)\b(?! +(?!(?:is|of|for|and|with|to)\b)[a-z])/

export class EnglishLine extends Line {
  readonly titleStart: number = LEAD_IN.exec(this.plain)?.[0].length ?? 0

  timeWords(stretch: Stretch): TimeWord[] {
    return timeWords(this.plain, stretch)
  }

  scan(): Clause[] {
    // Capitals set a word apart from the title, as a colon does: "URGENT call the vet".
    const clauses = scan(ENGLISH, this.plain, this.titleStart).map((clause) =>
      this.text.startsWith('URGENT', clause.start) ? { ...clause, keepsWords: false } : clause,
    )
    return this.withTimer(clauses)
  }

  saysTimer(): boolean {
    return TIMER.test(this.plain)
  }

  /** Beside the word "timer", the only length in a line is how long it runs. */
  protected withTimer(clauses: Clause[]): Clause[] {
    const [only, another] = clauses.filter(({ facts }) => namesTime(facts) || facts.lasting)
    const delay = only?.facts.delay ?? only?.facts.lasting
    if (another || !isElapsed(delay) || !this.saysTimer()) return clauses
    return clauses.map((clause) => (clause === only ? { ...clause, facts: { delay }, certainty: 'firm' } : clause))
  }

  requests(): Stretch[] {
    return Array.from(this.plain.matchAll(REQUEST_PHRASE), ({ 0: words, index }) => ({
      start: index,
      end: index + words.length,
    })).filter(({ start, end }) => start >= this.titleStart || /^ +[a-z]/.test(this.plain.slice(end)))
  }

  isFiller({ start, end }: Stretch): boolean {
    return SMALL_WORDS.test(this.plain.slice(start, end).replace(REQUEST_WORDS, ''))
  }

  reworded({ start, end, meant }: Stretch & Pick<TimeWord, 'meant'>): string | undefined {
    if (meant) return this.text.slice(0, start) + meant + this.text.slice(end)
    const isBeforeWeekday = BEFORE_WEEKDAY.test(this.plain.slice(end))
    const opening = this.text.slice(0, start).replace(/\b(?:on +)?the +$|\bon +$/i, '')
    if (isBeforeWeekday && /^(?:following|subsequent)$/.test(this.plain.slice(start, end)))
      return `${opening}next${this.text.slice(end)}`
    if (isBeforeWeekday && /^[a-z\d]+(?:st|nd|rd|th)$/.test(this.plain.slice(start, end)))
      return `${opening}on the ${this.text.slice(start)}`
    // The 28 of "5 March 28" was taken for the day, and may be the year.
    const month = BEFORE_SHORT_YEAR.exec(this.plain.slice(end))?.[0]
    return month && `${this.text.slice(0, end + month.length)}20${this.text.slice(end + month.length)}`
  }

  meanings({ start, end }: Stretch): Facts[] {
    return meaningsOf(this.plain.slice(start, end).trim())
  }

  surroundings(stretch: Stretch, from: number = this.titleStart): Surroundings {
    const { start, end } = stretch
    const before = this.plain.slice(Math.max(from, start - REACH), start)
    const words = this.plain.slice(start, end)
    const after = `${this.plain.slice(end, end + REACH)} `
    return {
      followsDeterminer:
        (DETERMINER.test(before) && !/^(?:at|on|in|@|next|this)\b/.test(words)) ||
        (LABEL.test(before) && /^(?!0\d{3})\d+(?:-\d+|[a-z])?$/.test(words)),
      followsPreposition: PREPOSITION.test(before),
      precedesNoun: !NEW_THOUGHT.test(after) && !this.endsAt(end),
      isName: this.isName(stretch, before),
      isEmbedded: EMBEDDING.test(before),
    }
  }

  link({ start, end }: Stretch): ReturnType<Line['link']> {
    if (areAdjacent(this.plain, start, end)) return 'nothing'
    const gap = this.plain.slice(start, end)
    const conjunction = CONJUNCTION.exec(gap)?.[1]
    if (conjunction) return conjunction === 'or' ? 'or' : 'and'
    return SMALL_WORDS.test(gap) ? 'small-words' : undefined
  }

  endsAt(offset: number): boolean {
    return /^[ ,.;:!?)\]]*(?:(?:please|pls|thanks)[ .!]*)?$/.test(this.plain.slice(offset))
  }

  titleWithout(clauses: Clause[]): string {
    const pieces = this.outside(clauses).map(({ start, end }, index) => {
      if (index > 0 && this.endsAt(start)) return ''
      const request = INNER_REQUEST.exec(this.plain.slice(start, end))
      let piece = this.text.slice(start, end)
      if (request) piece = piece.slice(0, request.index) + piece.slice(request.index + request[0].length)
      if (index > 0) piece = piece.replace(/^[\s,;:.)\]–—]*(?:-\s)?/, '')
      if (index < clauses.length) piece = piece.trimEnd().replace(/(?:^|\s)(?:for|-)$|[,;:([–—]$/i, '')
      return piece.trim()
    })
    let title = pieces.filter(Boolean).join(' ').replace(/\s+/g, ' ')
    if (pieces[0] === '' && this.titleStart > 0) title = title.replace(/^(?:to|about|that|of) /i, '')
    if (clauses.some(({ facts }) => isElapsed(facts.delay))) title = title.replace(TIMER_REQUEST, '')
    // Quotation marks that only keep words from being read as time have done their work.
    return title.replace(/["“]([^"“”]+)["”]/g, (quotation, words: string) =>
      quotation === title || new EnglishLine(words, []).isOnlyTime() ? words : quotation,
    )
  }

  hint(title: string): Hint | undefined {
    const words = title.toLowerCase()
    const [only, another] = HINTS.filter(([pattern]) => pattern.test(words))
    return another || ARRANGING.test(words) ? undefined : only?.[1]
  }

  anniversary(title: string): ReturnType<Line['anniversary']> {
    const words = title.toLowerCase()
    const at = words.search(ANNIVERSARY)
    if (at < 0) return undefined
    return /\b(?:for|about) /.test(words.slice(0, at)) ? 'for-it' : 'itself'
  }

  /** A first name where a person is expected, or a capital beside another that no rule of grammar asks for. */
  private isName({ start, end }: Stretch, before: string): boolean {
    if (HONORIFIC.test(before) && /^[a-z]+$/.test(this.plain.slice(start, end))) return true
    // "Sam's 30th" is a birthday.
    if (
      /(?:'s|\b(?:my|our|his|her|their)) +$/.test(before) &&
      /^\d+(?:st|nd|rd|th)$/.test(this.plain.slice(start, end))
    )
      return true
    if (FIRST_NAME.test(this.plain.slice(start, end)) && BEFORE_PERSON.test(before)) return true
    if (CALENDAR_WORD.test(this.plain.slice(start, end)) && DATED_THING.test(this.plain.slice(end, end + REACH)))
      return true
    const own = this.text.slice(start, end).split(' ')
    const [first = ''] = own
    const typedBefore = this.text.slice(start - before.length, start)
    if (
      BEFORE_WORK.test(typedBefore) &&
      (/^\p{Lu}\p{Ll}{4}/u.test(first) || (first === 'the' && /\p{Lu}\S* +$/u.test(typedBefore.slice(1))))
    )
      return true
    const previous = AFTER_PERSON.test(before) ? undefined : /\S +(\S+) +$/.exec(typedBefore)?.[1]
    const next = /^ +(\S+)/.exec(this.text.slice(end, end + REACH))?.[1] ?? ''
    const isProper = (word: string = ''): boolean => /^\p{Lu}/u.test(word) && !CALENDAR_WORD.test(word)
    if (this.text === this.text.toUpperCase() || !own.every((word) => /^(?:\p{Lu}|\d+(?::\d+)?$)/u.test(word)))
      return false
    // "Call Ana Friday" has two capitals and no name that includes the day.
    if (own.length === 1 && CALENDAR_WORD.test(first)) return isProper(next) && isTimeWord(next.toLowerCase())
    return isProper(previous) || isProper(next) || (own.length > 1 && own.some(isProper))
  }
}
