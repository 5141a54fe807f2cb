import { shortened } from '../../shared/words'
import type { Stretch } from './facts'
import { normalised } from './grammar/cursor'

export const QUOTE_HINT = 'put words that belong to the title in quotation marks'

const REQUEST =
  "(?:(?:please|can you|could you) +)?(?:remind +me|(?:(?:set|add|create) +(?:an? +)?)?reminder:?|remember(?= +to )|don'?t +forget(?= +to ))(?![a-z])"
const LEAD_IN = new RegExp(`^ *${REQUEST}(?: +(?:to|about|that|of|for)(?= ))?`)
/** "In 10 min remind me to call", "call Bob, remind me in 10 min". */
const INNER_REQUEST = /^[ ,]*(?:please +)?remind +me(?: +(?:to|about|that|of)(?= ))?|[ ,]remind +me *$/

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

  /** The stretches before, between and after the clauses, which are in order. */
  outside(clauses: Stretch[]): Stretch[] {
    const starts = [this.titleStart, ...clauses.map(({ end }) => end)]
    return starts.map((start, index) => ({ start, end: clauses[index]?.start ?? this.text.length }))
  }

  /** What is left once the clauses are taken out, without the punctuation and small words that joined them to it. */
  titleWithout(clauses: Stretch[]): string {
    const pieces = this.outside(clauses).map(({ start, end }, index) => {
      if (index > 0 && this.endsAt(start)) return ''
      const request = INNER_REQUEST.exec(this.plain.slice(start, end))
      let piece = this.text.slice(start, end)
      if (request) piece = piece.slice(0, request.index) + piece.slice(request.index + request[0].length)
      if (index > 0) piece = piece.replace(/^[\s,;:.)\]–—]*(?:-\s)?/, '')
      if (index < clauses.length) piece = piece.trimEnd().replace(/(?:^|\s)(?:for|-)$|[,;:([–—]$/i, '')
      return piece.trim()
    })
    const title = pieces.filter(Boolean).join(' ').replace(/\s+/g, ' ')
    const followsRequest = pieces[0] === '' && this.titleStart > 0
    return (followsRequest ? title.replace(/^(?:to|about|that|of) /i, '') : title).replace(/^["“]([^"“”]+)["”]$/, '$1')
  }

  quote({ start, end }: Stretch): string {
    return `“${shortened(this.text.slice(start, end).trim().replace(/\s+/g, ' '), 60)}”`
  }
}
