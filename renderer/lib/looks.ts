// The word, shape and colour of each outcome and kind. Colour never carries the meaning alone.
import type { LucideIcon } from '@lucide/svelte'
import Bell from '@lucide/svelte/icons/bell'
import CircleCheck from '@lucide/svelte/icons/circle-check'
import CircleDashed from '@lucide/svelte/icons/circle-dashed'
import CircleSlash from '@lucide/svelte/icons/circle-slash'
import CircleStop from '@lucide/svelte/icons/circle-stop'
import CircleX from '@lucide/svelte/icons/circle-x'
import HardDrive from '@lucide/svelte/icons/hard-drive'
import Hourglass from '@lucide/svelte/icons/hourglass'
import LoaderCircle from '@lucide/svelte/icons/loader-circle'
import Terminal from '@lucide/svelte/icons/terminal'
import TimerOff from '@lucide/svelte/icons/timer-off'
import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
import ZapOff from '@lucide/svelte/icons/zap-off'
import type { Action } from '../../shared/action'
import type { Outcome } from '../../shared/run'

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger'

export const OUTCOME_LOOKS: Record<Outcome, { label: string; icon: LucideIcon; tone: Tone }> = {
  succeeded: { label: 'Succeeded', icon: CircleCheck, tone: 'success' },
  warning: { label: 'Warning', icon: TriangleAlert, tone: 'warning' },
  failed: { label: 'Failed', icon: CircleX, tone: 'danger' },
  'timed-out': { label: 'Timed out', icon: TimerOff, tone: 'danger' },
  stopped: { label: 'Stopped', icon: CircleStop, tone: 'neutral' },
  interrupted: { label: 'Interrupted', icon: ZapOff, tone: 'warning' },
  skipped: { label: 'Skipped', icon: CircleSlash, tone: 'neutral' },
  missed: { label: 'Missed', icon: CircleDashed, tone: 'neutral' },
  waiting: { label: 'Waiting', icon: Hourglass, tone: 'warning' },
  running: { label: 'Running', icon: LoaderCircle, tone: 'accent' },
}

export const KIND_LOOKS: Record<Action['kind'], { label: string; icon: LucideIcon }> = {
  reminder: { label: 'Reminder', icon: Bell },
  script: { label: 'Script', icon: Terminal },
  backup: { label: 'Backup', icon: HardDrive },
}
