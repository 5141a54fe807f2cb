<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte'
  import ClockAlert from '@lucide/svelte/icons/clock-alert'
  import Pause from '@lucide/svelte/icons/pause'
  import ShieldAlert from '@lucide/svelte/icons/shield-alert'
  import { say } from '../../shared/messages/say'
  import { msg, type Text } from '../../shared/messages/text'
  import type { JobStatus, JobView } from '../../shared/views'
  import { capitalised, formatWhen } from '../lib/format'
  import { OUTCOME_LOOKS, type Tone } from '../lib/looks'
  import Badge from '../ui/Badge.svelte'

  let { job }: { job: JobView } = $props()

  const BADGES: Partial<Record<JobStatus | 'failing' | 'overdue', { label: Text; icon: LucideIcon; tone: Tone }>> = {
    running: OUTCOME_LOOKS.running,
    waiting: OUTCOME_LOOKS.waiting,
    paused: { label: msg('Paused'), icon: Pause, tone: 'neutral' },
    'needs-approval': { label: msg('Needs approval'), icon: ShieldAlert, tone: 'warning' },
    failing: { ...OUTCOME_LOOKS.failed, label: msg('Failing') },
    overdue: { label: msg('Overdue'), icon: ClockAlert, tone: 'warning' },
  }
  const WORDS: Partial<Record<JobStatus, Text>> = {
    disabled: msg('Disabled'),
    elsewhere: msg('On another computer'),
    finished: msg('Finished'),
    skipped: msg('Skipped'),
  }

  const { status, next, pausedUntil, failing, overdue, unanswered } = $derived(job.state)
  const trouble = $derived(job.enabled && (failing ? BADGES.failing : overdue && BADGES.overdue))
  /** That a reminder waits for its Done is said beside its name. */
  const badge = $derived(status === 'waiting' && unanswered ? undefined : (BADGES[status] ?? trouble))
  const text = $derived(
    pausedUntil && job.enabled
      ? msg('Until {when}', { when: formatWhen(pausedUntil) })
      : (WORDS[status] ?? (next && capitalised(formatWhen(next)))),
  )
</script>

<div class="status">
  {#if badge}<Badge tone={badge.tone} icon={badge.icon}>{say(badge.label)}</Badge>{/if}
  {#if text}<span class="muted small">{say(text)}</span>{/if}
</div>

<style>
  .status {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 0.5rem;
    font-variant-numeric: tabular-nums;
  }

  @container page (width > 42rem) {
    .status {
      flex-direction: column;
      align-items: flex-start;
    }
  }
</style>
