import { describe, expect, test, vi } from 'vitest'
import { styledSpans, withMatches } from '../../renderer/lib/log-text'
import { acceleratorOf } from '../../renderer/settings/accelerator'
import { dialEdges, weights } from '../../renderer/upcoming/load'

const plain = (output: string) =>
  styledSpans(output)
    .map((span) => span.text)
    .join('')

describe('output', () => {
  test('keeps text and drops what only a terminal understands', () => {
    expect(plain('10%\r50%\r100%\r\nnext\r\n')).toBe('100%\nnext\n')
    expect(plain('\x1b]0;title\x07\x1b[2K\x1b[?25la\x1b(B\x1b[mb')).toBe('ab')
    expect(plain('\x1b]8;;https://example.org\x1b\\link\x1b]8;;\x1b\\ <b>&amp;')).toBe('link <b>&amp;')
  })

  test('reads named, palette and true colours', () => {
    const spans = styledSpans('\x1b[91ma\x1b[38;5;208mb\x1b[38;2;1;2;3mc\x1b[0md')
    expect(spans.map((span) => span.color)).toEqual(['var(--ansi-red)', 'rgb(255, 135, 0)', 'rgb(1, 2, 3)', undefined])
  })

  test('keeps all the text of a very colourful log, in a bounded number of spans', () => {
    const output = '\x1b[31ma\x1b[32mb'.repeat(20_000)
    expect(styledSpans(output).length).toBe(5001)
    expect(plain(output)).toBe('ab'.repeat(20_000))
  })

  test('finds literal text across colours, in any case', () => {
    const { spans, count } = withMatches(styledSpans('a.\x1b[31mB a.ba.b axb'), 'a.b')
    expect(count).toBe(3)
    expect(spans.map((span) => [span.text, span.match])).toEqual([
      ['a.', 0],
      ['B', 0],
      [' ', undefined],
      ['a.b', 1],
      ['a.b', 2],
      [' axb', undefined],
    ])
  })

  test('a search ignores accents, as History does', () => {
    const { spans } = withMatches(styledSpans('Cafe\u0301 ﬁle, CAFÉ 文件 cafe'), ' café ')
    expect(spans.flatMap(({ text, match }) => (match === undefined ? [] : text))).toEqual([
      'Cafe\u0301',
      'CAFÉ',
      'cafe',
    ])
    expect(withMatches(styledSpans('a ﬁle'), 'a f').spans[0]).toMatchObject({ text: 'a ﬁ', match: 0 })
  })

  test.each([
    ['38:5:196', '38;5;196'],
    ['1;38:2::255:0:0', '1;38;2;255;0;0'],
    ['48:2:0:0:255', '48;2;0;0;255'],
    ['4:3', '4'],
  ])('the style %s is %s', (colons, semicolons) => {
    const spans = styledSpans(`\x1b[${colons}mred\x1b[0m`)
    expect(spans).toEqual(styledSpans(`\x1b[${semicolons}mred\x1b[0m`))
    expect(spans).toMatchObject([{ text: 'red' }])
  })
})

describe('the dial', () => {
  test.each([
    ['2027-01-13T14:10+01:00', { 20: 1, 30: 46, 40: 1 }],
    ['2027-03-27T14:00+01:00', { 0: 2, 30: 46 }],
    ['2027-10-30T14:00+02:00', { 30: 47, 90: 1 }],
  ])('goes once round the wall clock from %s', (now, sectorsByMinutes) => {
    vi.stubEnv('TZ', 'Europe/Berlin')
    const { firstSector, edges } = dialEdges(Date.parse(now))
    vi.unstubAllEnvs()
    const found: Record<number, number> = {}
    for (const minutes of edges.slice(1).map((edge, index) => (edge - edges[index]) / 60_000))
      found[minutes] = (found[minutes] ?? 0) + 1
    expect([firstSector, found]).toEqual([28, sectorsByMinutes])
  })

  test('shows a single run beside a flood', () => {
    expect(weights([0, 1800, 1801, 1800])).toEqual([0, 0.5, 1, 0.5])
  })
})

test('a recorded shortcut needs a modifier, and is written as Electron reads it', () => {
  const keys = (code: string, key: string, held = {}) => ({
    code,
    key,
    ctrlKey: false,
    metaKey: false,
    altKey: false,
    shiftKey: false,
    ...held,
  })
  expect(acceleratorOf(keys('Space', ' ', { ctrlKey: true, shiftKey: true }), false)).toBe(
    'CommandOrControl+Shift+Space',
  )
  expect(acceleratorOf(keys('KeyT', '†', { metaKey: true, altKey: true }), true)).toBe('CommandOrControl+Alt+T')
  expect(acceleratorOf(keys('KeyY', 'z', { metaKey: true }), false)).toBe('Super+Z')
  expect(acceleratorOf(keys('KeyT', 'T', { shiftKey: true }), false)).toBeUndefined()
  expect(acceleratorOf(keys('ControlLeft', 'Control', { ctrlKey: true }), false)).toBeUndefined()
})
