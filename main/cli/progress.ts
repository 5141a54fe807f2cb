import { durationWords } from '../../shared/duration'
import type { Progress } from '../../shared/run'
import { sizeWords } from '../../shared/size'
import { counted, shortened } from '../../shared/words'
import type { Cli } from './cli'
import { oneLine } from './text'

const ERASE_LINE = '\r\x1b[K'

function progressText({ phase, files, bytes, totalFiles, totalBytes, remainingMs }: Progress): string {
  const parts = [
    totalFiles ? `${files} of ${counted(totalFiles, 'file')}` : counted(files, 'file'),
    totalBytes ? `${sizeWords(bytes)} of ${sizeWords(totalBytes)}` : sizeWords(bytes),
    ...(remainingMs === undefined ? [] : [`${durationWords(remainingMs, 2)} left`]),
  ]
  return `${phase}: ${parts.join(', ')}`
}

/** One line that rewrites itself on standard error. It shows only on a terminal. Clear it before other output. */
export function progressLine(cli: Cli): { show(progress: Progress): void; clear(): void } {
  const { stderr } = process
  let shown = false
  return {
    show(progress) {
      if (!stderr.isTTY) return
      shown = true
      cli.write(ERASE_LINE + shortened(oneLine(progressText(progress)), (stderr.columns || 80) - 1), stderr)
    },
    clear() {
      if (shown) cli.write(ERASE_LINE, stderr)
      shown = false
    },
  }
}
