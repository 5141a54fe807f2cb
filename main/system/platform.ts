export type NoticeAnswer = 'done' | 'snooze' | 'open'

export interface Notice {
  title: string
  body: string
  sound?: boolean
  /** Offers Done and Snooze where the platform has buttons. */
  answerable?: boolean
  /** `open` is a click on the notification itself. */
  onAnswer?: (answer: NoticeAnswer) => void
}

/** What the system tells of its connection without privileges. Each rejects where its service is not running. */
export interface NetworkService {
  isOnline?(): Promise<boolean>
  isMetered?(): Promise<boolean>
  /** The Wi-Fi networks that it is connected to. */
  wifiNames?(): Promise<string[]>
}

/** What the engine needs of the machine. A measurement is `undefined` where this host cannot take it. */
export interface Platform {
  /** The system's zone now, also after it has changed. Cheap enough for every wake. */
  zone(): string
  /** The user's languages, most wanted first, where the host knows them better than Intl does. */
  locales?(): string[]
  /** Settles once the notice is shown, not answered; rejects with the cause. Bursts merge into one. */
  notify(notice: Notice): Promise<void>
  /** Whether reminders also appear in a window of Tickwheel's own, and so are seen without a notification. */
  hasReminderWindow?: boolean
  onMainsPower(): Promise<boolean | undefined>
  hasNetwork(): Promise<boolean | undefined>
  isMetered(): Promise<boolean | undefined>
  wifiNames(): Promise<string[] | undefined>
  idleMs(): Promise<number | undefined>
  /** Calls back at each unlock of the screen until the signal aborts. Rejects with the cause if it cannot go on. */
  watchUnlock?(onUnlock: () => void, signal: AbortSignal): Promise<void>
  /** Returns the function that lets the machine sleep again. */
  keepAwake(reason: string): () => void
}
