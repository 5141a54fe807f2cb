import Anser from 'anser'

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

/* eslint-disable no-control-regex -- these are the terminal's own control characters */
const TITLE_OR_LINK = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g
const CHARACTER_SET = /\x1b[()][A-Z0-9]/g
/* eslint-enable no-control-regex */

/** A progress bar redraws its line after a carriage return; only its last state is kept. */
function lastDrawn(line: string): string {
  return line.split('\r').findLast(Boolean) ?? ''
}

function cssColor(name: string | null, rgb: string | null): string | undefined {
  if (rgb) return `rgb(${rgb})`
  const index = Number(/^ansi-palette-(\d+)$/.exec(name ?? '')?.[1])
  if (!index) return name ? `var(--${name.replace('bright-', '')})` : undefined
  return `rgb(${Anser.ansiToJson(`\x1b[38;5;${index}m.`).at(-1)?.fg})`
}

export function styledSpans(output: string): Span[] {
  const text = output.replace(TITLE_OR_LINK, '').replace(CHARACTER_SET, '').split('\n').map(lastDrawn).join('\n')
  const parts = Anser.ansiToJson(text, { use_classes: true, remove_empty: true })
  const styled = parts.slice(-MAX_STYLED_SPANS).map((part) => ({
    text: part.content,
    color: cssColor(part.fg, part.fg_truecolor),
    background: cssColor(part.bg, part.bg_truecolor),
    decorations: part.decorations,
  }))
  const earlier = parts.slice(0, -MAX_STYLED_SPANS).map((part) => part.content)
  return earlier.length ? [{ text: earlier.join(''), decorations: [] }, ...styled] : styled
}

/** Cuts the spans at each hit of `search`, in any letter case. A hit may cross a change of colour. */
export function withMatches(spans: Span[], search: string): { spans: Span[]; count: number; more: boolean } {
  if (!search) return { spans, count: 0, more: false }
  const pattern = new RegExp(search.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'giu')
  const plain = spans.map((span) => span.text).join('')
  const edges: number[] = []
  let hit = pattern.exec(plain)
  for (; hit && edges.length < 2 * MAX_MATCHES; hit = pattern.exec(plain)) edges.push(hit.index, pattern.lastIndex)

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
  return { spans: cut, count: edges.length / 2, more: hit !== null }
}
