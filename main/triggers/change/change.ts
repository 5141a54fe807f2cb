// Starts a job when files change. A helper process does the watching, so that a dead share can stall nothing else.
//
// Changes gather here while the job is busy, and become one run when it is free. The time up to which changes have
// become runs is remembered with each run, so whatever a crash or a quit cuts off is found again at the next start.
// From then on the engine owes them, until a run succeeds with them.
import { setTimeout as delay } from 'node:timers/promises'
import { durationMs, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import { JOB_DEFAULTS } from '../../../shared/job'
import { list, msg } from '../../../shared/messages/text'
import { textOf } from '../../../shared/problem'
import type { ScheduleOf } from '../../../shared/schedule'
import { expandPath } from '../../system/paths'
import type { Watch, Watcher } from '../watcher'
import type { Burst, Report, Trouble } from './bursts'
import { LoopGuard } from './loop-guard'
import { listable, writeOwedList } from './owed-list'
import { watchInGroup } from './watch-groups'
import type { FolderOrder } from './watched-folder'

/** A run that is replaced by the next may last for ever, so only its first moments can set it off again. */
const START_UP_MS = 5 * SECOND_MS

const guards = new Set<LoopGuard>()

class ChangeWatcher {
  private readonly guard = new LoopGuard(guards)
  private readonly settleMs: number
  private changed = new Set<string>()
  /** The paths that have been removed since the last run began. */
  private gone = new Set<string>()
  /** The paths that the last run was given. */
  private handedOn = new Set<string>()
  /** Which files the burst that is being reported has removed. */
  private removed = { handedOn: false, others: false }
  private hasRemovals = false
  /** The time up to which the helper has reported, and whether that holds changes that are not a run yet. */
  private asOfMs: number
  private hasNews = false
  private isStarting = false
  /** Which of the job and its followers are running. */
  private readonly running = new Set<string>()
  private restart = new AbortController()

  constructor(
    private readonly schedule: ScheduleOf<'change'>,
    private readonly watch: Watch,
  ) {
    this.settleMs = durationMs(schedule.settle ?? JOB_DEFAULTS.settle)
    this.asOfMs = watch.recall()?.value ?? watch.sinceMs
    // An edit of another trigger moves `sinceMs`, so it is noted now.
    if (!watch.recall()) watch.remember(this.asOfMs)
    watch.on(`runs:${watch.job().id}`, ({ jobId, isRunning }) => {
      if (isRunning) this.running.add(jobId)
      else this.running.delete(jobId)
      this.onRunsChanged()
    })
    // Another computer may have changed a share while this one slept.
    watch.on('wake', () => this.restart.abort())
    guards.add(this.guard)
    watch.signal.addEventListener('abort', () => {
      guards.delete(this.guard)
      this.restart.abort()
    })
  }

  async keepWatching(): Promise<void> {
    const { watch, settleMs } = this
    // A quit or an edit may have come between a list and its run.
    this.hasNews = this.isRunOwed()
    void this.startRun()
    const onReport = (report: Report): void => this.onReport(report)
    let isAlone = false
    while (!watch.signal.aborted) {
      this.restart = new AbortController()
      const { signal } = this.restart
      try {
        const end = await watchInGroup(
          { folders: this.folders(), settleMs, sinceMs: this.asOfMs },
          { signal, isAlone, onReport },
        )
        isAlone = end === 'slow'
      } catch (error) {
        const { name } = watch.job()
        watch.alert({ title: msg('{name} cannot watch its folders', { name }), message: textOf(error) })
        await watch.sleep(MINUTE_MS)
      }
    }
  }

  private folders(): FolderOrder[] {
    const { watch, schedule } = this
    const remembered = watch.recall()
    const earlier = remembered?.schedule.kind === 'change' ? remembered.schedule : undefined
    const isEdited = !watch.isAsRemembered() && remembered?.value === this.asOfMs
    return schedule.folders.map((folder, index) => {
      const wasWatched = earlier?.folders.includes(folder) ?? false
      return {
        path: expandPath(folder),
        patterns: schedule.match,
        seenFile: `${watch.filePrefix}-${index}.seen`,
        home: watch.home,
        edit: isEdited ? { atMs: watch.sinceMs, wasWatched, patterns: earlier?.match } : undefined,
      }
    })
  }

  private isRunOwed(): boolean {
    const owed = this.watch.owed()
    return owed !== undefined && !owed.isTried
  }

  private onReport(report: Report): void {
    if ('changed' in report) for (const path of report.changed) this.changed.add(listable(path))
    else if ('removed' in report)
      for (const path of report.removed) {
        this.changed.delete(path)
        this.gone.add(path)
        this.removed[this.handedOn.has(path) ? 'handedOn' : 'others'] = true
      }
    else if ('burst' in report) this.onBurst(report.burst)
    else this.onTrouble(report.trouble)
  }

  private onBurst({ firstMs, lastMs, asOfMs, hasLostOthers }: Burst): void {
    const isOwn = this.guard.noteBurst(firstMs, lastMs)
    // A job that moves away the files it was given has not made new work for itself.
    this.hasRemovals ||= hasLostOthers || this.removed.others || (this.removed.handedOn && !isOwn)
    this.removed = { handedOn: false, others: false }
    this.asOfMs = asOfMs
    this.hasNews = true
    void this.startRun()
  }

  private onTrouble(trouble: Trouble | undefined): void {
    const { name } = this.watch.job()
    const path = trouble?.path
    const message =
      trouble?.kind === 'limit'
        ? msg(
            "{path} has more folders than the system's limit on watches allows, so some changes are only found once a minute. On Linux, raise fs.inotify.max_user_watches.",
            { path },
          )
        : msg('{path} cannot be read.', { path })
    this.watch.alert(trouble && { title: msg('{name} cannot watch all of its folders', { name }), message })
  }

  private onRunsChanged(): void {
    const startedAt = this.watch.runs().find(({ outcome }) => outcome === 'running')?.startedAt
    if (startedAt !== undefined)
      this.guard.noteStart(startedAt, this.watch.job().overlap === 'replace' ? START_UP_MS : Infinity)
    else if (this.running.size > 0) this.guard.noteFollower()
    else this.guard.noteEnd(Date.now())
    void this.startRun()
  }

  private isBusy(): boolean {
    const replaces = this.watch.job().overlap === 'replace'
    return this.watch.runs().some(({ outcome }) => outcome === 'waiting' || !replaces)
  }

  private async startRun(): Promise<void> {
    if (!this.hasNews || this.isStarting || this.isBusy()) return
    this.isStarting = true
    const waitMs = this.guard.waitMs()
    if (waitMs > 0) await delay(waitMs + this.settleMs, undefined, { ref: false })
    if (!this.isBusy() && !this.watch.signal.aborted) await this.handOn()
    this.isStarting = false
    if (!this.watch.signal.aborted) void this.startRun()
  }

  private async handOn(): Promise<void> {
    const { watch, changed, gone, hasRemovals, asOfMs } = this
    this.changed = new Set()
    this.gone = new Set()
    this.hasNews = false
    this.hasRemovals = false
    const isChange = changed.size > 0 || hasRemovals
    if (!isChange && !watch.owed()) return watch.remember(asOfMs)
    if (isChange && this.guard.isLooping()) return this.stopLoop(changed)
    try {
      await writeOwedList(watch, { changed, gone }, (file, paths) => {
        const needsRun = isChange || this.isRunOwed()
        this.handedOn = paths
        watch.remember(asOfMs)
        watch.owe({ file, isTried: !needsRun || undefined })
        if (needsRun) watch.fire({ trigger: 'change' })
      })
    } catch (error) {
      // As on a full disk. The changes are tried again.
      for (const path of changed) if (!this.gone.has(path)) this.changed.add(path)
      for (const path of gone) this.gone.add(path)
      this.hasNews = true
      this.hasRemovals ||= hasRemovals
      const { name } = watch.job()
      watch.alert({ title: msg('{name} cannot be told of its changes', { name }), message: textOf(error) })
      await delay(MINUTE_MS, undefined, { ref: false })
    }
  }

  private stopLoop(changed: Set<string>): void {
    const { id, name } = this.watch.job()
    const paths = list(changed.size > 0 ? [...changed].slice(0, 3) : this.schedule.folders)
    this.watch.fire({ trigger: 'change', skipReason: msg('Its own runs kept setting it off, so it was disabled.') })
    this.watch.alert({
      title: msg('{name} keeps setting itself off', { name }),
      message: msg(
        'Each run changes {paths}, by itself or through another job, and that starts the next. So the job has been disabled. Let it write elsewhere, or give it patterns that leave those files out.',
        { paths },
      ),
      offers: [{ label: msg('Enable it again'), call: 'jobs.enable', input: { jobs: [id], enabled: true } }],
    })
    this.watch.disableJob()
  }
}

export const watchFolders: Watcher<ScheduleOf<'change'>> = (schedule, watch) => {
  if (watch.isLive) void new ChangeWatcher(schedule, watch).keepWatching()
}
