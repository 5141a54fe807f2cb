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
