import Anser from 'anser'
import { styledOutput } from '../../shared/terminal-output'
import { searchable } from '../../shared/words'

/** A stretch of output in one style. `match` numbers the search hit that it is part of. */
export interface Span {
  text: string
  color?: string
  background?: string
  decorations: string[]
  match?: number
}

const MAX_MATCHES = 2000
/** Each is an element. Output before the last so many changes of colour is shown plain. */
const MAX_STYLED_SPANS = 5000

function cssColor(name: string | null, rgb: string | null): string | undefined {
  if (rgb) return `rgb(${rgb})`
  const index = Number(/^ansi-palette-(\d+)$/.exec(name ?? '')?.[1])
  if (!index) return name ? `var(--${name.replace('bright-', '')})` : undefined
  return `rgb(${Anser.ansiToJson(`\x1b[38;5;${index}m.`).at(-1)?.fg})`
}

export function styledSpans(output: string): Span[] {
  const parts = Anser.ansiToJson(styledOutput(output), { use_classes: true, remove_empty: true })
  const styled = parts.slice(-MAX_STYLED_SPANS).map((part) => ({
    text: part.content,
    color: cssColor(part.fg, part.fg_truecolor),
    background: cssColor(part.bg, part.bg_truecolor),
    decorations: part.decorations,
  }))
  const earlier = parts.slice(0, -MAX_STYLED_SPANS).map((part) => part.content)
  return earlier.length ? [{ text: earlier.join(''), decorations: [] }, ...styled] : styled
}

/** A stretch of plain ASCII, or any one character with its accents. */
const PIECE = /[ -~\n]+(?!\p{M})|\P{M}\p{M}*|\p{M}+/gu

/** The start and the end of each hit in turn. Letter case and accents do not count, as in History's search. */
function* edgesOfHits(text: string, sought: string): Generator<number> {
  let folded = ''
  /** For each place in the folded text: where the character that it comes from starts. */
  const origins: number[] = []
  for (const { index, 0: piece } of text.matchAll(PIECE)) {
    const foldedPiece = searchable(piece)
    const step = foldedPiece.length === piece.length ? 1 : 0
    for (let place = 0; place < foldedPiece.length; place++) origins.push(index + step * place)
    folded += foldedPiece
  }
  for (let start = folded.indexOf(sought); start >= 0;) {
    let end = start + sought.length
    // A hit that ends inside a character, such as the ligature of f and i, takes all of it.
    while (end < folded.length && origins[end] === origins[end - 1]) end++
    yield origins[start] ?? 0
    yield origins[end] ?? text.length
    start = folded.indexOf(sought, end)
  }
}

/** Cuts the spans at each hit of `search`. A hit may cross a change of colour. */
export function withMatches(spans: Span[], search: string): { spans: Span[]; count: number; more: boolean } {
  const sought = searchable(search.trim())
  if (!sought) return { spans, count: 0, more: false }
  const plain = spans.map((span) => span.text).join('')
  const edges: number[] = []
  let more = false
  for (const edge of edgesOfHits(plain, sought)) {
    more = edges.length === 2 * MAX_MATCHES
    if (more) break
    edges.push(edge)
  }

  const cut: Span[] = []
  let position = 0
  let passed = 0
  for (const span of spans) {
    const spanEnd = position + span.text.length
    while (position < spanEnd) {
      while ((edges[passed] ?? Infinity) <= position) passed++
      const end = Math.min(spanEnd, edges[passed] ?? Infinity)
      cut.push({ ...span, text: plain.slice(position, end), match: passed % 2 ? (passed - 1) / 2 : undefined })
      position = end
    }
  }
  return { spans: cut, count: edges.length / 2, more }
}
