// A task's XML. It remembers which elements were read, so that all the others can be listed as dropped.
import { DOMParser, onErrorStopParsing, ParseError, type Element } from '@xmldom/xmldom'
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { shortened } from '../../../shared/words'
import { flawAt } from '../reader'

const DURATION = /^P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:\.\d+)?S)?)?$/
const DURATION_UNITS = [365 * DAY_MS, 30 * DAY_MS, DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS]
const MAY_BE_ENDLESS = ['Duration', 'ExecutionTimeLimit']

export class XmlNode {
  readonly name: string
  private cachedChildren?: XmlNode[]
  private isRead = false

  constructor(
    private readonly element: Element,
    private readonly linesBefore: number,
  ) {
    this.name = element.localName ?? ''
  }

  /** Text that starts at that line of its file. */
  static parse(text: string, line: number): XmlNode {
    try {
      const document = new DOMParser({ onError: onErrorStopParsing }).parseFromString(text, 'text/xml')
      return new XmlNode(document.documentElement!, line - 1)
    } catch (error) {
      // The parser's own message may quote a secret.
      const offset = error instanceof ParseError ? Number(error.locator?.lineNumber ?? 1) : 1
      throw new InvalidInput(msg('The XML is not well formed, at or after line {line}.', { line: line + offset - 1 }))
    }
  }

  get children(): XmlNode[] {
    return (this.cachedChildren ??= Array.from(this.element.childNodes)
      .filter((node): node is Element => node.nodeType === node.ELEMENT_NODE)
      .map((child) => new XmlNode(child, this.linesBefore)))
  }

  /** Reading it counts as carrying it over, with all that is inside it. */
  get value(): string {
    this.isRead = true
    return (this.element.textContent ?? '').trim()
  }

  /** Counts it as read, so that it is not listed as dropped. */
  passOver(): void {
    this.isRead = true
  }

  child(...path: string[]): XmlNode | undefined {
    return path.reduce<XmlNode | undefined>((node, name) => node?.children.find((each) => each.name === name), this)
  }

  text(...path: string[]): string | undefined {
    return this.child(...path)?.value || undefined
  }

  flag(name: string, byDefault: boolean): boolean {
    const node = this.child(name)
    if (!node?.value) return byDefault
    if (!/^(?:true|false|1|0)$/i.test(node.value)) throw node.flaw(msg('It must be true or false.'))
    return /^(?:true|1)$/i.test(node.value)
  }

  /** A whole number in the range. */
  number(min: number, max: number): number {
    if (/^\d{1,9}$/.test(this.value) && Number(this.value) >= min && Number(this.value) <= max)
      return Number(this.value)
    throw this.flaw(msg('Give a whole number from {min} to {max}.', { min, max }))
  }

  /** In milliseconds. */
  duration(...path: string[]): number | undefined {
    const node = this.child(...path)
    if (!node?.value) return undefined
    const parts = DURATION.exec(node.value)?.slice(1)
    const ms = parts?.reduce((sum, amount = '0', index) => sum + Number(amount) * DURATION_UNITS[index]!, 0)
    if (ms !== undefined && ms < 100 * 365 * DAY_MS) return ms
    // Scripts write the longest duration there is for "no end".
    if (ms !== undefined && MAY_BE_ENDLESS.includes(node.name)) return Infinity
    throw node.flaw(msg('"{text}" is not a duration such as PT15M.', { text: shortened(node.value, 40) }))
  }

  flaw(cause: Text): InvalidInput {
    const line = this.linesBefore + (this.element.lineNumber ?? 1)
    return flawAt({ name: this.name, line }, cause)
  }

  /** The names of the elements that were not read, but for those that only say "false" or nothing. */
  unread(depth: number = 0): string[] {
    if (this.isRead) return []
    if (this.children.length > 0 && depth < 10) return this.children.flatMap((child) => child.unread(depth + 1))
    return /^(?:false|0|PT0S|)$/.test(this.value) ? [] : [this.name]
  }
}
