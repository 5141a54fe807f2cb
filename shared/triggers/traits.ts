/** What other code may ask about a schedule. It asks for a trait and never compares the name of a kind. */
export interface TriggerTraits {
  startedBy: 'clock' | 'event' | 'user'
  /** It has exactly one slot, which waits through a pause and is then used up for good. */
  isSingle?: true
  /** Its slots are a fixed list of dates with no rule behind them. */
  isOneOff?: boolean
  /** It is one occurrence that has no time yet. It stays on Today until it is done or given one. */
  isUndated?: true
  /** It takes the keys in `repeatLimits`. */
  repeats?: true
  /** Each slot is one interval after the end of the last run, or after the user's last Done. */
  countsFrom?: 'run-end' | 'done'
  /** Its slots are counted from the moment at which it was saved. */
  startsWhenSaved?: boolean
  /** The event of the machine or the app that starts it. */
  event?: 'startup' | 'wake' | 'network' | 'unlock' | 'drive' | 'change'
  /** The folders that it watches. */
  folders?: string[]
  /** The job whose end starts it. */
  leader?: { job: string; on: 'success' | 'failure' | 'end' }
  /** Its runs often last as long as the app does, as a tunnel's, so they do not wait for a worker. */
  skipsQueue?: true
}
