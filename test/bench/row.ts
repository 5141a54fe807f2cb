import { figure } from './tools'

/** One line of the benchmark's table. */
export interface Row {
  work: string
  ours: string
  peer?: string
  /** As the target states it: how many times faster or smaller, or for a "within" target how many times slower. */
  ratio?: number
  target?: string
  met?: boolean
}

/** For a time that may be at most `limit` times that of a baseline. */
export function withinRow(work: string, [oursMs, baselineMs]: number[], baseline: string, limit: number): Row {
  const ratio = oursMs! / baselineMs!
  const peer = `${baseline} ${figure(baselineMs!, 'ms')}`
  return { work, ours: figure(oursMs!, 'ms'), peer, ratio, target: `within ${limit}x`, met: ratio <= limit }
}

/** For the times of some work and of ten times as much. The target leaves a little room for noise. */
export function growthRow(work: string, [smallMs, largeMs]: number[]): Row {
  const ratio = largeMs! / smallMs!
  const ours = `${figure(smallMs!, 'ms')}, ${figure(largeMs!, 'ms')}`
  return { work, ours, ratio, target: 'linear: within 12x', met: ratio <= 12 }
}
