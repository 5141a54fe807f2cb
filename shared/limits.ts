/** Input past one of these is refused at once. Each is far above real use. */
export const LIMITS = {
  jobs: 100_000,
  nameLength: 500,
  pathLength: 4096,
  commandLength: 100_000,
  messageLength: 10_000,
  stdinLength: 1_000_000,
  expressionLength: 1000,
  phraseLength: 2000,
  listItems: 1000,
  dates: 20_000,
  repeatCount: 100_000,
  durationDays: 36_500,
  catchUpRuns: 1000,
  retries: 100,
  channels: 20,
  calendars: 100,
  poolSize: 64,
  previewCount: 10_000,
  /** These three are worked out on the scheduler's thread, so they bound how long a request can hold a job up. */
  previewSlots: 1000,
  listedSlots: 5000,
  loadEdges: 100,
  importBytes: 50 * 1024 * 1024,
  /** An import in base64, with room for the rest of the call. */
  requestBytes: 72 * 1024 * 1024,
} as const
