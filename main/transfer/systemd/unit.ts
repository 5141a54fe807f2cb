// A unit file's settings, as systemd.syntax(7) describes them.
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import { flawAt, linesOf } from '../reader'

export interface Setting {
  section: string
  key: string
  value: string
  line: number
}

/** Sections that only say how a unit is switched on, or that are meant for other programs. */
const IGNORED_SECTION = /^(?:Install$|X-)/

/** A line that is no setting is refused. systemd only warns, but it is most often a command that lost its backslash. */
export function parseUnit(text: string, firstLine: number = 1): Setting[] {
  const settings: Setting[] = []
  let section = ''
  let joined = ''
  let line = firstLine
  for (const [index, written] of [...linesOf(text), ''].entries()) {
    if (/^\s*[#;]/.test(written)) continue
    if (joined === '') line = firstLine + index
    if (endsInBackslash(written)) {
      joined += `${written.slice(0, -1)} `
      continue
    }
    const whole = (joined + written).trim()
    joined = ''
    const equals = whole.indexOf('=')
    if (/^\[.*\]$/.test(whole)) section = whole.slice(1, -1)
    else if (whole === '' || IGNORED_SECTION.test(section)) continue
    else if (equals < 0 || !/^[\w-]+\s*$/.test(whole.slice(0, equals)))
      throw new InvalidInput(msg('Line {line} is neither a [Section], a Name=value setting nor a comment.', { line }))
    else settings.push({ section, key: whole.slice(0, equals).trim(), value: whole.slice(equals + 1).trim(), line })
  }
  return settings
}

/** Two backslashes are an escaped one, and continue nothing. */
function endsInBackslash(line: string): boolean {
  let count = 0
  while (line[line.length - 1 - count] === '\\') count++
  return count % 2 === 1
}

export function flawIn({ key, line }: Setting, cause: InvalidInput['text']): InvalidInput {
  return flawAt({ name: key, line }, cause)
}

/** Runs the reader of a setting's value, and puts the setting's name and line in front of a refusal. */
export function readSetting<Value>(setting: Setting, read: (value: string) => Value): Value {
  try {
    return read(setting.value)
  } catch (error) {
    throw error instanceof InvalidInput ? flawIn(setting, error.text) : error
  }
}

/** Hands out a unit's settings, and remembers those that nobody asked for. */
export class Unit {
  private readonly unused: Set<Setting>

  constructor(private readonly settings: Setting[]) {
    this.unused = new Set(settings)
  }

  /** The settings with any of these keys, in order. An empty value clears all that came before it. */
  all(section: string, ...keys: string[]): Setting[] {
    const found = this.settings.filter((setting) => setting.section === section && keys.includes(setting.key))
    for (const setting of found) this.unused.delete(setting)
    return found.slice(found.findLastIndex(({ value }) => value === '') + 1)
  }

  /** The value of the last of these settings, which is the one that counts. */
  last<Value = string>(section: string, keys: string | string[], read?: (value: string) => Value): Value | undefined {
    const setting = this.all(section, ...[keys].flat()).at(-1)
    return setting && readSetting(setting, read ?? ((value) => value as Value))
  }

  /** For a setting that was asked for, but whose value has no counterpart here. */
  drop(setting: Setting): void {
    this.unused.add(setting)
  }

  dropped(): string[] {
    return this.settings.filter((setting) => this.unused.has(setting)).map(({ key }) => key)
  }
}
