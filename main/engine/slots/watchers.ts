import { setMaxListeners } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { schedulesOf } from '../../../shared/job'
import { delayMsOf, traitsOf, type Schedule } from '../../../shared/schedule'
import type { Actions } from '../../actions/perform'
import type { Catalog } from '../../store/catalog/catalog'
import { isSame, leadersOf, triggersOf, type StoredJob, type StoredTrigger } from '../../store/catalog/stored-job'
import { fileNameOfJob } from '../../store/logs/files'
import type { Clock } from '../../system/clock'
import { isElsewhere } from '../../system/host'
import type { Platform } from '../../system/platform'
import { watcherOf } from '../../triggers/triggers'
import type { JobEvent, Topics, Watch } from '../../triggers/watcher'
import type { Inbox } from '../alerts/inbox'
import { itemId } from '../alerts/items'
import type { Recorder } from '../recorder'
import type { OpenRuns } from '../runs/open-runs'
import { changesOf } from '../runs/records'
import type { Driver } from '../time/driver'
import type { OwedChanges } from './owed-changes'
import type { Timetables } from './timetables'

interface Needs {
  /** The data folder. */
  home: string
  catalog: Catalog
  clock: Clock
  platform: Platform
  actions: Pick<Actions, 'findDrive'>
  recorder: Recorder
  driver: Driver
  timetables: Timetables
  runs: OpenRuns
  owedChanges: OwedChanges
  inbox: Inbox
  fire(stored: StoredJob, event: JobEvent, delayMs: number): void
  disable(jobId: string): void
}

/** Keeps a watcher going for each schedule of an enabled job that an event starts. */
export class Watchers {
  private readonly aborts = new Map<string, AbortController>()
  private readonly listeners = new Map<string, Set<(detail: never) => void>>()
  private readonly sleepers = new Map<string, () => void>()

  constructor(private readonly needs: Needs) {}

  start(stored: StoredJob): void {
    const { job } = stored
    this.stop(job.id)
    const schedules = schedulesOf(job)
    // A disabled follower still hears of its leader, so that History can say why it did not run.
    const isWatched = (schedule: Schedule): boolean => job.enabled || traitsOf(schedule).leader !== undefined
    if (isElsewhere(job) || !schedules.filter(isWatched).some(watcherOf)) return
    const controller = new AbortController()
    setMaxListeners(0, controller.signal)
    this.aborts.set(job.id, controller)
    for (const trigger of triggersOf(stored)) {
      const { schedule } = trigger
      if (isWatched(schedule)) watcherOf(schedule)?.(schedule, this.watchOf(stored, trigger, controller.signal))
    }
  }

  /** The job's schedules have changed, or it has been enabled, so what its watchers complained of is past. */
  clearAlerts(jobId: string): void {
    const { inbox, recorder } = this.needs
    for (const { id } of recorder.state.itemsOf(jobId))
      if (id.startsWith(itemId('alert', jobId, 'watcher'))) inbox.withdraw(id)
  }

  /** After an edit: forgets what was remembered for triggers that are gone, and all of it if the job was not in force. */
  forget(stored: StoredJob, wasEnabled: boolean): void {
    const { id: jobId } = stored.job
    const entries = Object.entries(this.needs.recorder.marks(jobId).remembered ?? {})
    const kept = entries.filter(([id]) => wasEnabled && stored.triggers.some((trigger) => trigger.id === id))
    if (kept.length < entries.length) this.needs.recorder.mark(jobId, { remembered: Object.fromEntries(kept) })
  }

  stop(jobId: string): void {
    this.aborts.get(jobId)?.abort()
    this.aborts.delete(jobId)
  }

  stopAll(): void {
    for (const jobId of this.aborts.keys()) this.stop(jobId)
  }

  tellOfRuns(jobId: string): void {
    if (!this.aborts.has(jobId)) return
    const isRunning = this.needs.runs.list(jobId).some(({ run }) => run.outcome === 'running')
    const chain = new Set([jobId])
    for (const id of chain) {
      this.tell(`runs:${id}`, { jobId, isRunning })
      const stored = this.needs.catalog.jobs.get(id)
      for (const leader of stored ? leadersOf(stored.job) : []) chain.add(leader)
    }
  }

  tell<Topic extends keyof Topics>(topic: Topic, detail: Topics[Topic]): void {
    for (const listener of this.listeners.get(topic) ?? []) listener(detail as never)
  }

  onAlarm(key: string): void {
    this.sleepers.get(key)?.()
    this.sleepers.delete(key)
  }

  /** Removes the files of jobs that are no longer watched, and lists of changes that are no longer owed. */
  async removeUnusedFiles(): Promise<void> {
    const { home, recorder, runs } = this.needs
    const folder = join(home, 'events')
    // It is read before a watcher can write a new list.
    const names = existsSync(folder) ? readdirSync(folder) : []
    const watched = new Set([...this.aborts.keys()].map(fileNameOfJob))
    const lists = new Set([
      ...Array.from(recorder.state.marks.values(), ({ owedChanges }) => owedChanges?.name),
      ...runs.list().map(({ run }) => basename(changesOf(run) ?? '')),
    ])
    for (const name of names) {
      const [jobName = ''] = name.split('-')
      const isUsed = name.endsWith('.txt') ? lists.has(name) : watched.has(jobName)
      if (!isUsed) await rm(join(folder, name), { force: true })
    }
  }

  private watchOf(initial: StoredJob, { id: triggerId, schedule }: StoredTrigger, signal: AbortSignal): Watch {
    const { actions, catalog, clock, driver, home, inbox, owedChanges, platform, recorder, runs, timetables } =
      this.needs
    const { id: jobId } = initial.job
    const key = `${triggerId}:${jobId}`
    const stored = (): StoredJob => catalog.jobs.get(jobId) ?? initial
    const recall: Watch['recall'] = () => recorder.marks(jobId).remembered?.[triggerId]
    const whileWatching =
      <Input extends unknown[]>(act: (...input: Input) => unknown) =>
      (...input: Input): void =>
        void (signal.aborted || act(...input))
    let hasAlerted = false
    signal.addEventListener('abort', () => {
      driver.cancel('watcher', key)
      this.sleepers.delete(key)
    })

    return {
      signal,
      home,
      platform,
      isLive: driver.isRunning,
      sinceMs: timetables.activeMs(initial),
      filePrefix: join(home, 'events', `${fileNameOfJob(jobId)}-${triggerId}`),
      job: () => stored().job,
      runs: () => [
        ...runs.list(jobId).map(({ run }) => run),
        ...timetables.delayedEvents(stored()).map(() => ({ outcome: 'waiting' as const })),
      ],
      async isDrivePresent(folder) {
        const mark = stored().drives?.[folder]
        return mark !== undefined && (await actions.findDrive(folder, mark)).drive !== undefined
      },
      on: (topic, listener) => this.listen(topic, listener, signal),
      sleep: (ms) =>
        new Promise((resolve) => {
          if (signal.aborted) return
          this.sleepers.set(key, resolve)
          driver.after('watcher', key, ms)
        }),
      fire: whileWatching((event) => this.needs.fire(stored(), event, delayMsOf(schedule))),
      remember: whileWatching((value) => {
        const remembered = { ...recorder.marks(jobId).remembered, [triggerId]: { value, schedule } }
        recorder.mark(jobId, { remembered })
      }),
      recall,
      isAsRemembered: () => isSame(recall()?.schedule, schedule),
      owed: () => owedChanges.of(jobId),
      owe: whileWatching((list) => owedChanges.set(jobId, list)),
      // Trouble that lasts alerts once, and stays away if the user dismisses it.
      alert: whileWatching((alert) => {
        const id = itemId('alert', jobId, 'watcher', triggerId)
        const isNew = !hasAlerted && !recorder.state.inbox.has(id)
        hasAlerted = alert !== undefined
        if (!alert) inbox.withdraw(id)
        else if (isNew || alert.offers)
          inbox.raise({ id, kind: 'alert', jobId, due: clock.wallMs(), count: 1, ...alert })
      }),
      disableJob: whileWatching(() => {
        this.stop(jobId)
        this.needs.disable(jobId)
      }),
    }
  }

  private listen(topic: string, listener: (detail: never) => void, signal: AbortSignal): void {
    const listeners = this.listeners.get(topic) ?? new Set()
    this.listeners.set(topic, listeners.add(listener))
    signal.addEventListener('abort', () => {
      listeners.delete(listener)
      if (listeners.size === 0) this.listeners.delete(topic)
    })
  }
}
