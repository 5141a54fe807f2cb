// A typed line, and all that a language has to tell about one. Choosing, doubt and schedules use nothing else.
import { msg, type Text } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import { shortened } from '../../shared/words'
import { normalised } from './cursor'
import type { Clause, DayPart, Facts, Hint, Stretch } from './facts'

/** Words that could belong to a schedule, and are in no clause. */
export interface TimeWord extends Stretch {
  kind:
    | 'day' // friday, march
    | 'ordinal' // 3rd
    | 'several' // some of the milder kinds in a row: first day, 2 weeks
    | 'number' // could be an hour or a date
    | 'clock' // surely a time of day
    | 'part' // evening
    | 'vague' // early, late
    | 'unit' // week, winter
    | 'modifier' // changes a time beside it: not, next
    | 'fragment' // a rule read it together with the clause after it, and then failed
    | 'request' // the rest of a "remind me"
    | 'sequence' // before or after something else
    | 'condition' // when I'm home
    | 'repeat' // begins a repeat that was not understood
    | 'limit' // begins a start, an end or an exception that was not understood
    | 'misspelling' // firday
    | 'lookalike' // a real word that may be a slip: nest tuesday
    | 'place' // may be a zone: 10am Sydney
    | 'foreign' // time in a language that is not read
    | 'afterthought' // ordinary, except where it trails the schedule: 9am his time
    | 'occasion' // the same, where it may stand for a time of day: friday lunch
  /** The words that were probably meant, and what they would say. */
  meant?: string
  facts?: Facts
  part?: DayPart
}

/** What the words around a stretch say about it. */
export interface Surroundings {
  /** "the 3pm meeting", "room 5". */
  followsDeterminer: boolean
  /** "tickets for friday". */
  followsPreposition: boolean
  /** "monthly report". */
  precedesNoun: boolean
  /** "Friday Night Lights", "call May". */
  isName: boolean
  /** It is inside something that the title talks about: "ask about the meeting at 5pm". */
  isEmbedded: boolean
}

export function refusal(message: Text): InvalidInput {
  return new InvalidInput(message, 'text')
}

/** The result, or undefined where the input is refused. */
export function unlessRefused<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof InvalidInput) return undefined
    throw error
  }
}

export function overlap(one: Stretch, other: Stretch): boolean {
  return one.start < other.end && other.start < one.end
}

export function inOrder<Item extends Stretch>(stretches: Item[]): Item[] {
  return stretches.toSorted((a, b) => a.start - b.start)
}

export abstract class Line {
  /** The text as a grammar sees it, with the same offsets. */
  readonly plain: string
  /** Where the line begins after "remind me to". */
  abstract readonly titleStart: number

  /** `titleWords` are hidden from the grammar, as quotations are. */
  constructor(
    readonly text: string,
    titleWords: Stretch[],
  ) {
    this.plain = titleWords.reduce(
      (plain, { start, end }) => plain.slice(0, start).padEnd(end, '_') + plain.slice(end),
      normalised(text),
    )
  }

  /** Every stretch that could be about time, in order. Which of them are is decided afterwards. */
  abstract scan(): Clause[]
  abstract timeWords(stretch: Stretch): TimeWord[]
  /** What the words can mean once the user has said that they are time, the likeliest first. */
  abstract meanings(stretch: Stretch): Facts[]
  /** Words before the offset `from` are not looked at. */
  abstract surroundings(stretch: Stretch, from?: number): Surroundings
  /** What stands between two stretches: nothing, a conjunction, small words such as "on the", or more than that. */
  abstract link(gap: Stretch): 'nothing' | 'and' | 'or' | 'small-words' | undefined
  abstract endsAt(offset: number): boolean
  /** What is left once the clauses are taken out. Empty for a line that only asks for a timer. */
  abstract titleWithout(clauses: Clause[]): string
  /** The part of the day that the title names, itself or by its meal. */
  abstract hint(title: string): Hint | undefined
  /** Whether the title is a birthday or an anniversary, is something that is done for one, or neither. */
  abstract anniversary(title: string): 'itself' | 'for-it' | undefined
  abstract saysTimer(): boolean
  /** Each "remind me", with the words that say when. */
  abstract requests(): Stretch[]
  /** Whether the stretch has nothing but small words and the words of a request. */
  abstract isFiller(stretch: Stretch): boolean
  /** The whole line, written so that these words are read as they were probably meant. */
  abstract reworded(words: Stretch & Pick<TimeWord, 'meant'>): string | undefined

  startsAt(offset: number): boolean {
    return /^[ ,:([]*$/.test(this.plain.slice(this.titleStart, offset))
  }

  /** The stretches before, between and after the clauses, which are in order. */
  outside(clauses: Stretch[]): Stretch[] {
    const starts = [this.titleStart, ...clauses.map(({ end }) => end)]
    return starts.map((start, index) => ({ start, end: clauses[index]?.start ?? this.text.length }))
  }

  /** Whether the line has nothing but words of time. Quotation marks round such words only keep them from being read. */
  isOnlyTime(): boolean {
    const clauses = this.scan()
    const words = this.outside(clauses).flatMap((stretch) => this.timeWords(stretch))
    return this.outside(inOrder([...clauses, ...words])).every(({ start, end }) => !this.plain.slice(start, end).trim())
  }

  /** Without the spaces and punctuation at its ends. */
  trimmed({ start, end }: Stretch): Stretch {
    const words = this.plain.slice(start, end)
    const [first, last] = [words.search(/[^ ,;:(]/), words.search(/[^ ,;:.!)。][ ,;:.!)。]*$/)]
    return { start: start + first, end: start + last + Number(first >= 0) }
  }

  quote({ start, end }: Stretch): Text {
    return msg('“{words}”', { words: shortened(this.text.slice(start, end).trim().replace(/\s+/g, ' '), 60) })
  }
}
