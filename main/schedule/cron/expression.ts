// The schedule that a piece of typed or pasted text stands for.
import { LIMITS } from '../../../shared/limits'
import { msg } from '../../../shared/messages/text'
import type { Dialect, Schedule, ScheduleOf } from '../../../shared/schedule'
import { shortened } from '../../../shared/words'
import { refuseExpression } from './refusal'
import { instantOf, localOf, readDateTime, type DateTime } from '../date-time'
import { zoneNamed } from '../zones/zone'

const FIELD = 'schedule.expression'
/** A property starts a line, or follows a space or a typed \n where the lines have been run together. */
const PROPERTY_START = /(?:\s|\\n)(?=(?:DTSTART|RRULE|RDATE|EXDATE|EXRULE)[:;])|\n/i

interface Property {
  name: string
  zone?: string
  value: string
}

function readProperty(line: string): Property {
  const [, name, parameters = '', value = ''] = /^(DTSTART|RRULE|RDATE|EXDATE)(;[^:]*)?:(.*)$/i.exec(line) ?? []
  if (!name)
    throw refuseExpression(
      msg('"{line}" is not a DTSTART, RRULE, RDATE or EXDATE line.', { line: shortened(line, 60) }),
    )
  return {
    name: name.toUpperCase(),
    zone: /;TZID="?([^;"]+)/i.exec(parameters)?.[1],
    value: value.trim().toUpperCase(),
  }
}

function written({ localMs, offsetMs, dateOnly }: DateTime): string {
  const text = new Date(localMs - (offsetMs ?? 0)).toISOString()
  return dateOnly ? text.slice(0, 10) : `${text.slice(0, 19)}${offsetMs === undefined ? '' : 'Z'}`
}

function readRecurrence(text: string): ScheduleOf<'recurrence'> {
  const lines = text.split(PROPERTY_START).flatMap((line) => (line.trim() ? [line] : []))
  // A line that starts with a blank and names no property continues the one before it.
  const unfolded = lines.join('\n').replace(/\r?\n[ \t]/g, '')
  const properties = unfolded.split('\n').map((line) => readProperty(line.trim()))
  const named = (name: string): Property[] => properties.filter((property) => property.name === name)
  const [first, ...otherStarts] = named('DTSTART')
  const [rule, ...otherRules] = named('RRULE')
  if (!first)
    throw refuseExpression(msg('A recurrence needs a start, such as DTSTART:20270114T090000, before its RRULE.'))
  if (otherStarts.length + otherRules.length > 0) throw refuseExpression(msg('Give one DTSTART and at most one RRULE.'))

  const start = readDateTime(first.value, FIELD)
  const timeZone = first.zone ?? (start.offsetMs === undefined ? undefined : 'UTC')
  const datesOf = (name: string): string[] =>
    named(name).flatMap(({ zone, value }) =>
      value.split(',').map((item) => {
        const [periodStart = ''] = item.split('/')
        const date = readDateTime(periodStart.trim(), FIELD)
        if (!zone || zone === timeZone || date.dateOnly) return written(date)
        return written({ localMs: instantOf(date, zoneNamed(zone)), offsetMs: 0, dateOnly: false })
      }),
    )
  const dates = datesOf('RDATE')
  const exceptDates = datesOf('EXDATE')
  return {
    kind: 'recurrence',
    start: written(timeZone ? { localMs: localOf(start, zoneNamed(timeZone)), dateOnly: start.dateOnly } : start),
    ...(rule && { rule: rule.value }),
    ...(dates.length > 0 && { dates }),
    ...(exceptDates.length > 0 && { exceptDates }),
    ...(timeZone && { timeZone }),
  }
}

/** Cron, `@reboot`, or iCalendar's DTSTART, RRULE, RDATE and EXDATE lines. Compiling the result checks the rest. */
export function scheduleFromExpression(text: string, dialect?: Dialect): Schedule {
  const expression = text.trim()
  if (/^(DTSTART|RRULE|RDATE|EXDATE)[:;]/i.test(expression)) return readRecurrence(expression)
  if (/^FREQ=/i.test(expression)) return readRecurrence(`RRULE:${expression}`)
  if (expression.toLowerCase() === '@reboot') return { kind: 'startup' }
  if (expression.length > LIMITS.expressionLength)
    throw refuseExpression(
      msg('A cron expression can have at most {count} characters.', { count: LIMITS.expressionLength }),
    )
  return { kind: 'cron', expression, ...(dialect && { dialect }) }
}
