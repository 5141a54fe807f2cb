import { shortened } from '../../shared/words'
import type { Stretch } from './facts'
import { normalised } from './grammar/cursor'

export const QUOTE_HINT = 'put words that belong to the title in quotation marks'

const REQUEST =
  "(?:(?:please|can you|could you) +)?(?:remind +me|(?:(?:set|add|create) +(?:an? +)?)?reminder:?|remember(?= +to )|don'?t +forget(?= +to ))(?![a-z])"
const LEAD_IN = new RegExp(`^ *${REQUEST}(?: +(?:to|about|that|of|for)(?= ))?`)
/** "In 10 min remind me to call", "call Bob, remind me in 10 min". */
export const INNER_REQUEST = /^[ ,]*(?:please +)?remind +me(?: +(?:to|about|that|of)(?= ))?|[ ,]remind +me *$/

/** A typed line, or the part of one before its command. */
export class Line {
  /** The same offsets as `text`. */
  readonly plain: string
  /** Where the line begins after "remind me to". */
  readonly titleStart: number

  constructor(readonly text: string) {
    this.plain = normalised(text)
    this.titleStart = LEAD_IN.exec(this.plain)?.[0].length ?? 0
  }

  startsAt(offset: number): boolean {
    return /^[ ,:([]*$/.test(this.plain.slice(this.titleStart, offset))
  }

  endsAt(offset: number): boolean {
    return /^[ ,.;:!?)\]]*(?:(?:please|pls|thanks)[ .!]*)?$/.test(this.plain.slice(offset))
  }

  quote({ start, end }: Stretch): string {
    return `“${shortened(this.text.slice(start, end).trim().replace(/\s+/g, ' '), 60)}”`
  }
}
