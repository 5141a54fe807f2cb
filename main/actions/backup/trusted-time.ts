// The time by which a backup's ages are counted. A clock that is wrong by months would otherwise expire every deleted
// file in one run, and nothing can tell such a clock from a computer that was off for those months.
//
// A job notes what the clock said at its runs. A clock that goes wrong and is later put right shows in those readings as
// one step forward that is too long, either when it goes wrong or when it is put right. So the longest step does not
// count, and what is left is never more than the time that really passed. Nightly runs pay for this by keeping deleted
// files a day longer. After a real break, files stay longer by the length of the break.

/** So many readings are noted for each `keep.deleted`, however often the job runs. */
const READINGS_PER_SPAN = 100
const SPANS_NOTED = 3

/** The same list, if this reading adds too little to it. */
export function withReading(readings: number[], nowMs: number, keepMs: number): number[] {
  const sinceMs = nowMs - (readings.at(-1) ?? -Infinity)
  if (sinceMs >= 0 && sinceMs < keepMs / READINGS_PER_SPAN) return readings
  return [...readings, nowMs].slice(-READINGS_PER_SPAN * SPANS_NOTED)
}

/**
 * Now, less the longest step within the last `keepMs` of counted time. `readings` has the oldest first, and `snapshots`
 * the newest. The snapshots' dates stand in for the runs before the first reading, such as another computer's.
 */
export function trustedNow(
  readings: number[],
  snapshots: { createdAt: number }[],
  nowMs: number,
  keepMs: number,
): number {
  const [firstMs = nowMs] = readings
  const earlier = snapshots.map(({ createdAt }) => createdAt).filter((createdAt) => createdAt < firstMs)
  let [laterMs, longestMs] = [nowMs, 0]
  for (const readingMs of [...readings.toReversed(), ...earlier]) {
    if (nowMs - longestMs - laterMs >= keepMs) break
    longestMs = Math.max(longestMs, laterMs - readingMs)
    laterMs = readingMs
  }
  return nowMs - longestMs
}
