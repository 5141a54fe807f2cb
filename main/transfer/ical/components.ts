// A calendar's bytes as a tree that remembers its lines. ical.js reads each property, and only when it is asked for,
// so a flaw in one event, or in a property that nothing here needs, does not cost the rest of the file.
import { distance } from 'fastest-levenshtein'
import ICAL from 'ical.js'
import { LIMITS } from '../../../shared/limits'
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { shortened } from '../../../shared/words'
import { decoded } from '../file'
import { addTo, checkPartCount, flawAt, linesOf, PARTS_IN_CONTAINER, type Groups } from '../reader'

export interface Property {
  name: string
  line: number
  parameters: Record<string, string | undefined>
  values: [string, ...string[]]
}

type ParsedProperty = [name: string, parameters: Property['parameters'], type: string, ...values: string[]]

/** Room for the longest list of dates. A property is measured before it is parsed, which needs far more memory. */
const MAX_PROPERTY_LENGTH = 1_000_000

/** Real calendars nest four deep. */
const MAX_DEPTH = 20

/** Only text is converted. ical.js cuts a time to a fixed width, which would hide a malformed one. */
const DESIGN = { ...ICAL.design.icalendar, value: { text: ICAL.design.icalendar.value.text } }

/** A calendar may hold any property, so only a near miss of one that decides the times is taken for a misspelling. */
const DECISIVE = [
  'DTSTART',
  'DTEND',
  'DUE',
  'DURATION',
  'RRULE',
  'RDATE',
  'EXDATE',
  'RECURRENCE-ID',
  'TRIGGER',
  'REPEAT',
  'SUMMARY',
  'STATUS',
  'TZID',
  'RELATED',
]

const ABOUT_TIMES = /^(?:DTSTART|DUE|RRULE|RDATE|EXDATE|RECURRENCE-ID|TRIGGER)\b|\bFREQ=/

function misspelling(name: string): Text | undefined {
  const lower = name.toLowerCase()
  if (DECISIVE.includes(name) || lower in DESIGN.property || lower in DESIGN.param || name.startsWith('X-'))
    return undefined
  const meant = DECISIVE.find(
    (known) => known[0] === name[0] && distance(known, name.slice(0, 20)) <= (known.length > 3 ? 2 : 1),
  )
  return meant && msg('{name} is unknown. Is it a misspelling of {meant}?', { name, meant })
}

function parsed(name: string, line: number, text: string): Property {
  if (text.length > MAX_PROPERTY_LENGTH)
    throw flawAt(
      { name, line },
      msg('This is longer than the limit of {limit, number} characters.', { limit: MAX_PROPERTY_LENGTH }),
    )
  try {
    const [, parameters, , first = '', ...others] = ICAL.parse.property(text, DESIGN) as ParsedProperty
    return { name, line, parameters, values: [first.trim(), ...others.map((value) => value.trim())] }
  } catch {
    throw flawAt({ name, line }, msg('"{text}" cannot be read.', { text: shortened(text, 80) }))
  }
}

export class Component {
  readonly children: Component[] = []
  /** What is wrong with the first of its lines that was meant to say something about its times. */
  flaw?: Text
  /** The first of its other lines that is no property. */
  strayLine?: number
  /** Its END line, or that of an alarm in it, is missing. */
  lacksEnd = false
  private lastName = ''
  private readonly lines: Groups<string, Line> = new Map()

  constructor(
    readonly name: string,
    readonly line: number,
  ) {}

  /** A line that is no property matters if it begins like one about times, or may be the rest of a rule or a list of dates. */
  addStray(line: number, text: string): void {
    const isAboutTimes =
      ABOUT_TIMES.test(text) || (/^(?:RRULE|RDATE|EXDATE)$/.test(this.lastName) && /^[A-Z\d=,;-]+$/.test(text))
    if (isAboutTimes) this.flaw ??= msg('Line {line} is neither a property nor an indented continuation.', { line })
    else this.strayLine ??= line
  }

  add(name: string, line: number, text: string): void {
    this.lastName = name
    const flaw = this.has(name) ? undefined : misspelling(name)
    if (flaw) this.flaw ??= msg('Line {line}: {cause}', { line, cause: flaw })
    addTo(this.lines, name, { line, text })
  }

  has(name: string): boolean {
    return this.lines.has(name)
  }

  /** An alarm with no END has taken the lines of its event that follow it. */
  takeBackFrom(alarm: Component): void {
    for (const [name, lines] of alarm.lines) {
      const mayBeAlarms = /^(?:SUMMARY|DESCRIPTION|UID)$/.test(name) && this.has(name)
      if (mayBeAlarms || /^(?:TRIGGER|DURATION|REPEAT|ACTION)$/.test(name)) continue
      for (const { line, text } of lines) this.add(name, line, text)
    }
  }

  all(name: string): Property[] {
    return (this.lines.get(name) ?? []).map(({ line, text }) => {
      const property = parsed(name, line, text)
      const flaw = Object.keys(property.parameters)
        .map((key) => misspelling(key.toUpperCase()))
        .find(Boolean)
      if (flaw) throw flawAt(property, flaw)
      return property
    })
  }

  first(name: string): Property | undefined {
    return this.all(name).find(({ values }) => values[0])
  }

  text(name: string): string | undefined {
    return this.first(name)?.values[0]
  }

  /** A text that only describes the item. If its parameters cannot be read, it is whatever follows the colon. */
  prose(name: string): string | undefined {
    const written = this.lines.get(name)?.[0]?.text ?? ''
    try {
      return this.text(name)
    } catch (error) {
      if (written.length > MAX_PROPERTY_LENGTH) throw error
      return /:(.*)/.exec(written)?.[1]?.trim() || undefined
    }
  }

  /** A value from a fixed list, such as a status. */
  word(name: string): string | undefined {
    return this.text(name)?.toUpperCase()
  }
}

/** Some programs fold a line in the middle of a character. The rest of its bytes are moved in front of the fold. */
function withWholeCharacters(bytes: Buffer): Buffer {
  return Buffer.from(
    bytes.toString('latin1').replace(/(?<=[\x80-\xff])(\r?\n[ \t])([\x80-\xbf]{1,3})/g, '$2$1'),
    'latin1',
  )
}

interface Line {
  text: string
  /** Where it begins in the file. */
  line: number
}

/** The lines, each joined with its continuations. */
function unfolded(bytes: Buffer): Line[] {
  const content = decoded(withWholeCharacters(bytes))
  // Text that was copied out of a mail or a page may be indented as a whole.
  const indent = /^[ \t]*(?=BEGIN:)/im.exec(content.slice(0, 2000))?.[0] ?? ''
  const lines: Line[] = []
  for (const [index, written] of linesOf(content).entries()) {
    const text = written.startsWith(indent) ? written.slice(indent.length) : written
    const previous = lines.at(-1)
    if (previous && /^[ \t]/.test(text)) previous.text += text.slice(1)
    else if (text !== '') lines.push({ text: text.trimStart(), line: index + 1 })
  }
  return lines
}

/** These lie directly in a calendar, so one that begins shows that the last is over. */
const IN_CALENDAR = ['VEVENT', 'VTODO', 'VJOURNAL', 'VTIMEZONE']

/** Builds the tree from BEGIN and END lines, and makes up for END lines that are missing or mistyped. */
class Tree {
  /** Holds the calendars, and whatever was pasted without one. */
  readonly root = new Component('VCALENDAR', 1)
  /** The components that have begun and not ended, outermost first. */
  private readonly open: Component[] = []

  get current(): Component {
    return this.open.at(-1) ?? this.root
  }

  begin(kind: string, line: number): void {
    const sibling = IN_CALENDAR.includes(kind) ? this.open.findIndex(({ name }) => IN_CALENDAR.includes(name)) : -1
    if (sibling >= 0) this.closeFrom(sibling)
    if (kind === 'VALARM' && this.current.name === kind) this.closeFrom(this.open.length - 1)
    if (this.open.length >= MAX_DEPTH) throw new InvalidInput(msg('Line {line}: this is nested too deeply.', { line }))
    const component = new Component(kind, line)
    this.current.children.push(component)
    this.open.push(component)
  }

  end(kind: string, line: number, isLastLine: boolean): void {
    const depth = this.open.findLastIndex(({ name }) => name === kind)
    if (depth >= 0) this.closeFrom(depth + 1)
    const { name } = this.current
    const isInside = this.open.length > 0
    const isMistyped = isInside && !name.startsWith(kind) && distance(kind, name) === 1
    const isCutShort = isInside && isLastLine
    if (depth >= 0 || isMistyped) this.open.pop()
    else if (!isCutShort) throw new InvalidInput(msg('Line {line}: END:{kind} has no BEGIN.', { line, kind }))
  }

  /** Closes the components at this depth and below it, whose END lines are missing. */
  private closeFrom(depth: number): void {
    while (this.open.length > depth) {
      const unended = this.current
      this.open.pop()
      unended.lacksEnd = true
      if (unended.name !== 'VALARM') continue
      this.current.lacksEnd = true
      this.current.takeBackFrom(unended)
    }
  }
}

/** "VEVENT" for "BEGIN:vevent". */
function kindIn(text: string): string {
  return shortened(text.replace(/^\w+./, '').trim().toUpperCase(), 40)
}

/** Each VCALENDAR of the file. Events that were pasted without one are given one. */
export function readCalendars(bytes: Buffer): Component[] {
  const lines = unfolded(bytes).filter(({ text }) => /\S/.test(text))
  const tree = new Tree()
  let parts = 0
  for (const [index, { text, line }] of lines.entries()) {
    const name = /^[\w-]+(?=[:;])/.exec(text)?.[0].toUpperCase()
    parts += name === 'BEGIN' ? PARTS_IN_CONTAINER : 1
    checkPartCount(parts)
    if (name === 'BEGIN') tree.begin(kindIn(text), line)
    else if (name === 'END') tree.end(kindIn(text), line, index === lines.length - 1)
    else if (name) tree.current.add(name, line, text)
    else tree.current.addStray(line, text)
  }

  const { root, current } = tree
  if (current !== root) {
    const { name: kind, line } = current
    throw new InvalidInput(msg('This calendar is cut short: the {kind} at line {line} never ends.', { kind, line }))
  }
  const calendars = root.children.filter(({ name }) => name === 'VCALENDAR')
  const hasLooseItems = root.children.some(({ name }) => name === 'VEVENT' || name === 'VTODO')
  if (calendars.length === 0 && !hasLooseItems)
    throw new InvalidInput(msg('This is not an iCalendar file: it has no BEGIN:VCALENDAR.'))
  return [root, ...calendars]
}

/** The name that the file gives itself. */
export function calendarName(calendars: Component[]): string | undefined {
  const name = calendars.map((calendar) => calendar.prose('X-WR-CALNAME') ?? calendar.prose('NAME')).find(Boolean)
  return name && shortened(name.replaceAll('\0', ''), LIMITS.nameLength)
}
