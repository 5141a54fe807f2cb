// Gives a data folder a past, by living through it: the real service runs on a clock that is moved by hand.
import { setTimeout as sleep } from 'node:timers/promises'
import { openService, type Service } from '../../main/api/service'
import type { Clock } from '../../main/system/clock'
import type { Platform } from '../../main/system/platform'
import type { CallName, Input, Result } from '../../shared/api'
import { MINUTE_MS } from '../../shared/duration'
import { unwrap } from '../../shared/problem'
import type { Run } from '../../shared/run'

export class Past {
  service!: Service
  /** Sees each script or backup once as it starts. It may move the clock; `false` leaves the run going. */
  onStart: (run: Run) => boolean | void = () => {}
  private retryMs = Infinity
  private timer?: { atMs: number; wake: () => void }
  private readonly started = new Map<string, boolean>()

  constructor(
    private readonly home: string,
    private readonly zone: string,
    public nowMs: number,
  ) {}

  async open(): Promise<void> {
    const clock: Clock = {
      wallMs: () => this.nowMs,
      monotonicMs: () => this.nowMs,
      setTimer: (delayMs, wake) => (this.timer = { atMs: this.nowMs + delayMs, wake }),
      clearTimer: () => (this.timer = undefined),
    }
    const platform: Platform = {
      zone: () => this.zone,
      notify: async () => {},
      onMainsPower: async () => true,
      hasNetwork: async () => true,
      idleMs: async () => 0,
      keepAwake: () => () => {},
    }
    this.service = await openService({ home: this.home, access: 'live', platform, clock })
  }

  async call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Result<Name>> {
    return unwrap(await this.service.call(name, input))
  }

  /** Moves the clock and fires the timer on the way, without waiting for what that starts. */
  advance(untilMs: number): void {
    while (this.timer && this.timer.atMs <= untilMs) {
      const { atMs, wake } = this.timer
      this.timer = undefined
      this.nowMs = Math.max(this.nowMs, atMs)
      wake()
    }
    this.nowMs = Math.max(this.nowMs, untilMs)
  }

  /** Stays awake until then, and lets each minute's runs finish before the next minute. */
  async live(untilMs: number): Promise<void> {
    while (this.nowMs < untilMs) {
      this.advance(Math.min(untilMs, this.retryMs, (Math.floor(this.nowMs / MINUTE_MS) + 1) * MINUTE_MS))
      await this.settle()
    }
  }

  sleep(untilMs: number): void {
    this.nowMs = untilMs
    this.service.reconcile()
  }

  async quit(untilMs: number): Promise<void> {
    await this.service.close()
    this.nowMs = untilMs
    await this.open()
  }

  private async settle(): Promise<void> {
    // A run that has just come due waits a moment, while its conditions are measured.
    for (let patience = 10; patience > 0;) {
      const { open } = await this.call('status', {})
      this.retryMs = Math.min(...open.map(({ retryAt = 0 }) => (retryAt > this.nowMs ? retryAt : Infinity)))
      const running = open.filter((run) => run.outcome === 'running')
      for (const run of running) if (!this.started.has(run.id)) this.started.set(run.id, this.onStart(run) !== false)
      if (running.some((run) => this.started.get(run.id))) patience = 10
      else if (
        open.some((run) => run.outcome === 'waiting' && Math.abs(this.nowMs - (run.retryAt ?? run.due)) < MINUTE_MS)
      )
        patience--
      else return
      await sleep(2)
    }
  }
}
