import { setMaxListeners } from 'node:events'
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { schedulesOf } from '../../../shared/job'
import { delayMsOf, traitsOf, type Schedule } from '../../../shared/schedule'
import type { Actions } from '../../actions/perform'
import type { Catalog } from '../../store/catalog/catalog'
import { leadersOf, type StoredJob } from '../../store/catalog/stored-job'
import { fileNameOfJob } from '../../store/logs/files'
import type { Clock } from '../../system/clock'
import type { Platform } from '../../system/platform'
import { watcherOf } from '../../triggers/triggers'
import type { JobEvent, Topics, Watch } from '../../triggers/watcher'
import type { Inbox } from '../alerts/inbox'
import { itemId } from '../alerts/items'
import type { Recorder } from '../recorder'
import type { OpenRuns } from '../runs/open-runs'
import type { Driver } from '../time/driver'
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
    if (!schedules.filter(isWatched).some(watcherOf)) return
    const controller = new AbortController()
    setMaxListeners(0, controller.signal)
    this.aborts.set(job.id, controller)
    for (const [index, schedule] of schedules.entries())
      if (isWatched(schedule))
        watcherOf(schedule)?.(schedule, this.watchOf(stored, index, delayMsOf(schedule), controller.signal))
  }

  /** The job's schedules have changed, or it has been enabled, so what its watchers complained of is past. */
  clearAlerts(jobId: string): void {
    const { inbox, recorder } = this.needs
    for (const { id } of recorder.state.itemsOf(jobId))
      if (id.startsWith(itemId('alert', jobId, 'watcher'))) inbox.withdraw(id)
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

  /** Removes the files that watchers kept for jobs which are no longer watched. */
  async removeUnusedFiles(): Promise<void> {
    const folder = join(this.needs.home, 'events')
    const names = await readdir(folder).catch(() => [])
    if (names.length === 0) return
    const inUse = new Set([...this.aborts.keys(), ...this.needs.runs.jobIds()].map(fileNameOfJob))
    for (const name of names) if (!inUse.has(name.split('-')[0]!)) await rm(join(folder, name), { force: true })
  }

  private watchOf(initial: StoredJob, index: number, delayMs: number, signal: AbortSignal): Watch {
    const { actions, catalog, clock, home, platform } = this.needs
    const { driver, inbox, recorder, runs, timetables } = this.needs
    const {
      activeAt,
      job: { id: jobId },
    } = initial
    const key = `${index}:${jobId}`
    const stored = (): StoredJob => catalog.jobs.get(jobId) ?? initial
    const remembered = (): Record<number, number> => {
      const { watched } = recorder.marks(jobId)
      return watched?.activeAt === activeAt ? watched.values : {}
    }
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
      filePrefix: join(home, 'events', `${fileNameOfJob(jobId)}-${index}`),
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
      fire: whileWatching((event) => this.needs.fire(stored(), event, delayMs)),
      recall: () => remembered()[index],
      remember: whileWatching((value) =>
        recorder.mark(jobId, { watched: { activeAt, values: { ...remembered(), [index]: value } } }),
      ),
      // Trouble that lasts alerts once, and stays away if the user dismisses it.
      alert: whileWatching((alert) => {
        const id = itemId('alert', jobId, 'watcher', index)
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
