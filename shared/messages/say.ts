// Turns messages into sentences. Call these where text is shown, and nowhere earlier.
import { IntlMessageFormat } from 'intl-messageformat'
import { FORMATS, type Formats } from './formats'
import { LANGUAGES, type LanguageName } from './languages'
import { REWORDED } from './reworded'
import { isMessage, type Text, type Values } from './text'

const TRANSLATORS_NOTE = /\|[a-z ]+$/

/** Stands for a space beside a value, until the value is known. ICU syntax takes it for white space too. */
const SOFT_SPACE = '\v'

const ICU_SYNTAX = /[{}]|'['<>#]/

class Translator {
  private readonly compiled = new Map<string, IntlMessageFormat>()

  constructor(
    readonly name: LanguageName,
    readonly catalogue: Record<string, string> = {},
    readonly formats: Formats = FORMATS,
  ) {}

  say(text: Text): string {
    return typeof text === 'string' ? text : this.format(REWORDED.get(text.id) ?? text.id, text.values)
  }

  format(id: string, values: Values): string {
    const language = LANGUAGES[this.name]
    const said = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, this.sayValue(value)]))
    if (Object.hasOwn(this.formats, id)) return this.formats[id as keyof Formats](said as never, language)
    // Most messages are plain words, and compiling one costs far more than showing it.
    if (!ICU_SYNTAX.test(id)) return this.patternOf(id)
    if (!this.compiled.has(id))
      this.compiled.set(id, new IntlMessageFormat(this.patternOf(id), language.locale, undefined, { ignoreTag: true }))
    const sentence = this.compiled.get(id)!.format(said) as string
    const { closesUp } = language
    if (!closesUp) return sentence
    return sentence.split(SOFT_SPACE).reduce((before, after) => before + (closesUp(before, after) ? '' : ' ') + after)
  }

  private patternOf(id: string): string {
    // A stored message whose wording has since changed has no translation, and shows in English.
    if (!Object.hasOwn(this.catalogue, id)) return id.replace(TRANSLATORS_NOTE, '')
    const pattern = this.catalogue[id]!
    return LANGUAGES[this.name].closesUp ? pattern.replace(/ (?=\{)|(?<=\}) /g, SOFT_SPACE) : pattern
  }

  private sayValue(value: Values[string]): unknown {
    if (Array.isArray(value)) return value.map((item) => this.say(item))
    return isMessage(value) ? this.say(value) : value
  }
}

const ENGLISH = new Translator('en')
let translator = ENGLISH

/** Sets the language of all that this process says from now on. */
export async function useLanguage(name: LanguageName): Promise<void> {
  const catalogue = await LANGUAGES[name].catalogue()
  translator = new Translator(name, catalogue, translator.formats)
}

export function currentLanguage(): LanguageName {
  return translator.name
}

/** Lets the window write times and dates as the user's locale does. */
export function useFormats(own: Partial<Formats>): void {
  translator = new Translator(translator.name, translator.catalogue, { ...FORMATS, ...own })
}

/** The sentence for a message that is shown at once: `say(msg(id, values))`. */
export function t(id: string, values: Values = {}): string {
  return translator.format(id, values)
}

export function say(text: Text): string {
  return translator.say(text)
}

/** A copy of an answer with an English sentence in place of each message, as `--json` prints it. */
export function inEnglish(value: unknown): unknown {
  if (isMessage(value)) return ENGLISH.say(value)
  if (Array.isArray(value)) return value.map(inEnglish)
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inEnglish(item)]))
}
