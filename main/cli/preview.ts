import type { Command } from 'commander'
import { LIMITS } from '../../shared/limits'
import { t } from '../../shared/messages/say'
import { wholeNumberIn } from './command'
import { isoInstant } from './when'

export interface PreviewOptions {
  tz?: string
  from?: string
  count?: number
}

export function withPreviewOptions(command: Command): Command {
  return command
    .option('--tz <zone>', t('the time zone for whatever names none, such as Europe/Berlin'))
    .option('--from <time>', t('the "now" of the preview, such as 2027-01-13T14:00'))
    .option('--count <n>', t('how many times to preview'), wholeNumberIn(0, LIMITS.previewCount))
}

/** The options as the API takes them. */
export function previewInput(options: PreviewOptions): { zone?: string; from?: number; count?: number } {
  const from = options.from === undefined ? undefined : isoInstant(options.from, 'start', options.tz)
  return { zone: options.tz, from, count: options.count }
}
