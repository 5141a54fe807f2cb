// The kinds of value in a unit file: booleans, time spans, quoted words and specifiers.
import { hostname, tmpdir, userInfo } from 'node:os'
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { shortened } from '../../../shared/words'

export function readBoolean(value: string): boolean {
  if (/^(?:1|y|yes|t|true|on)$/i.test(value)) return true
  if (/^(?:0|n|no|f|false|off)$/i.test(value)) return false
  throw new InvalidInput(msg('"{value}" is neither true nor false.', { value: shortened(value, 40) }))
}

const UNITS: [names: RegExp, ms: number][] = [
  [/^(?:usec|us|[µμ]s)$/, 0.001],
  [/^(?:msec|ms)$/, 1],
  [/^(?:seconds?|sec|s|)$/, SECOND_MS],
  [/^(?:minutes?|min|m)$/, MINUTE_MS],
  [/^(?:hours?|hr|h)$/, HOUR_MS],
  [/^(?:days?|d)$/, DAY_MS],
  [/^(?:weeks?|w)$/, 7 * DAY_MS],
  [/^(?:months?|M)$/, 30.4375 * DAY_MS],
  [/^(?:years?|y)$/, 365.25 * DAY_MS],
]

/** "5h 30min", in milliseconds. A bare number is seconds. */
export function readTimeSpan(value: string): number {
  if (value === 'infinity') return Infinity
  const parts = [...value.slice(0, 200).matchAll(/(\d+(?:\.\d+)?|\.\d+)\s*([a-zA-Zµμ]*)\s*/gy)]
  const ms = parts.reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? NaN),
    0,
  )
  if (ms < 100 * 365 * DAY_MS && parts.map(([part]) => part).join('') === value) return ms
  throw new InvalidInput(msg('"{value}" is not a time span such as 90s or 5h 30min.', { value: shortened(value, 40) }))
}

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  s: ' ',
  '\\': '\\',
  '"': '"',
  "'": "'",
}

/** C's escapes. Bytes in a row make up one character. An escape that systemd does not know stays as it is written. */
function unescaped(text: string): string {
  const byteOf = (code: string): number => (code[0] === 'x' ? parseInt(code.slice(1), 16) : parseInt(code, 8))
  return text.replace(
    /((?:\\(?:x[\da-fA-F]{2}|[0-3][0-7]{2})){1,64})|\\(u[\da-fA-F]{4}|U000[\da-fA-F]{5})|\\(.)/g,
    (whole, bytes, code, letter) => {
      if (bytes) return Buffer.from((bytes as string).split('\\').slice(1).map(byteOf)).toString()
      return code ? String.fromCodePoint(parseInt((code as string).slice(1), 16)) : (ESCAPES[letter as string] ?? whole)
    },
  )
}

/** Splits at blanks outside quotes. `raw` is the word as it is written. */
export function readWords(value: string): { word: string; raw: string }[] {
  const words: { word: string; raw: string }[] = []
  let start = -1
  let quote = ''
  let text = ''
  for (let at = 0; at <= value.length; at++) {
    const sign = value[at]
    if (sign === undefined && quote) throw new InvalidInput(msg('A quote is never closed.'))
    if (sign === undefined || (!quote && /[ \t]/.test(sign))) {
      if (start >= 0) words.push({ word: unescaped(text), raw: value.slice(start, at) })
      start = -1
      text = ''
      continue
    }
    if (start < 0) start = at
    if (sign === '\\' && at + 1 < value.length) text += sign + value[++at]
    else if (sign === quote) quote = ''
    else if (!quote && (sign === '"' || sign === "'")) quote = sign
    else text += sign
  }
  return words
}

/** Replaces %h, %i and the rest, as a user's own service manager does for the unit of that name. */
export type Specifiers = (text: string) => string

export function specifiersOf(unitName: string | undefined, home: string): Specifiers {
  const [, stem, prefix, instance] = /^(([^@]+?)(?:@(.*))?)\.\w+$/.exec(unitName ?? '') ?? []
  const plain = (name: string | undefined): string | undefined => name && unescaped(name.replaceAll('-', '/'))
  const { env } = process
  const state = env.XDG_STATE_HOME ?? `${home}/.local/state`
  const values: Record<string, () => string | number | undefined> = {
    '%': () => '%',
    n: () => unitName,
    N: () => stem,
    p: () => prefix,
    P: () => plain(prefix),
    // A template has no instance yet, and a unit that is no template has an empty one.
    i: () => (instance === '' ? undefined : stem && (instance ?? '')),
    I: () => (instance === '' ? undefined : stem && plain(instance ?? '')),
    j: () => prefix?.split('-').at(-1),
    f: () => (instance === '' ? undefined : stem && `/${plain(instance ?? prefix)}`),
    h: () => home,
    u: () => userInfo().username,
    U: () => userInfo().uid,
    G: () => userInfo().gid,
    s: () => userInfo().shell ?? undefined,
    H: () => hostname(),
    l: () => hostname().split('.')[0],
    t: () => env.XDG_RUNTIME_DIR ?? `/run/user/${userInfo().uid}`,
    T: () => tmpdir(),
    V: () => env.TMPDIR ?? '/var/tmp',
    E: () => env.XDG_CONFIG_HOME ?? `${home}/.config`,
    C: () => env.XDG_CACHE_HOME ?? `${home}/.cache`,
    D: () => env.XDG_DATA_HOME ?? `${home}/.local/share`,
    S: () => state,
    L: () => `${state}/log`,
  }
  return (text) =>
    text.replace(/%([%\da-zA-Z])/g, (specifier, letter: string) => {
      const value = values[letter]?.()
      if (value !== undefined) return String(value)
      throw new InvalidInput(
        letter in values
          ? msg("{specifier} needs the unit's full name. Import the file under a name such as backup@home.timer.", {
              specifier,
            })
          : msg('{specifier} has no value here. Write %% for a percent sign.', { specifier }),
      )
    })
}
