// Finds the secrets that are typed into a text: by what stands before them, or by their own looks.
import { isSecretValue, namesSecret } from '../../../shared/secrets'
import { isProgram, mayBeProgram, PROGRAM_PLACES } from './programs'

export interface Span {
  start: number
  end: number
}

/** In a `command` a program's name counts only where it is run. Other text, such as a comment, may quote one anywhere. */
export type TextKind = 'command' | 'other'

/** Each captures a value where it starts. One that refers to a variable or to a command is no secret. */
const VALUES = {
  word: /'(?!"\$)([^'\n]+)'|"([^"$`\n]+)"|([^\s'"`$;&|<>()]+)/dy,
  upToQuote: /([^\n'"`\\$]+)/dy,
  upToBlank: /([^\s'"`$]+)/dy,
  upToAt: /([^\s'"`$@/]+)(?=[@\s]|$)/dy,
  header: /(?:(?:Bearer|Basic|Token|Bot) )?([^\s'"`$]+)(?=["'])/dy,
  token: /([\w.~+/=-]{8,})/dy,
  inAddress: /(?!\d{1,5}\/)([^\s@/$'"][^\s'"]{0,256})@/dy,
  piped:
    /['"]?([^\s'"`$|]+)['"]? ?\| ?(?:sudo -S|(?:sudo )?(?:chpasswd|cryptsetup|kinit)\b|[^\n;&|]{0,300}?--pass(?:word-stdin|phrase-fd))/dy,
  keyBody: /([\w+/=\s]+)/dy,
}

interface Place {
  /** What comes right before a secret. If it captures a `name`, that name must suggest one. */
  before: RegExp
  form: keyof typeof VALUES
}

const PLACES: Record<string, Place> = {
  assignment: { before: /(?<![\w.-])(?<name>[\w.-]{1,80})=/g, form: 'word' },
  option: {
    before:
      /(?<!\S)--?(?!no-|ask-)(?<name>(?:\w{1,20}-)?(?:pass(?:word|wd|phrase)|(?<=--)pass(?! \d\b)|pw|token|secret|api-?key|bearer)) +(?![ -])/gi,
    form: 'word',
  },
  windowsOption: { before: /(?<!\S)\/(?:pass(?:word)?|pwd?):/gi, form: 'word' },
  powerShell: { before: /\bConvertTo-SecureString (?:-String )?(?!-)/gi, form: 'word' },
  openSsl: { before: /\spass:/g, form: 'word' },
  jsonField: { before: /(?<![\w.-])(?<name>[\w.-]{1,80})\\?["']: ?\\?["']/g, form: 'upToQuote' },
  httpHeader: { before: /["'](?<name>[\w.-]{1,80}): ?/g, form: 'header' },
  authorization: { before: /\b(?:Bearer|Authorization: ?(?:Basic|Token)) /g, form: 'token' },
  address: { before: /:\/\/[^\s/:@]{0,256}:/g, form: 'inAddress' },
  echo: { before: /\b(?:echo (?:-n )?|printf (?:['"]?%s(?:\\n)?['"]? )?)/g, form: 'piped' },
  privateKey: { before: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----\s/g, form: 'keyBody' },
}

/** An address whose path may be a token, or a word that may be one by its own looks, perhaps as a setting's value. */
const WORD =
  /https?:\/\/[^\s/'"`$]{1,256}\/([\w+~./:%?=-]{12,4096})|(?<![\w+~./:%-])(?:([\w-]{1,80})=)?([\w+][\w+.-]{11,4096}={0,2})(?![\w+./:=-])/dg
/** A UUID, a commit or a checksum looks as random as a key, and is far more common in a command. */
const IDENTIFIER = /^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{40}|[\da-f]{64})$/i

/** Where the last group that matched lies. */
function spanOf(match: RegExpExecArray): Span {
  const [start = 0, end = 0] = match.indices?.findLast((span) => span !== undefined) ?? []
  return { start, end }
}

/** Not so if a secret-sounding name only says where the secret is kept, or switches something on, or is a sort key. */
function isSecretSetting(name: string, value: string): boolean {
  const isLocation = /(?:file|path|dir|command|cmd)$/i.test(name) || /^[~.]{0,2}\//.test(value)
  const isSwitch = /^(?:true|false|yes|no)$/i.test(value)
  const isSortKey = /^-*keys?$/i.test(name) && value.length < 12
  return namesSecret(name, value) && !isLocation && !isSwitch && !isSortKey
}

function* secretsAt({ before, form }: Place, text: string, counts: (index: number) => boolean): Generator<Span> {
  const value = VALUES[form]
  before.lastIndex = 0
  for (let place = before.exec(text); place; place = before.exec(text)) {
    const name = place.groups?.name
    if (name !== undefined && !namesSecret(name)) continue
    if (!counts(place.index)) {
      // The real program may stand among what this match took for its arguments.
      before.lastIndex = place.index + 1
      continue
    }
    value.lastIndex = before.lastIndex
    const match = value.exec(text)
    if (!match) continue
    before.lastIndex = value.lastIndex
    const span = spanOf(match)
    if (name === undefined || isSecretSetting(name, text.slice(span.start, span.end))) yield span
  }
}

function secretsByPlace(text: string, kind: TextKind): Span[] {
  const isRun = kind === 'command' ? isProgram : mayBeProgram
  return [
    ...Object.values(PLACES).flatMap((place) => [...secretsAt(place, text, () => true)]),
    ...PROGRAM_PLACES.flatMap((place) => [...secretsAt(place, text, (index) => isRun(text, index))]),
  ]
}

function* secretsByLooks(text: string, byPlace: Span[]): Generator<Span> {
  // An address whose secret part is known keeps the rest.
  const isKnown = new Uint8Array(byPlace.length > 0 ? text.length : 0)
  for (const { start, end } of byPlace) isKnown.fill(1, start, end)
  for (const match of text.matchAll(WORD)) {
    const [address, , name, word = address] = match
    const span = spanOf(match)
    if (IDENTIFIER.test(word) || isKnown.subarray(span.start, span.end).includes(1)) continue
    if (isSecretValue(word, name)) yield span
  }
}

/** Where the secrets are, in order and without overlaps. `notSecret` has the words that the user says are none. */
export function secretSpans(text: string, kind: TextKind, notSecret: string[] = []): Span[] {
  const byPlace = secretsByPlace(text, kind)
  const found = [...byPlace, ...secretsByLooks(text, byPlace)].sort((a, b) => a.start - b.start)
  const spans: Span[] = []
  for (const span of found) {
    const last = spans.at(-1)
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end)
    else spans.push(span)
  }
  return spans.filter(({ start, end }) => !notSecret.includes(text.slice(start, end)))
}

/** The text with each span replaced. */
export function replaceSpans(text: string, spans: Span[], replacement: (secret: string, span: Span) => string): string {
  let replaced = ''
  let copiedUpTo = 0
  for (const span of spans) {
    replaced += text.slice(copiedUpTo, span.start) + replacement(text.slice(span.start, span.end), span)
    copiedUpTo = span.end
  }
  return replaced + text.slice(copiedUpTo)
}
