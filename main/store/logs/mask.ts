// Hides secrets in a script's output. The output is searched as a person would read it: without its colour codes,
// which `grep --color` puts inside words, and with each run of white space as one space, as an unquoted `echo` leaves it.
import { printedForms } from './printed-forms'
import { SpelledSecret } from './spelling'

const MASK = Buffer.from('********')
const NOTHING = Buffer.alloc(0)
const ESCAPE = 0x1b
const SPACE = 0x20
/** A colour code is far shorter. */
const LONGEST_CODE_BYTES = 64
/** Bounds what is held back when a secret's first letters are followed by endless white space or colour codes. */
const MOST_HELD_BYTES = 1024 * 1024
/** Bounds the work at each byte, however long and repetitive a secret is. */
const LONGEST_PIECE = 128

/** Where the terminal code that begins at `start` ends: `start` if there is none, and nothing if it is cut off. */
function codeEnd(bytes: Buffer, start: number): number | undefined {
  if (bytes[start] !== ESCAPE) return start
  const second = bytes[start + 1]
  if (second !== undefined && !'[('.includes(String.fromCharCode(second))) return start
  for (let at = start + 2; at < start + LONGEST_CODE_BYTES; at++) {
    const byte = bytes[at]
    if (byte === undefined) return undefined
    if (byte < 0x30 || byte > 0x3f) return byte >= 0x40 && byte <= 0x7e ? at + 1 : start
  }
  return start
}

/** The bytes as they read, and where each stands in the original. One more place marks where the reading stopped. */
function readable(bytes: Buffer): { text: Buffer; places: Uint32Array } {
  const text = Buffer.allocUnsafe(bytes.length)
  const places = new Uint32Array(bytes.length + 1)
  let at = 0
  let length = 0
  while (at < bytes.length) {
    const end = codeEnd(bytes, at)
    if (end === undefined) break
    const written = bytes[at] ?? 0
    const byte = written >= 0x09 && written <= 0x0d ? SPACE : written
    const isPassedOver = end > at || (byte === SPACE && text[length - 1] === SPACE)
    if (!isPassedOver) {
      places[length] = at
      text[length++] = byte
    }
    at = Math.max(end, at + 1)
  }
  places[length] = at
  return { text: text.subarray(0, length), places }
}

/** The terminal codes among these bytes. They are kept, so that a colour that ends inside a secret still ends. */
function codesIn(bytes: Buffer): Buffer[] {
  const codes: Buffer[] = []
  for (let at = bytes.indexOf(ESCAPE); at >= 0; at = bytes.indexOf(ESCAPE, at + 1))
    codes.push(bytes.subarray(at, codeEnd(bytes, at) ?? at))
  return codes
}

/** The secret in pieces that overlap, so that together they cover it with one mask. */
function piecesOf(secret: string): string[] {
  const characters = [...secret]
  const lastStart = Math.max(0, characters.length - LONGEST_PIECE)
  const starts = [lastStart]
  for (let start = 0; start < lastStart; start += LONGEST_PIECE - 1) starts.push(start)
  return starts.map((start) => characters.slice(start, start + LONGEST_PIECE).join(''))
}

/** Replaces secrets in a stream of bytes. It holds back only an ending that could be the start of one. */
export class SecretMask {
  /** By byte: the secrets that can begin with it. */
  private readonly secrets: (SpelledSecret[] | undefined)[] = []
  private held: Buffer = NOTHING
  /** How much of `held` an earlier secret already covers, where two overlap. */
  private covered = 0

  constructor(secrets: string[]) {
    const forms = secrets.flatMap(printedForms).map((form) => Buffer.from(form))
    // A secret that holds a colour code is printed without it, as far as the search can see, or with it escaped.
    const texts = forms.flatMap((form) => (form.includes(ESCAPE) ? [form, readable(form).text] : [form]))
    for (const piece of new Set(texts.flatMap((text) => piecesOf(text.toString())))) {
      const secret = new SpelledSecret([...piece])
      for (const first of secret.firstBytes) {
        const code = first.charCodeAt(0)
        this.secrets[code] ??= []
        this.secrets[code].push(secret)
      }
    }
  }

  push(chunk: Buffer): Buffer {
    if (this.secrets.length === 0) return chunk
    return this.release(Buffer.concat([this.held, chunk]), this.held.length > MOST_HELD_BYTES)
  }

  end(): Buffer {
    return this.release(this.held, true)
  }

  /** The secrets in the text, in order, up to the first place where one may be unfinished. */
  private search(text: string, isLast: boolean): { found: [from: number, until: number][]; length: number } {
    const found: [number, number][] = []
    for (let at = 0; at < text.length; at++) {
      const candidates = this.secrets[text.charCodeAt(at)]
      if (!candidates) continue
      let until = at
      for (const secret of candidates) {
        const { end = at, isCutOff } = secret.matchAt(text, at)
        if (isCutOff && !isLast) return { found, length: at }
        until = Math.max(until, end)
      }
      if (until > at) found.push([at, until])
    }
    return { found, length: text.length }
  }

  private release(bytes: Buffer, releasesAll: boolean): Buffer {
    const { text, places } = readable(bytes)
    const placeOf = (index: number): number => places[index] ?? bytes.length
    const { found, length } = this.search(text.toString('latin1'), releasesAll)
    const pieces: Buffer[] = []
    let position = this.covered
    for (const [start, end] of found) {
      const from = placeOf(start)
      const until = placeOf(end - 1) + 1
      if (from >= position) pieces.push(bytes.subarray(position, from), MASK)
      for (const code of codesIn(bytes.subarray(Math.max(from, position), until))) pieces.push(code)
      position = Math.max(position, until)
    }
    const released = releasesAll ? bytes.length : placeOf(length)
    this.held = Buffer.from(bytes.subarray(released))
    this.covered = Math.max(0, position - released)
    return Buffer.concat([...pieces, bytes.subarray(position, released)])
  }
}

/** The same for a text that is there whole. */
export function withSecretsMasked(text: string, secrets: string[]): string {
  const mask = new SecretMask(secrets)
  return Buffer.concat([mask.push(Buffer.from(text)), mask.end()]).toString()
}
