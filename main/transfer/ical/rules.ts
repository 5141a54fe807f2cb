import { compileSchedule } from '../../schedule/compile'
import type { Timetable } from '../../schedule/timetable'
import { wallText } from './times'

/** A rule's occurrences. With no zone they are wall-clock times, as if they were UTC. */
export function ruleTimetable(startWallMs: number, rule: string | undefined, zone: string = 'UTC'): Timetable {
  const context = { zone, anchorMs: 0, seed: '', exclusionSets: [] }
  return compileSchedule({ kind: 'recurrence', start: wallText(startWallMs), rule }, context)
}

/** The rule with this end in place of any that it has. */
export function withUntil(rule: string, until: string): string {
  return [...rule.split(';').filter((part) => !/^(?:COUNT|UNTIL)=/.test(part)), `UNTIL=${until}`].join(';')
}
